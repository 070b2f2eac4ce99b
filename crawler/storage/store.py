"""A folder in which videos or stills appear whole or not at all."""

import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crawler.storage.folders import make_folder, make_private

STAGING = ".staging"
_ABANDONED_AFTER_S = 86_400

Owner = tuple[int, int]
"""The serial and the attempt of a job."""


class Store:
    """Every method blocks. Paths are relative, with forward slashes."""

    is_remote = False

    def __init__(self, root: Path, *, setting: str, data_dir: Path | None = None) -> None:
        self.root = root
        self._data_dir = data_dir if data_dir and root.is_relative_to(data_dir) else None
        self._setting = setting
        self.too_little_mb = 0.0  # the most free space that has lately not been enough

    def prepare(self) -> None:
        """Raise a clear error unless things can be put here."""
        self.require_available()
        make_folder(self.root, setting=self._setting, data_dir=self._data_dir)

    def require_available(self) -> None:
        """Raises `StorageUnavailableError` while the storage is away, as a local one never is."""

    def free_mb(self) -> float:
        self._make_root()
        return shutil.disk_usage(self.root).free / 1e6

    def address(self, relative: str) -> str:
        """Where a user finds it."""
        return str(self.root / relative)

    def existing(self, paths: Sequence[str]) -> list[str]:
        """Those of the files that are there. They should share a long prefix."""
        return [path for path in paths if (self.root / path).is_file()]

    def size(self, relative: str) -> int:
        return (self.root / relative).stat().st_size

    def bytes_at(self, relative: str) -> int:
        """The size of a file, or of the files in a folder; 0 if it is not there."""
        path, total = self.root / relative, 0
        for file in path.glob("*") if path.is_dir() else [path]:
            with suppress(FileNotFoundError):
                total += file.stat().st_size
        return total

    def open(self, relative: str, start: int = 0) -> BinaryIO:
        """Raises `FileNotFoundError` if it is not there."""
        file = (self.root / relative).open("rb")
        file.seek(start)
        return file

    def fetch(self, relative: str, scratch: Path, stop: threading.Event) -> Path:
        """The file on this machine, copied into `scratch` if it is not here already."""
        return self.root / relative

    def send(self, staged: Path, relative: str, stop: threading.Event) -> None:
        """The slow half of putting a finished file or folder in place; `publish` is the other."""
        for file in staged.iterdir() if staged.is_dir() else [staged]:
            flush_to_disk(file)

    def publish(self, staged: Path, relative: str) -> None:
        """Quick enough to be done inside the transaction that records it."""
        final = self.root / relative
        if not staged.exists() and final.exists():  # moved by a try whose commit failed
            return
        final.parent.mkdir(parents=True, exist_ok=True)
        if final.is_dir():  # left by an attempt that died before its commit
            final.rename(staged.with_name("replaced"))
        staged.replace(final)
        flush_to_disk(final.parent)

    def copy_in(self, file: Path, relative: str, stop: threading.Event) -> None:
        """Keep a copy of a file that is not ours to move."""
        with self.staging() as scratch:
            copy = Path(shutil.copyfile(file, scratch / "copy"))
            flush_to_disk(copy)
            self.publish(copy, relative)

    def delete(self, relative: str) -> None:
        """Remove a file or a folder, if it is there."""
        path = self.root / relative
        if path.is_dir():
            with suppress(FileNotFoundError):
                shutil.rmtree(path)
            with suppress(OSError):
                path.parent.rmdir()  # the video's folder, unless it has other stills
        else:
            path.unlink(missing_ok=True)

    def hidden(self, start: str) -> list[str]:
        """The files that begin so, and were deleted in a way that kept their earlier versions."""
        return []

    @contextmanager
    def staging(self, owner: Owner | None = None) -> Iterator[Path]:
        """An empty scratch folder, on the store's own file system."""
        self._make_root()
        (parent := self.root / STAGING).mkdir(exist_ok=True)
        prefix = f"{owner[0]}-{owner[1]}-" if owner else "copy-"
        folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def staged(self) -> dict[Path, Owner | None]:
        """Each attempt's scratch folder, and those of commands that were killed long ago."""
        found: dict[Path, Owner | None] = {}
        for folder in (self.root / STAGING).glob("*"):
            with suppress(FileNotFoundError):
                if owner := re.match(r"(\d+)-(\d+)-", folder.name):
                    found[folder] = int(owner[1]), int(owner[2])
                elif time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S:
                    found[folder] = None
        return found

    def _make_root(self) -> None:
        if self._data_dir:
            make_private(self._data_dir)
        self.root.mkdir(parents=True, exist_ok=True)


def flush_to_disk(path: Path) -> None:
    """A row must not outlive its file in a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
