"""Extracts a whole collection again: one tree, with a child for each of its sets of stills."""

import logging
from collections import Counter

from crawler.db.catalog import collections, renewals
from crawler.db.connection import Row, Transaction
from crawler.db.queue.jobs import WakeUp
from crawler.models.keyframes import KeyframeOptions
from crawler.models.plans import VideoPlan
from crawler.models.requests import JobRequest
from crawler.util.text import plural

_WOKEN_AT_ONCE = 500  # the reconciler wakes the rest as these finish

_log = logging.getLogger("framecrawl")


async def renew(
    tx: Transaction, root_id: str, name: str, request: JobRequest, plan: VideoPlan
) -> list[WakeUp]:
    """Fill a new root. Options that the request gives take the place of all the earlier ones."""
    await collections.require(tx, name)
    recipe = request.keyframes.recipe if request.keyframes.model_fields_set else None
    wake_ups: list[WakeUp] = []
    counts: Counter[str] = Counter()
    async for videos in renewals.begin(tx, name, recipe):
        plans = []
        for video in videos:
            index = plan.index or (video["is_indexed"] and request.index is None)
            own = {"renews": name, "index": index}
            plans += [
                (video["video_ref"], plan.model_copy(update=own | {"keyframes": options}))
                for options in _options_of(video)
            ]
            counts.update(pruned=video["is_pruned"], unindexed=video["is_indexed"] and not index)
        wake_ups = (wake_ups + await renewals.add_children(tx, root_id, plans))[:_WOKEN_AT_ONCE]
    await renewals.complete_root(tx, root_id, name)
    if counts["pruned"]:
        _log.warning(
            "This downloads %s again, unless the new stills exist already.",
            plural(counts["pruned"], "pruned video"),
        )
    if counts["unindexed"]:
        _log.warning(
            "New stills of %s cannot be searched by picture until you index the collection.",
            plural(counts["unindexed"], "indexed video"),
        )
    return wake_ups


def _options_of(video: Row) -> list[KeyframeOptions]:
    """One for each list that named the video, unless the recipe has ranges of its own."""
    recipe = video["recipe"]
    lists = [recipe["ranges"]] if "ranges" in recipe else video["ranges"]
    return [KeyframeOptions(**recipe | {"ranges": ranges}) for ranges in lists]
