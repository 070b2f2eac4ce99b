"""Disk space that is kept back, since PostgreSQL needs some to start and to record a deletion."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# A new 16 MB segment of the write-ahead log, even after another command has taken a third back.
_FULL_BYTES = 32_000_000
_WORKING_SPACE_BYTES = 1_000_000


def keep_reserve(data_dir: Path, at_least_bytes: int = 0) -> None:
    """Grow the reserve towards its full size, but leave a small disk most of its space."""
    with suppress(OSError), _path(data_dir).open("ab") as file:
        if (held := file.tell()) >= _FULL_BYTES:
            return
        space = held + shutil.disk_usage(data_dir).free
        wanted = min(max(space // 3, at_least_bytes), space - _WORKING_SPACE_BYTES, _FULL_BYTES)
        if wanted > held and hasattr(os, "posix_fallocate"):
            os.posix_fallocate(file.fileno(), 0, wanted)
        elif wanted > held:
            file.write(bytes(wanted - held))


@contextmanager
def reserve_freed(data_dir: Path) -> Iterator[None]:
    """For commands that delete. Any other would use the space up."""
    held = 0
    with suppress(OSError):
        held = _path(data_dir).stat().st_size
        os.truncate(_path(data_dir), 0)
    try:
        yield
    finally:
        if held:
            keep_reserve(data_dir, held)


def is_disk_full(data_dir: Path) -> bool:
    try:
        return shutil.disk_usage(data_dir).free < _WORKING_SPACE_BYTES
    except OSError:
        return False


def _path(data_dir: Path) -> Path:
    return data_dir / "services" / "reserve"
