"""Rejects, restores and tags stills, and has their copies follow."""

from collections import defaultdict
from functools import partial

from crawler.catalog import browsing
from crawler.catalog.counterparts import VideoStills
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
    followers = {_moment(copy) for _, copy in pairs} | await _counterparts(db, own)
    changed |= await _apply(db, followers - own, curation)
    return Curated(stills=len(places), copies=max(len(changed) - len(places), 0))


async def inherit(db: Database, store: Store, extraction_id: int) -> None:
    """Give a new set of stills the verdicts on the pictures that it shows again."""
    await _hand_on(db, await _from_nearby_frames(db, extraction_id))
    stills = await verdicts.undecided_copies(db, extraction_id)
    curated = await verdicts.in_groups(db, _groups(stills), only_curated=True)
    pairs = await _confirmed(store, stills, curated, first_only=True)
    await _hand_on(db, {_moment(still): copy for still, copy in pairs})


async def _counterparts(db: Database, moments: set[Moment]) -> set[Moment]:
    """The stills that stand for these moments in their videos' other sets."""
    times_s, found = defaultdict(list), set()
    for ref, time_s in moments:
        times_s[ref].append(time_s)
    for ref in await verdicts.with_several_sets(db, list(times_s)):
        stills = VideoStills(await verdicts.stills_in_shots(db, ref))
        heirs_s = (stills.counterpart(at_s, id_) for at_s in times_s[ref] for id_ in stills.sets)
        found |= {(ref, heir_s) for heir_s in heirs_s if heir_s is not None}
    return found


async def _from_nearby_frames(db: Database, extraction_id: int) -> dict[Moment, Row]:
    """For each undecided still of a set, the nearest verdict whose counterpart it is."""
    if not (decided := await verdicts.of_its_video(db, extraction_id)):
        return {}
    ref, decided_s = decided[0]["video_ref"], {verdict["time_s"] for verdict in decided}
    stills = VideoStills(await verdicts.stills_in_shots(db, ref))
    claims = [
        (heir_s, verdict)
        for verdict in decided
        if (heir_s := stills.counterpart(verdict["time_s"], extraction_id)) is not None
        and heir_s not in decided_s
    ]
    claims.sort(key=lambda claim: -abs(claim[0] - claim[1]["time_s"]))
    return {(ref, heir_s): verdict for heir_s, verdict in claims}


async def _hand_on(db: Database, given: dict[Moment, Row]) -> None:
    heirs = defaultdict(set)
    for moment, verdict in given.items():
        heirs[verdict["rejected"], tuple(verdict["tags"])].add(moment)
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
