"""Measures files, and deletes those that have lost their rows."""

import asyncio
import logging
from collections.abc import Iterable
from itertools import chain

from crawler.db.catalog import pending_files
from crawler.db.connection import Database, Row, Transaction
from crawler.errors import DeletionRefusedError
from crawler.storage.layout import Storage, video_stem
from crawler.storage.store import Store

_BATCH = 50
_POLL_S = 0.2
_log = logging.getLogger("framecrawl")


async def sizes_of(store: Store, paths: Iterable[str]) -> list[int]:
    if not store.is_remote:  # a look at the disk costs less than the way to a thread
        return await asyncio.to_thread(lambda: [store.bytes_at(path) for path in paths])
    return await asyncio.gather(*(asyncio.to_thread(store.bytes_at, path) for path in paths))


async def condemn_hidden(db: Database, storage: Storage, videos: set[tuple[str, str]]) -> None:
    """Note what a bucket still keeps of these videos' deleted files, which no row leads to."""
    for name, store in storage.stores.items():
        if store.is_remote:
            searches = (asyncio.to_thread(store.hidden, video_stem(*video)) for video in videos)
            files = chain.from_iterable(await asyncio.gather(*searches))
            paths = {"/".join(file.split("/")[:3]) for file in files}  # stills go by the folder
            async with db.transaction() as tx:
                await pending_files.condemn(tx, name, sorted(paths))


async def delete_condemned(db: Database, storage: Storage, *, waits: bool = True) -> None:
    """Includes what an interrupted command left, if no worker has got to it first.

    A file that the storage keeps stays condemned, and is reported once the rest is gone.
    A running backup still needs the files: this `waits` for it, or leaves them to the workers.
    """
    after, refusal = ("", ""), None
    while True:
        async with db.transaction() as tx:
            if not (rows := await pending_files.take_condemned(tx, _BATCH, after=after)):
                break
            if await pending_files.may_delete(tx):
                refusal = await delete_taken(tx, storage, rows) or refusal
                after = rows[-1]["store"], rows[-1]["path"]
                continue
        if not waits:
            break
        await _outwait_backup(db)
    if refusal:
        raise refusal


async def _outwait_backup(db: Database) -> None:
    _log.warning("A backup is running; the files are deleted as soon as it ends.")
    while not await pending_files.may_delete(db):
        await asyncio.sleep(_POLL_S)


async def delete_taken(
    tx: Transaction, storage: Storage, rows: list[Row]
) -> DeletionRefusedError | None:
    """Settle pending files, deleting those that have no row. If one stays, say why."""
    refusals = await asyncio.gather(*(asyncio.to_thread(_delete, storage, row) for row in rows))
    for row, refusal in zip(rows, refusals, strict=True):
        await (pending_files.put_off if refusal else pending_files.settle)(
            tx, row["store"], row["path"]
        )
    return next(filter(None, refusals), None)


def _delete(storage: Storage, pending: Row) -> DeletionRefusedError | None:
    store, path = storage.stores[pending["store"]], pending["path"]
    try:
        if not pending["has_row"]:
            store.delete(path)
    except DeletionRefusedError as refusal:
        return refusal
    except OSError as error:
        return DeletionRefusedError(
            f"Cannot remove {store.address(path)} ({error.strerror or error}); "
            "check the permissions there, and run this again."
        )
    return None
