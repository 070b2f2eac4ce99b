"""Marks the copies of a new extraction. Each step commits by itself and is safe to repeat."""

import asyncio
from collections import defaultdict

import numpy as np

from crawler.catalog import curation
from crawler.catalog.copies.compare import IN_STEP, Footage, compare
from crawler.catalog.copies.search import look_up
from crawler.db.catalog import copies
from crawler.db.connection import Database
from crawler.media.keyframes.fingerprints.prints import NO_HASH, PRINT, Prints
from crawler.storage.store import Store

# Besides those of the stills, this many prints from all over the video are looked up.
_SPREAD_PROBES = 48
_CANDIDATES_PER_PROBE = 16
# Groups merge, so the thousandth copy of a video need not meet every other.
_BEST_CANDIDATES = 8

_Hints = dict[int, list[tuple[float, float]]]


async def mark_copies(db: Database, extraction_id: int, store: Store | None = None) -> None:
    """Does nothing for one that has been marked. With its `store`, copies pass verdicts on."""
    if (packed := await copies.unmarked_prints(db, extraction_id)) is None:
        return
    prints = np.frombuffer(packed, PRINT)
    # Storing comes before searching, so of two copies that arrive together one sees the other.
    pictures = prints["picture"].tobytes()
    await copies.store_prints(
        db, extraction_id, prints["time_s"].tolist(), prints["hash"].tolist(), pictures
    )
    if own := await _footage(db, extraction_id):
        for other_id, hints in (await _candidates(db, extraction_id, own, prints)).items():
            if other := await _footage(db, other_id):
                verdict = await asyncio.to_thread(compare, own, other, hints)
                await copies.join_frames(db, extraction_id, other_id, verdict.stills)
                if verdict.same_video:
                    await copies.join_videos(db, own.video_ref, other.video_ref)
    if store:
        await curation.inherit(db, store, extraction_id)
    await copies.finish_marking(db, extraction_id)


async def _footage(db: Database, extraction_id: int) -> Footage | None:
    row = await copies.footage(db, extraction_id)
    return Footage(row) if row else None


async def _candidates(db: Database, extraction_id: int, own: Footage, prints: Prints) -> _Hints:
    """The extractions worth a comparison, each with the moments that point to it."""
    telling = np.flatnonzero(prints["hash"] != NO_HASH)
    at_stills = own.places(own.stills_s)
    places = np.union1d(telling[:: len(telling) // _SPREAD_PROBES + 1], at_stills)
    hits = await look_up(
        db,
        prints["picture"][places],
        least=IN_STEP,
        # A video that hardly changes has few prints, and so few chances to be found.
        flips=2 if len(places) < 12 else 1,
        limit=_CANDIDATES_PER_PROBE,
        other_than=extraction_id,
    )
    hints: _Hints = defaultdict(list)
    weights: dict[int, float] = defaultdict(float)
    best_for_probe: dict[int, int] = {}
    for hit in sorted(hits, key=lambda hit: hit.likeness):
        hints[hit.extraction_id].append((float(own.times_s[places[hit.probe]]), hit.time_s))
        weights[hit.extraction_id] += hit.likeness
        best_for_probe[int(places[hit.probe])] = hit.extraction_id
    chosen = sorted(weights, key=weights.__getitem__, reverse=True)[:_BEST_CANDIDATES]
    # A compilation takes each still from another video.
    chosen += [best_for_probe[place] for place in at_stills.tolist() if place in best_for_probe]
    chosen += await copies.siblings(db, extraction_id)
    return {other_id: hints[other_id] for other_id in chosen}
