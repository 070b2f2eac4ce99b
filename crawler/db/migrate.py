"""Applies the SQL files that a database has not seen yet."""

from pathlib import Path

import psycopg

from crawler.db.connection import Connection, connect
from crawler.errors import ServiceUnavailableError
from crawler.util.text import one_line

MIGRATION_LOCK = 0x6672616D65  # "frame"


def migration_files() -> list[Path]:
    packaged = Path(__file__).with_name("migrations")
    checkout = Path(__file__).parents[2] / "scripts" / "migrations"
    return sorted((packaged if packaged.is_dir() else checkout).glob("[0-9]*.sql"))


async def migrate(url: str) -> list[str]:
    """Bring the database up to date, and return the names of the migrations applied."""
    applied: list[str] = []
    async with connect(url) as connection:
        while await _missing(connection):
            # Each file commits, which frees the lock. A pooler would keep that of a session.
            await connection.execute("BEGIN")
            await connection.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            if not (missing := await _missing(connection)):
                break  # whoever had the lock has done the rest
            try:
                await connection.execute(missing[0].read_bytes())
            except psycopg.ProgrammingError as error:
                raise ServiceUnavailableError(
                    f"Migration {missing[0].stem} failed ({one_line(str(error), 200)}); "
                    "point DATABASE_URL at a database of framecrawl's own, which its user owns."
                ) from None
            applied.append(missing[0].stem)
    return applied


async def _missing(connection: Connection) -> list[Path]:
    try:
        async with connection.transaction():  # so that an error spares the one that has the lock
            cursor = await connection.execute("SELECT name FROM schema_migrations")
        applied = {row["name"] for row in await cursor.fetchall()}
    except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn):
        applied = set()
    files = migration_files()
    if unknown := applied - {file.stem for file in files}:
        raise ServiceUnavailableError(
            f"The database has migration {max(unknown)}, which this version does not know; "
            "upgrade framecrawl."
        )
    return [file for file in files if file.stem not in applied]
