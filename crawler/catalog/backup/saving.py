"""Writes a backup, which appears whole or not at all."""

import asyncio
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO

from crawler.catalog.backup.archive import BLOCK_BYTES, Manifest, Writer, blocks
from crawler.db.backup import dumping, files, schema
from crawler.db.connection import Row
from crawler.errors import InvalidInputError, StorageUnavailableError
from crawler.models.backups import Backup
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.store import Store, flush_to_disk
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.text import printable

OnProgress = Callable[[int, int], None] | None


def places(settings: Settings, storage: Storage) -> Row:
    """The fields of `Backup` that say where a library is."""
    url = settings.database_url
    return {
        "database": schema.address(url) if url else "embedded",
        "stores": {name: store.address("") for name, store in storage.stores.items()},
    }


async def save(
    url: str, settings: Settings, storage: Storage, target: Path, on_progress: OnProgress
) -> Backup:
    if str(target) == "-":
        raise InvalidInputError("A backup cannot go to standard output; name a file.")
    target = Path(os.path.abspath(os.path.expanduser(target)))  # noqa: ASYNC240, PTH100, PTH111
    if covers_files := not storage.frames.is_remote:
        await asyncio.to_thread(storage.frames.require_available)
    with _new_file(target) as file:
        async with dumping.snapshot(url) as snapshot:
            summary, tables = await snapshot.summary(), await schema.tables(snapshot)
            report = Backup(
                file=printable(str(target)),
                version=version("framecrawl"),
                covers_files=covers_files,
                other_tables=tables.others,
                **places(settings, storage),
                **summary,
            )
            saved = {
                name: tables.ours[name] for name in tables.ours if name not in schema.LEFT_BEHIND
            }
            writer = Writer(file, Manifest(library=report, tables=saved, **summary))
            for table, columns in saved.items():
                async with aclosing(snapshot.parts(table, columns)) as parts:
                    async for rows in parts:
                        await asyncio.to_thread(writer.add_rows, table, rows)
            if covers_files:
                total = await files.count(snapshot)
                await snapshot.keep_only_the_files()
                async for batch in files.listed(snapshot):
                    await in_stoppable_thread(partial(_add_files, writer, storage, batch, report))
                    if on_progress:
                        on_progress(report.files + report.missing_count, total)
        writer.finish()
        report.size_bytes = file.tell()
        file.flush()
        await asyncio.to_thread(os.fsync, file.fileno())
    return report


def _add_files(
    writer: Writer, storage: Storage, batch: list[Row], report: Backup, stop: threading.Event
) -> None:
    for name, paths in map(dict.values, batch):
        store = storage.stores[name]
        for path in paths:
            with _reading(store, path):
                try:
                    source = store.open(path)
                except (FileNotFoundError, NotADirectoryError):
                    report.note_missing(store.address(path))
                    continue
            with source:  # an open file stays whole, even if another takes its name
                size = os.fstat(source.fileno()).st_size
                writer.add(f"{name}/{path}", size, _read(store, path, blocks(source, size, stop)))
            report.files += 1


def _read(store: Store, path: str, content: Iterator[bytes]) -> Iterator[bytes]:
    with _reading(store, path):
        yield from content


@contextmanager
def _reading(store: Store, path: str) -> Iterator[None]:
    """Keeps a fault of the library's disk from being blamed on the backup's."""
    try:
        yield
    except (OSError, EOFError) as error:
        raise StorageUnavailableError(
            f"Cannot read {store.address(path)} ({getattr(error, 'strerror', error)}), so no "
            "backup was made; check that file's permissions and disk."
        ) from None


@contextmanager
def _new_file(target: Path) -> Iterator[IO[bytes]]:
    """A private draft beside the target, which takes its name if the block ends well."""
    shown = printable(str(target))
    try:
        if os.path.lexists(target):
            raise FileExistsError
        descriptor, draft = tempfile.mkstemp(".partial", f"{target.name[:50]}.", target.parent)
        try:
            with os.fdopen(descriptor, "wb", BLOCK_BYTES) as file:
                yield file
            # Claims the name. A hard link would too, but many a backup disk has none.
            target.touch(0o600, exist_ok=False)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
        flush_to_disk(target.parent)
    except FileExistsError:
        raise InvalidInputError(
            f"{shown} exists, and a backup overwrites nothing; name a new file."
        ) from None
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write {shown} ({error.strerror}), so no backup was made; "
            "name a file in a folder that you can write to, on a disk with room."
        ) from None
