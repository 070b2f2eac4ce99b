"""A `file://` folder, which may not be mounted. Nothing is ever made in its place.

An empty mount point looks like a new folder, so a folder is marked when it is first used.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crawler.errors import StorageUnavailableError
from crawler.storage.store import STAGING, Owner, Store

FSTAB = Path("/etc/fstab")
_MARK = ".mounted"


class Mount:
    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        self.folder = folder
        self._marks = [folder / name / _MARK for name in names]

    def is_marked(self) -> bool:
        return any(map(os.path.isdir, self._marks))  # a stale mount makes `Path.is_dir` raise

    def mark(self) -> None:
        """Does nothing if the folder is missing, or is known to await its mount."""
        for mark in [] if self._awaits_mount() else self._marks:
            with suppress(OSError):
                mark.parent.mkdir(exist_ok=True)
                mark.mkdir(exist_ok=True)

    def require(self) -> None:
        if self.is_marked():
            return
        if not os.path.isdir(self.folder):  # noqa: PTH112 - never raises
            problem, remedy = "is not there", "create it if it is new"
        elif not os.access(self.folder, os.W_OK):
            problem, remedy = "cannot be written to", "correct its permissions"
        else:
            problem = "does not hold these videos and stills"
            remedy = f"to use it as it is, create the folder {self._marks[-1]}"
        raise StorageUnavailableError(
            f"The STORAGE_URL folder {self.folder} {problem}; mount it, or {remedy}."
        )

    def _awaits_mount(self) -> bool:
        try:
            entries = [line.split() for line in FSTAB.read_text(errors="replace").splitlines()]
        except OSError:
            return False
        points = (e[1].replace(r"\040", " ") for e in entries if e[1:] and e[0][0] != "#")
        folder = Path(os.path.realpath(self.folder))
        return any(folder.is_relative_to(p) and not os.path.ismount(p) for p in points)


class MountedStore(Store):
    """A file counts as missing, and work as failed, only while the folder is mounted."""

    def __init__(self, mount: Mount, name: str) -> None:
        super().__init__(mount.folder / name, setting="STORAGE_URL")
        self._mount = mount

    def require_available(self) -> None:
        self._mount.require()

    def existing(self, paths: Sequence[str]) -> list[str]:
        with self._blaming_the_mount():
            there = super().existing(paths)
        if len(there) < len(paths):
            self.require_available()
        return there

    def size(self, relative: str) -> int:
        with self._blaming_the_mount():
            return super().size(relative)

    def bytes_at(self, relative: str) -> int:
        self.require_available()
        return super().bytes_at(relative)

    def open(self, relative: str, start: int = 0) -> BinaryIO:
        with self._blaming_the_mount():
            return super().open(relative, start)

    def publish(self, staged: Path, relative: str) -> None:
        self.require_available()
        super().publish(staged, relative)

    def delete(self, relative: str) -> None:
        self.require_available()
        with self._blaming_the_mount():
            super().delete(relative)
        self.require_available()

    @contextmanager
    def staging(self, owner: Owner | None = None) -> Iterator[Path]:
        try:
            with self._blaming_the_mount(), super().staging(owner) as folder:
                yield folder
        except StorageUnavailableError:
            with suppress(OSError):  # a child that was writing may have made these anew
                (self.root / STAGING).rmdir()
                self.root.rmdir()
            raise

    def _make_root(self) -> None:
        self.require_available()
        self.root.mkdir(exist_ok=True)

    @contextmanager
    def _blaming_the_mount(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.require_available()
            raise
