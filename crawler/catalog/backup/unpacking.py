"""Puts a backup's files on the stores, and overwrites none. Everything here blocks."""

import os
import shutil
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO

from crawler.catalog.backup.archive import Entry, Reader, blocks
from crawler.errors import InvalidInputError
from crawler.storage.layout import Storage
from crawler.storage.store import STAGING, Store, flush_to_disk
from crawler.util.text import printable

_AT_ONCE = 8


def files_in(folder: Path) -> Iterator[Path]:
    """Without work in progress."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != STAGING]
        yield from (Path(parent, name) for name in names)


class Unpacker:
    """Files wait in each store's staging folder until all of them and all rows are in."""

    def __init__(self, archive: Reader, storage: Storage) -> None:
        self._archive, self._storage = archive, storage
        # A fixed name, so that the next restore clears what a killed one left.
        self._staged = {
            name: store.root / STAGING / f"restore-{name}" for name, store in storage.stores.items()
        }
        self._folder: Path | None = None

    def prepare(self) -> None:
        if self._storage.mount:
            self._storage.mount.mark()
        for store in self._storage.stores.values():
            store.prepare()
        self.close()

    def close(self) -> None:
        for folder in self._staged.values():
            shutil.rmtree(folder, ignore_errors=True)

    def stage(self, entries: list[Entry], stop: threading.Event) -> None:
        for entry in entries:
            store, size = self._storage.stores[entry.folder], entry.member.size
            content = self._archive.open(entry.member)
            if not store.is_remote and _is_there(store, entry.path, content, size, stop):
                continue
            file = self._staged[entry.folder] / entry.path
            if file.parent != self._folder:
                self._folder = file.parent
                file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as copy:
                copy.writelines(blocks(content, size, stop))

    def lacking(self, store: str, paths: list[str]) -> list[str]:
        """The addresses of those files that are neither staged nor in place."""
        paths = [path for path in paths if not (self._staged[store] / path).exists()]
        there = set(self._storage.stores[store].existing(paths))
        return [self._storage.stores[store].address(path) for path in paths if path not in there]

    def publish(self, stop: threading.Event) -> None:
        """On a disk this takes a moment, since whole folders move."""
        os.sync()  # a row must not outlive its file, and one call is quicker than one for each
        for name, staged in self._staged.items():
            if (store := self._storage.stores[name]).is_remote:
                _upload(store, staged, stop)
            elif staged.exists():
                store.require_available()
                _merge(staged, store.root)


def _is_there(
    store: Store, path: str, content: IO[bytes], size: int, stop: threading.Event
) -> bool:
    """As when the storage has outlived its database, or a restore was killed at its very end."""
    try:
        held = store.open(path)
    except FileNotFoundError:
        return False
    with closing(held):
        same = (block == held.read(len(block)) for block in blocks(content, size, stop))
        if all(same) and not held.read(1):
            return True
    raise InvalidInputError(
        f"{printable(store.address(path))} differs from the backup's file, and a restore "
        "overwrites nothing; move it away, or restore to another place."
    )


def _merge(staged: Path, final: Path) -> None:
    for child in list(staged.iterdir()):
        if child.is_dir() and (final / child.name).is_dir():
            _merge(child, final / child.name)
        else:
            child.rename(final / child.name)
    flush_to_disk(final)


def _upload(store: Store, staged: Path, stop: threading.Event) -> None:
    def send(folder: Path, name: str) -> None:
        file = folder / name
        path = file.relative_to(staged).as_posix()
        with file.open("rb") as content:
            if not _is_there(store, path, content, file.stat().st_size, stop):
                store.send(file, path, stop)

    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for folder, _, names in os.walk(staged):
            list(threads.map(partial(send, Path(folder)), names))
