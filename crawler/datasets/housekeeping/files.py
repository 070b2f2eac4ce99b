"""Measures files, and deletes those that have lost their rows."""

import asyncio
from collections.abc import Iterable
from itertools import chain

from crawler.db.connection import Database, Row, Transaction
from crawler.db.library import arrivals
from crawler.errors import DeletionRefusedError
from crawler.files.library import Library, video_stem
from crawler.files.shelf import Shelf

_BATCH = 50


async def sizes_of(shelf: Shelf, paths: Iterable[str]) -> list[int]:
    if not shelf.is_remote:  # a look at the disk costs less than the way to a thread
        return await asyncio.to_thread(lambda: [shelf.bytes_at(path) for path in paths])
    return await asyncio.gather(*(asyncio.to_thread(shelf.bytes_at, path) for path in paths))


async def condemn_hidden(db: Database, library: Library, videos: set[tuple[str, str]]) -> None:
    """Note what a bucket still keeps of these videos' deleted files, which no row leads to."""
    for name, shelf in library.shelves.items():
        if shelf.is_remote:
            searches = (asyncio.to_thread(shelf.hidden, video_stem(*video)) for video in videos)
            files = chain.from_iterable(await asyncio.gather(*searches))
            paths = {"/".join(file.split("/")[:3]) for file in files}  # stills go by the folder
            async with db.transaction() as tx:
                await arrivals.condemn(tx, name, sorted(paths))


async def delete_condemned(db: Database, library: Library) -> None:
    """Includes what an interrupted command left, if no worker has got to it first.

    A file that the storage keeps stays condemned, and is reported once the rest is gone.
    """
    after, refusal = ("", ""), None
    while True:
        async with db.transaction() as tx:
            if not (rows := await arrivals.take_condemned(tx, _BATCH, after=after)):
                break
            refusal = await delete_taken(tx, library, rows) or refusal
        after = rows[-1]["shelf"], rows[-1]["path"]
    if refusal:
        raise refusal


async def delete_taken(
    tx: Transaction, library: Library, rows: list[Row]
) -> DeletionRefusedError | None:
    """Settle arrivals, deleting the files that have no row. If one stays, say why."""
    refusals = await asyncio.gather(*(asyncio.to_thread(_delete, library, row) for row in rows))
    for row, refusal in zip(rows, refusals, strict=True):
        await (arrivals.put_off if refusal else arrivals.settle)(tx, row["shelf"], row["path"])
    return next(filter(None, refusals), None)


def _delete(library: Library, arrival: Row) -> DeletionRefusedError | None:
    shelf, path = library.shelves[arrival["shelf"]], arrival["path"]
    try:
        if not arrival["has_row"]:
            shelf.delete(path)
    except DeletionRefusedError as refusal:
        return refusal
    except OSError as error:
        return DeletionRefusedError(
            f"Cannot remove {shelf.address(path)} ({error.strerror or error}); "
            "check the permissions there, and run this again."
        )
    return None
