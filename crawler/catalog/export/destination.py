"""The folder of an export, which shows nothing until all of it is there."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.storage.store import flush_to_disk

SUMMARY_FILE = "export.json"
_UNFINISHED = ".unfinished"
_FEW_STILLS = 200


class Destination:
    """Work goes to the hidden folder `staging`. Every method blocks."""

    def __init__(self, out: str | os.PathLike[str]) -> None:
        self.out = Path(os.path.realpath(os.path.expanduser(out)))  # noqa: PTH111 - never raises
        # A folder that exists may be a mount or someone's working directory: fill it in place.
        self._in_place = os.path.lexists(self.out)
        beside = self.out.parent / f".{self.out.name}{_UNFINISHED}"
        self.staging = self.out / _UNFINISHED if self._in_place else beside

    @contextmanager
    def claimed(self) -> Iterator[None]:
        try:
            with self._locked_staging():
                yield
        except OSError as error:
            raise InvalidInputError(
                f"Cannot write {self.out} ({error.strerror or error}); "
                "check the free space and permissions there."
            ) from None

    @contextmanager
    def _locked_staging(self) -> Iterator[None]:
        self.require_empty()
        self.staging.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.staging, os.O_RDONLY | os.O_NOFOLLOW)
        try:
            self._lock(descriptor)
            try:
                self._clear()  # of what a killed export left
                yield
            finally:
                if self._is_staging(descriptor):
                    shutil.rmtree(self.staging, ignore_errors=True)
        finally:
            os.close(descriptor)

    def flush(self, stills: int) -> None:
        """After a power cut, a folder that looks finished must not hold empty files."""
        if stills > _FEW_STILLS:
            os.sync()  # it waits for other programs' files too, but only once
        else:
            for path in [*self.staging.rglob("*"), self.staging]:
                flush_to_disk(path)

    def publish(self) -> None:
        self.require_empty()
        if self._in_place:
            for entry in sorted(self.staging.iterdir(), key=lambda e: e.name == SUMMARY_FILE):
                entry.rename(self.out / entry.name)
        else:
            self.staging.rename(self.out)
        flush_to_disk(self.out if self._in_place else self.out.parent)

    def require_empty(self) -> None:
        if self.out.exists() and (
            not self.out.is_dir() or any(entry != self.staging for entry in self.out.iterdir())
        ):
            raise InvalidInputError(
                f"{self.out} exists and is not an empty folder; name a new one."
            )

    def _lock(self, descriptor: int) -> None:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = self._is_staging(descriptor)
        except BlockingIOError:
            is_ours = False
        if not is_ours:
            raise InvalidInputError(f"Another export is writing {self.out}; choose another folder.")

    def _is_staging(self, descriptor: int) -> bool:
        return self.staging.exists() and os.path.samestat(os.fstat(descriptor), self.staging.stat())

    def _clear(self) -> None:
        for entry in self.staging.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
