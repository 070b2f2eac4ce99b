"""Assesses a set of stills when it is made or indexed, or else when a query first needs that."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

from crawler.db.catalog import assessments
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Row, Sql
from crawler.db.search import vectors
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread
from crawler.vision.models import WORDS

_WORTH_A_WORD = 2000  # stills


async def assess(sql: Sql, store: Store, extraction_id: int) -> None:
    """Does nothing for a set that has gained no vectors since it was assessed."""
    if not (extraction := await assessments.due(sql, extraction_id, WORDS.name)):
        return
    from crawler.catalog.assessing.stills import assess_stills  # OpenCV

    stills = await assessments.stills_of(sql, extraction_id)
    batches = await vectors.batches_of(sql, extraction_id, WORDS.name)
    found = await in_stoppable_thread(partial(assess_stills, store, stills, batches))
    await assessments.record(sql, extraction, found)


async def catch_up(sql: Sql, store: Store, extraction_ids: list[int]) -> bool:
    """Assess what lacks it among the sets of these sets' videos; return whether any did."""
    lacking = await assessments.lacking(sql, extraction_ids)
    if (count := sum(row["keyframe_count"] for row in lacking)) >= _WORTH_A_WORD:
        logging.getLogger("framecrawl").warning(
            "Looking at %s earlier stills for flaws and look-alikes; this is done once.",
            f"{count:,}",
        )
    for row in lacking:
        await assess(sql, store, row["id"])
    return bool(lacking)


async def settled(
    sql: Sql, store: Store, filters: StillFilters, read: Callable[[], Awaitable[list[Row]]]
) -> list[Row]:
    """What `read` gives once all that it gives has been assessed.

    A still that has not been assessed passes, so a page costs only the videos that it reaches.
    """
    rows = await read()
    while filters.needs_assessment and await catch_up(
        sql, store, [r["extraction_id"] for r in rows]
    ):
        rows = await read()
    return rows
