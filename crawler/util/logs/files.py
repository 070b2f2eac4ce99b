"""Log files that several processes append to, set aside by size.

A full file is renamed, never copied or cut, so a writer that has not noticed yet loses nothing.
Each writer holds a shared lock on its file, which tells `prune_logs` that it is in use.
"""

import fcntl
import os
import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

MAX_BYTES = 10_000_000
PATH_VARIABLE = "FRAMECRAWL_LOG_FILE"
"""Tells a worker which file its standard output and error are."""

_OURS = re.compile(
    r"(crawl|extract|full)(\.\d{8}T\d{12}Z)?\.jsonl"
    r"|(postgres|redis|supervisor|install)(\.\d{8}T\d{12}Z)?\.log"
)


def log_folder(data_dir: Path) -> Path:
    return data_dir / "logs"


def open_log(path: Path) -> BinaryIO:
    """Open a log for appending, first setting a full one aside."""
    path.parent.mkdir(exist_ok=True)
    with suppress(FileNotFoundError):
        if path.stat().st_size >= MAX_BYTES:
            _set_aside(path)
    file = path.open("ab", buffering=0)
    with suppress(OSError):  # some network file systems have no locks
        fcntl.flock(file, fcntl.LOCK_SH)
    return file


def _set_aside(path: Path) -> None:
    # Two writers may do this at once. The names differ, so that costs only one short file.
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%fZ")
    path.rename(path.with_suffix(f".{stamp}{path.suffix}"))


def keep_current(path: Path, *descriptors: int) -> None:
    """Between two lines, move the descriptors on from a file that is full, renamed or deleted."""
    with suppress(OSError):
        own = os.fstat(descriptors[0])
        if own.st_size < MAX_BYTES and os.path.samestat(own, path.stat()):
            return
    with suppress(OSError), open_log(path) as file:  # failing that, the old file will do
        for descriptor in descriptors:
            os.dup2(file.fileno(), descriptor)


def prune_logs(folder: Path, older_than: timedelta, *, dry_run: bool) -> tuple[int, int]:
    """Delete the logs last written that long ago and not in use; return their count and bytes."""
    sizes = []
    for path in folder.glob("*"):
        if not _OURS.fullmatch(path.name) or not path.is_file():
            continue
        with suppress(FileNotFoundError, BlockingIOError), path.open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            stat = os.fstat(file.fileno())
            is_old = time.time() - stat.st_mtime >= older_than.total_seconds()
            if is_old and os.path.samestat(stat, path.stat()):
                if not dry_run:
                    path.unlink()
                sizes.append(stat.st_size)
    return len(sizes), sum(sizes)
