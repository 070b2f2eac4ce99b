"""What each of PostgreSQL's errors means for the caller, by its SQLSTATE."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from crawler.errors import (
    DatabaseUnwritableError,
    FramecrawlError,
    RowTooLargeError,
    ServiceUnavailableError,
    StatementFailedError,
    names_a_full_disk,
)
from crawler.util.text import one_line, redact

# Each is a code, or the class that it begins with.
_OUTAGE = ("08", "28", "3D", "57P", "25P03", "53300")
_BUSY = ("40", "55P03", "55006", "57014", "25P04")
_OTHER = ("XX", "42501")  # damage, and a missing right
_DISK_FULL, _READ_ONLY, _TOO_LARGE = "53100", "25006", "54"


@contextmanager
def failures_named(url: str) -> Iterator[None]:
    """Errors that mean a fault in a statement pass unchanged."""
    try:
        yield
    except psycopg.Error as error:
        if named := _named(error, url):
            raise named from None
        raise


def _named(error: psycopg.Error, url: str) -> FramecrawlError | None:
    code, is_operational = error.sqlstate or "", isinstance(error, psycopg.OperationalError)
    reason = redact(one_line(str(error).partition("\n")[0]).rpartition("failed: ")[2])
    # A refused connection has no code, and an exceeded quota that of any other file error.
    if code == _DISK_FULL or (is_operational and names_a_full_disk(reason)):
        return DatabaseUnwritableError(
            f"The database's disk is full ({reason}); free some space there, "
            "as `framecrawl prune` does.",
            error_type="disk_full",
        )
    if code == _READ_ONLY:
        return DatabaseUnwritableError(
            f"The database is read-only ({reason}); check its free space, "
            "and that DATABASE_URL names the primary server.",
            error_type="database_read_only",
        )
    if code.startswith(_TOO_LARGE):
        return RowTooLargeError(
            f"This is too large for the database ({reason}); "
            "shorten the request, or leave out the video."
        )
    if code.startswith(_BUSY):
        return StatementFailedError(
            f"The database was busy, and undid the change ({reason}); try again.",
            error_type="database_busy",
        )
    if "statement pooling mode" in reason:
        return ServiceUnavailableError(
            "DATABASE_URL names a PgBouncer in statement mode, which allows no transactions; "
            "set its pool_mode to transaction or session."
        )
    if code.startswith(_OUTAGE) or (is_operational and not code):
        if url.count("@") > 1:  # libpq takes the rest of such a password for the host
            reason = "an @ in the password must be written %40"
        return ServiceUnavailableError(
            f"Cannot reach the database at {redact(url)} ({reason}); "
            "check that it is running and that DATABASE_URL is right."
        )
    if is_operational or code.startswith(_OTHER):
        return StatementFailedError(
            f"The database failed ({reason}; SQLSTATE {code}); its own log says more."
        )
    return None
