"""Fills an empty library from a backup. The database's one commit is what makes it count."""

import asyncio
import logging
import threading
from contextlib import AsyncExitStack, closing
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path

from crawler.catalog.backup import destination
from crawler.catalog.backup.archive import DATABASE, Entry, Reader
from crawler.catalog.backup.saving import OnProgress, places
from crawler.catalog.backup.unpacking import Unpacker
from crawler.db.backup import files, schema
from crawler.db.backup.loading import Loader, loader
from crawler.db.catalog import mounts
from crawler.db.migrate import migration_files
from crawler.errors import InvalidInputError
from crawler.local.services import open_services
from crawler.models.backups import Backup
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.user_files import require_readable
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.text import printable

_BATCH = 500
_log = logging.getLogger("framecrawl")


async def restore(
    settings: Settings, storage: Storage, path: Path, on_progress: OnProgress
) -> Backup:
    path = require_readable(path, "a backup")
    try:
        async with AsyncExitStack() as opened:
            archive = Reader(path, opened.enter_context(path.open("rb")))
            await in_stoppable_thread(partial(_check, settings, storage, path, archive))
            services = await asyncio.to_thread(open_services, settings, notify=_log.warning)
            opened.push_async_callback(asyncio.to_thread, services.close)
            db = await opened.enter_async_context(loader(services.database_url))
            await _require_empty(db, settings)
            here = {"file": str(path), "size_bytes": archive.size, **places(settings, storage)}
            report = archive.manifest.library.model_copy(update=here)
            with closing(Unpacker(archive, storage)) as unpacker:
                await _Restore(archive, db, storage, unpacker, report).run(on_progress)
        return report
    except (OSError, EOFError) as error:
        where = printable(str(getattr(error, "filename", None) or settings.data_dir))
        raise InvalidInputError(
            f"Cannot restore to {where} ({getattr(error, 'strerror', error)}); check the free "
            "space and permissions of the library's folders, and run this again."
        ) from None


def _check(
    settings: Settings, storage: Storage, path: Path, archive: Reader, stop: threading.Event
) -> None:
    """All that can be known without making a folder or starting a server."""
    destination.require_free(settings, storage, path)
    archive.verify(stop)
    manifest = archive.manifest
    if unknown := set(manifest.migrations) - {file.stem for file in migration_files()}:
        raise archive.too_new(f"is from {manifest.library.version}, with migration {max(unknown)}")
    destination.require_no_other_files(settings, storage, archive, stop)


async def _require_empty(db: Loader, settings: Settings) -> None:
    what, setting = f"DATA_DIR {settings.data_dir}", "DATA_DIR"
    if settings.database_url:
        what, setting = f"The database {schema.address(settings.database_url)}", "DATABASE_URL"
    if not await db.take_over():
        raise destination.in_use(what)
    if table := await db.table_with_data():
        raise destination.not_empty(what, f"data in the table {table}", setting)


def _is_rows(entry: Entry) -> bool:
    return entry.folder == DATABASE


class _Restore:
    def __init__(
        self, archive: Reader, db: Loader, storage: Storage, unpacker: Unpacker, report: Backup
    ) -> None:
        self._archive, self._db, self._storage = archive, db, storage
        self._unpacker, self._report = unpacker, report

    async def run(self, on_progress: OnProgress) -> None:
        db, report = self._db, self._report
        if report.covers_files:
            await asyncio.to_thread(self._unpacker.prepare)
        await self._load()
        await db.hand_back_running_jobs()
        for name, earlier in self._archive.manifest.library.stores.items():
            await db.readdress_events(earlier, report.stores.get(name, earlier))
        total = await files.count(db)
        if report.covers_files:
            await db.expire_zips()
            await self._stage(total, on_progress)
        await mounts.recognise(db, self._storage)
        if report.files < total:
            await self._note_missing()
        if report.covers_files:
            await in_stoppable_thread(self._unpacker.publish)
        elif total and report.missing_count == total:
            self._require_the_same_bucket()

    async def _load(self) -> None:
        db, archive, manifest = self._db, self._archive, self._archive.manifest
        await db.drop_schema()
        await db.apply(file for file in migration_files() if file.stem in manifest.migrations)
        if not manifest.tables.keys() <= (await schema.tables(db)).ours.keys() - schema.LEFT_BEHIND:
            raise archive.damaged("it names tables that no backup holds")
        async with db.unguarded(manifest.tables):
            for entry in takewhile(_is_rows, archive.entries()):
                table, rows = await asyncio.to_thread(archive.rows, entry)
                await db.load(table, manifest.tables[table], rows)
        await db.set_sequences(manifest.sequences)
        await db.apply(file for file in migration_files() if file.stem not in manifest.migrations)
        if (path := await files.path_outside_the_stores(db)) is not None:
            raise archive.damaged(f"a row names the file {path}, outside the library")

    async def _stage(self, total: int, on_progress: OnProgress) -> None:
        entries = (entry for entry in self._archive.entries() if not _is_rows(entry))
        while batch := await asyncio.to_thread(list, islice(entries, _BATCH)):
            await in_stoppable_thread(partial(self._unpacker.stage, batch))
            self._report.files += len(batch)
            if on_progress:
                on_progress(self._report.files, total)

    async def _note_missing(self) -> None:
        await files.fix_list(self._db)
        async for batch in files.listed(self._db):
            looks = (asyncio.to_thread(self._unpacker.lacking, **row) for row in batch)
            for address in chain.from_iterable(await asyncio.gather(*looks)):
                self._report.note_missing(address)

    def _require_the_same_bucket(self) -> None:
        """If that has lost every file, the rows are still worth having."""
        then, now = (
            each.stores["frames"] for each in (self._archive.manifest.library, self._report)
        )
        if then != now:
            raise InvalidInputError(
                f"This backup holds no files, and none of them is in {now.removesuffix('/frames')}"
                f", so nothing was restored; set STORAGE_URL to {then.removesuffix('/frames')}, "
                "or copy its `videos` and `frames` over first."
            )
