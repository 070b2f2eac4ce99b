"""Ranks stills, verifies the best for a photo, and keeps a few of each video."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from crawler.catalog import browsing
from crawler.catalog.assessing.sets import catch_up
from crawler.catalog.reading import read_still
from crawler.catalog.search.index import Ranking, VectorIndex, pack_ids, unpack_ids
from crawler.catalog.search.query import SearchQuery
from crawler.db.catalog import collections
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row
from crawler.db.paging import parse_cursor
from crawler.db.search import phrases, pictures, speech, texts, vectors
from crawler.db.views import catalog
from crawler.errors import InvalidInputError, NotFoundError
from crawler.models.search import SearchResult
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.util.concurrency import for_each, usable_cores
from crawler.util.text import plural
from crawler.vision.encoders import Encoders
from crawler.vision.models import (
    LEAST_CONFIDENT_COSINE,
    PHOTOS,
    SIDE,
    WORDS,
    Model,
    require_packages,
)
from crawler.vision.pictures import read_picture
from crawler.vision.vectors import Vector

_DEEPEST = 10_000
_HOW_TO_INDEX = "run `framecrawl index --all --wait` first"
# On the scale of pictures: a title counts like a still that is just confident.
_TITLE_SCORES = {
    texts.Fit.TITLE: LEAST_CONFIDENT_COSINE,
    texts.Fit.DESCRIPTION: 0.095,
    texts.Fit.PART_OF_TITLE: 0.09,
}
_SPEECH_SCORES = {True: 0.11, False: LEAST_CONFIDENT_COSINE}  # by whether it is the very phrase
# Verifying goes on for as long as each round locates something.
_ROUNDS = (16, 8, 8)
_VERIFIED_PER_VIDEO = 8


class Searcher:
    """Keeps the models and the vectors between searches."""

    def __init__(self, settings: Settings, storage: Storage) -> None:
        self._storage = storage
        self._encoders = Encoders(settings.model_dir, logging.getLogger("framecrawl").warning)
        self._indexes = {model: VectorIndex(model) for model in (WORDS, PHOTOS)}

    async def search(
        self, db: Database, query: SearchQuery, image: Path | bytes | None
    ) -> SearchResult:
        if sum(map(bool, (query.q, image is not None, query.like, query.picture_id))) != 1:
            raise InvalidInputError("Say what to find: either some words or one picture.")
        await browsing.check(db, query)
        if query.collection is not None:
            await collections.require(db, query.collection)
        if (start := parse_cursor(query.cursor).get("matches", 0)) > _DEEPEST:
            raise InvalidInputError(f"A search ends after {_DEEPEST:,} matches; add a filter.")
        end = start + query.limit
        await self.prepare_about(db, query)
        if query.q:
            find = partial(self._by_words, db, query, end + 1)
        else:
            find = partial(self._by_photo, db, query, await self._photo(db, query, image), end + 1)
        found, not_indexed = await find()
        while query.needs_assessment and await catch_up(
            db, self._storage.frames, [row["extraction_id"] for row in found]
        ):
            found, not_indexed = await find()
        found.sort(key=lambda row: -row["score"])
        kept = [row for row in _thinned(found, query.per_video) if row["score"] >= query.min_score]
        return SearchResult(
            matches=[browsing.match_of(row, self._storage) for row in kept[start:end]],
            not_indexed=not_indexed,
            next={"matches": f"matches.{end}"} if len(kept) > end else {},
        )

    async def prepare_about(self, db: Database, filters: StillFilters) -> None:
        """Store the matches that the filter `about` goes by, among stills not yet scored for it."""
        if not filters.about:
            return
        held = await vectors.searchable(db, filters, WORDS.name)
        if held["not_indexed"]:
            problem = f"`about` cannot see {plural(held['not_indexed'], 'still')} with no index"
            if not held["ids"]:
                raise InvalidInputError(f"{problem}; {_HOW_TO_INDEX}.")
            logging.getLogger("framecrawl").warning("%s; %s.", problem, _HOW_TO_INDEX)
        phrase = await phrases.use(db, filters.about)
        wanted = unpack_ids(held["ids"])
        if not len(new := wanted[~np.isin(wanted, unpack_ids(phrase["batches"]))]):
            return
        encode = partial(self._encoders.text, filters.about)
        ranking = await self._indexes[WORDS].rank(db, new, encode)
        shown = ranking.scores >= LEAST_CONFIDENT_COSINE
        places = ranking.extraction_ids[shown].tolist(), ranking.positions[shown].tolist()
        await phrases.record(db, phrase["id"], pack_ids(new), *places)

    async def _by_words(
        self, db: Database, query: SearchQuery, count: int
    ) -> tuple[list[Row], int]:
        found, not_indexed = [], 0
        if "speech" in query.within:
            cues = await speech.matching(db, query.q, query, limit=count, per_video=query.per_video)
            places = [(cue["extraction_id"], cue["still_position"]) for cue in cues]
            for row in await catalog.stills_at(db, places, query):
                cue = cues[row["place"]]
                row |= {"time_s": max(cue["start_s"], row["shot_start_s"]), "matched": "speech"}
                if cue["text"] not in (row["speech"] or ""):  # far off, or in another language
                    row["speech"] = cue["text"]
                found.append(row | {"score": _SPEECH_SCORES[cue["is_exact"]]})
        if "titles" in query.within:
            await texts.fold_new(db)
            videos = await texts.matching(db, query.q, query, limit=count)
            places = [(video["extraction_id"], video["position"]) for video in videos]
            for row in await catalog.stills_at(db, places, query):
                fit = videos[row["place"]]["fit"]
                verdict = {"matched": "title", "confident": fit != texts.Fit.PART_OF_TITLE}
                found.append(row | verdict | {"score": _TITLE_SCORES[fit]})
        if "pictures" in query.within:
            encode = partial(self._encoders.text, query.q)
            ranking, not_indexed = await self._rank(db, query, WORDS, encode)
            for row in await _best(db, ranking, query, count, query.per_video):
                found.append(row | {"confident": row["score"] >= LEAST_CONFIDENT_COSINE})
        return found, not_indexed

    async def _photo(
        self, db: Database, query: SearchQuery, image: Path | bytes | None
    ) -> Image.Image:
        require_packages("Searching by a picture")
        if query.picture_id:
            image = await pictures.get(db, query.picture_id)
        elif query.like:
            still = await browsing.still_row(db, query.like)
            image = await asyncio.to_thread(read_still, self._storage.frames, still)
        if image is None:
            raise NotFoundError("The file of this still is gone; extract its video again.")
        return await asyncio.to_thread(read_picture, image, side=SIDE)

    async def _by_photo(
        self, db: Database, query: SearchQuery, photo: Image.Image, count: int
    ) -> tuple[list[Row], int]:
        from crawler.vision.keypoints import Features, locate  # words have no use for OpenCV

        encode = partial(self._encoders.picture, PHOTOS, photo)
        ranking, not_indexed = await self._rank(db, query, PHOTOS, encode)
        per_video = max(query.per_video, _VERIFIED_PER_VIDEO)
        # Several stills of one shot are worth a look, since the object may be whole in only one.
        enough = max(count * per_video // query.per_video + 1, sum(_ROUNDS))
        rows = await _best(db, ranking, query, enough, per_video)
        rows = [row for row in rows if row["frame_id"] != query.like]
        for row in rows:
            row |= {"score": max(row["score"], 0) / 2, "confident": False}
        features = await asyncio.to_thread(Features, photo)

        def verify(row: Row) -> None:
            with suppress(InvalidInputError):  # its file is gone or damaged
                still = read_picture(read_still(self._storage.frames, row) or b"", side=SIDE)
                if place := locate(features, Features(still)):
                    box = place.in_pixels(row["width"], row["height"])
                    row |= {"score": place.score, "confident": True, "box": box}

        waiting = _thinned(rows, per_video, by_shot=False)
        for size in _ROUNDS:
            some, waiting = waiting[:size], waiting[size:]
            await for_each(
                some, lambda row: asyncio.to_thread(verify, row), limit=min(usable_cores(), 4)
            )
            if not any(row["confident"] for row in some[-_ROUNDS[-1] :]):
                break
        return rows, not_indexed

    async def _rank(
        self, db: Database, query: SearchQuery, model: Model, encode: Callable[[], Vector]
    ) -> tuple[Ranking, int]:
        """The ranking, and how many stills are not indexed."""
        held = await vectors.searchable(db, query, model.name)
        ranking = await self._indexes[model].rank(db, unpack_ids(held["ids"]), encode)
        return ranking, held["not_indexed"]


async def _best(
    db: Database, ranking: Ranking, query: SearchQuery, count: int, per_video: int
) -> list[Row]:
    """Enough of the best stills to give `count` once they are thinned."""
    rows: list[Row] = []
    size = max(2 * count, 100)
    while len(kept := _thinned(rows, per_video)) < count:
        by_video = defaultdict(list)
        for row in kept:
            by_video[row["platform"], row["video_id"]].append(row["extraction_id"])
        if full := [ids[0] for ids in by_video.values() if len(ids) >= per_video]:
            ranking.drop(full)
        if not (taken := ranking.take(size)):
            break
        found = await catalog.stills_at(db, [place[1:] for place in taken], query)
        rows += [row | {"score": taken[row["place"]][0]} for row in found]
        size = min(4 * size, _DEEPEST)
    return rows


def _thinned(rows: list[Row], per_video: int, *, by_shot: bool = True) -> list[Row]:
    """The first of each shot, and the first few of each video, whichever set of stills has them."""
    kept, by_video = [], defaultdict[tuple[str, str], list[Row]](list)
    for row in rows:
        earlier = by_video[row["platform"], row["video_id"]]
        is_repeat = by_shot and any(
            other["shot_start_s"] <= row["time_s"] < other["shot_end_s"]
            or (other["extraction_id"], other["shot"]) == (row["extraction_id"], row["shot"])
            for other in earlier
        )
        if len(earlier) < per_video and not is_repeat:
            earlier.append(row)
            kept.append(row)
    return kept
