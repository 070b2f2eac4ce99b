"""Rejects, restores and tags stills, and has their copies follow."""

from collections import defaultdict
from functools import partial

from crawler.catalog import browsing
from crawler.db.catalog import verdicts
from crawler.db.catalog.verdicts import Moment
from crawler.db.connection import Database, Row
from crawler.models.curation import Change, Curated, Curation
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread


async def curate(db: Database, store: Store, curation: Curation) -> Curated:
    """Nothing changes unless every still exists."""
    frame_ids = list(dict.fromkeys(curation.frame_ids))
    places = [browsing.place_of(frame_id) for frame_id in frame_ids]
    stills = await verdicts.named(db, places)
    if unknown := set(range(len(places))) - {still["place"] for still in stills}:
        raise browsing.no_such_still(frame_ids[min(unknown)])
    own = set(map(_moment, stills))
    changed = await _apply(db, own, curation)
    # Groups are read after that commit, so a copy that arrives meanwhile is seen here, or sees it.
    stills = await verdicts.named(db, places)
    others = await verdicts.in_groups(db, _groups(stills))
    pairs = await _confirmed(store, stills, [row for row in others if _moment(row) not in own])
    changed |= await _apply(db, {_moment(copy) for _, copy in pairs}, curation)
    return Curated(stills=len(places), copies=max(len(changed) - len(places), 0))


async def inherit(db: Database, store: Store, extraction_id: int) -> None:
    """Give a new set of stills the verdicts on the pictures that it shows again."""
    stills = await verdicts.undecided_copies(db, extraction_id)
    curated = await verdicts.in_groups(db, _groups(stills), only_curated=True)
    heirs = defaultdict(set)
    for still, copy in await _confirmed(store, stills, curated, first_only=True):
        heirs[copy["rejected"], tuple(copy["tags"])].add(_moment(still))
    for (rejected, tags), moments in heirs.items():
        await _apply(db, moments, Change.model_construct(rejected=rejected, add_tags=list(tags)))


async def _confirmed(
    store: Store, stills: list[Row], others: list[Row], *, first_only: bool = False
) -> list[tuple[Row, Row]]:
    if not others:
        return []
    from crawler.catalog.copies.pairing import true_copies  # OpenCV, which only copies need

    return await in_stoppable_thread(partial(true_copies, store, stills, others, first_only))


async def _apply(db: Database, moments: set[Moment], change: Change) -> set[tuple[int, int]]:
    if not moments:
        return set()
    async with db.transaction() as tx:
        return await verdicts.apply(tx, moments, change)


def _moment(still: Row) -> Moment:
    return still["video_ref"], still["time_s"]


def _groups(stills: list[Row]) -> list[int]:
    return list({still["copy_group"] for still in stills} - {None})
