"""File locks, which the kernel frees when their last holder ends, however it ends."""

import fcntl
import os
from contextlib import AbstractContextManager
from pathlib import Path

from crawler.local.services.processes import open_for_child


class FileLock(AbstractContextManager["FileLock"]):
    """An `flock`. A child that inherits `fd` holds the lock for as long as it lives."""

    def __init__(self, path: Path) -> None:
        self.fd = open_for_child(path, os.O_RDWR | os.O_CREAT)

    def try_acquire(self) -> bool:
        try:
            fcntl.flock(self.fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def acquire(self, *, shared: bool = False) -> None:
        fcntl.flock(self.fd, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)

    def release(self) -> None:
        """Unlock now, even if a forked child still has the descriptor."""
        fcntl.flock(self.fd, fcntl.LOCK_UN)

    def write_pids(self, *pids: int) -> None:
        os.pwrite(self.fd, " ".join(map(str, pids)).ljust(32).encode(), 0)

    def read_pids(self) -> list[int]:
        return [int(word) for word in os.pread(self.fd, 32, 0).split() if word.isdigit()]

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)
