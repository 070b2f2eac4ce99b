"""Deletes the sets of stills that newer ones replace. Verdicts belong to the video, and stay."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from crawler.catalog.housekeeping.files import delete_condemned
from crawler.db.catalog import extractions, pruning, superseded
from crawler.db.connection import Database, Row
from crawler.errors import DeletionRefusedError
from crawler.models.housekeeping import Pruned
from crawler.storage.layout import Storage

_BATCH = 200  # videos


async def prune_sets(db: Database, storage: Storage, age: timedelta, report: Pruned) -> None:
    """Counts into `report`. `age` is that of the newer set."""
    before, after = await pruning.moment_before(db, age), 0
    while refs := await superseded.videos_with_several_sets(db, after=after, limit=_BATCH):
        after = refs[-1]
        found = await superseded.sets_of(db, refs, before)
        sets = [s for s in found if s["is_free"] and await _has_whole_successor(db, storage, s)]
        if sets and not report.dry_run:
            async with db.transaction() as tx:
                sets = await superseded.delete(tx, sets, before)
            with suppress(DeletionRefusedError):  # reported below, once all the rest is gone
                await delete_condemned(db, storage)
        report.sets += len(sets)
        report.keyframe_count += sum(row["keyframe_count"] for row in sets)
        report.set_bytes += sum(row["size_bytes"] for row in sets)
        report.kept_sets += len(found) - len(sets)
    if not report.dry_run:
        await delete_condemned(db, storage)


async def _has_whole_successor(db: Database, storage: Storage, old: Row) -> bool:
    paths = await extractions.paths_of(db, old["successor_id"])
    return len(await asyncio.to_thread(storage.frames.existing, paths)) == len(paths)
