"""Finds the stills that show what a job looks out for, and records the best of each shot."""

from base64 import b64encode
from collections.abc import AsyncIterator
from operator import itemgetter

from crawler.db.connection import Row
from crawler.db.queue import jobs
from crawler.db.search import matches, pictures, vectors
from crawler.jobs.index.indexer import ask, contents_of, in_batches
from crawler.jobs.running import announcing
from crawler.jobs.running.context import JobContext
from crawler.models.requests import MatchRequest
from crawler.vision.models import WORDS


async def record_matches(
    job: JobContext, extraction_id: int, stills: list[Row], wanted: MatchRequest
) -> None:
    found = []
    if wanted.text:
        found += [match async for match in _by_text(job, extraction_id, wanted.text)]
    if wanted.picture_id:
        found += [match async for match in _by_picture(job, stills, wanted.picture_id)]
    shot_of = {still["position"]: still["shot"] for still in stills if not still["rejected"]}
    found = [match for match in found if match["position"] in shot_of]
    best = {shot_of[match["position"]]: match for match in sorted(found, key=itemgetter("score"))}
    async with job.fenced() as tx:
        root_id = (await jobs.get(tx, job.job_id))["root_id"]
        await matches.record(tx, root_id, wanted, extraction_id, [best[s] for s in sorted(best)])
        await announcing.matches_found(tx, job, extraction_id, wanted)


async def _by_text(job: JobContext, extraction_id: int, text: str) -> AsyncIterator[Row]:
    for batch in await vectors.batches_of(job.db, extraction_id, WORDS.name):
        order = {"text": text, "vectors": b64encode(batch["vectors"]).decode()}
        scores = await ask(job, "match_text", order)
        for position, score in zip(batch["positions"], scores, strict=True):
            if score:
                yield {"position": position, "score": score, "box": None}


async def _by_picture(job: JobContext, stills: list[Row], picture_id: str) -> AsyncIterator[Row]:
    """Every still is examined, since that costs less than encoding it did."""
    picture = b64encode(await pictures.get(job.db, picture_id)).decode()
    for batch in in_batches(stills):
        sizes = [(still["width"], still["height"]) for still in batch]
        order = {"picture": picture, "stills": await contents_of(job, batch), "sizes": sizes}
        for still, place in zip(batch, await ask(job, "match_picture", order), strict=True):
            if place:
                yield {"position": still["position"], **place}
