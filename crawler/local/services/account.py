"""Running PostgreSQL, which refuses root, without opening up any of root's folders."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from crawler.errors import ServiceUnavailableError
from crawler.local.services.processes import open_for_child

OWN_DESCRIPTORS = Path("/proc/self/fd")


def postgres_account() -> pwd.struct_passwd | None:
    """The existing account that stands in for root; None for any other user."""
    if os.geteuid() != 0:
        return None
    if OWN_DESCRIPTORS.is_dir():
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                return pwd.getpwnam(name)
    raise ServiceUnavailableError(
        "PostgreSQL refuses to run as root, and running it as another user takes /proc and an "
        "account named postgres or nobody; run as a plain user or set DATABASE_URL."
    )


def spawn_options(account: pwd.struct_passwd | None) -> dict[str, Any]:
    """`Popen` arguments for a server program, free of the caller's PG* and locale variables."""
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    options = {"env": kept | {"LC_ALL": "C", "TZ": "UTC"}, "cwd": "/", "umask": 0o077}
    if account is None:
        return options
    return options | {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


@contextmanager
def lend_folder(folder: Path, account: pwd.struct_passwd | None) -> Iterator[tuple[int, Path]]:
    """Create a private folder for the account; yield a descriptor to pass and a path to use.

    The path leads through the descriptor, so the server needs no right to the folders above.
    """
    folder.mkdir(mode=0o700, exist_ok=True)
    fd = open_for_child(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        if account is not None and os.fstat(fd).st_uid != account.pw_uid:
            _hand_over(fd, account)
        yield fd, OWN_DESCRIPTORS / str(fd) if OWN_DESCRIPTORS.is_dir() else folder.resolve()
    finally:
        os.close(fd)


def _hand_over(fd: int, account: pwd.struct_passwd) -> None:
    # A copied DATA_DIR is root's throughout. The top goes last, so an interrupted pass is redone.
    for _, _, files, dir_fd in os.fwalk(dir_fd=fd, topdown=False):
        for name in files:
            os.chown(name, account.pw_uid, account.pw_gid, dir_fd=dir_fd, follow_symlinks=False)
        os.fchown(dir_fd, account.pw_uid, account.pw_gid)
