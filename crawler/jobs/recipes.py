"""Names the stills that a video gets from some options, and finds those that exist."""

import asyncio
import hashlib
import json

from crawler.db.catalog import extractions
from crawler.db.catalog.extractions import StoredExtraction
from crawler.db.catalog.videos import HeldVideo
from crawler.jobs.context import Context
from crawler.media.keyframes import EXTRACTOR_VERSION
from crawler.models.keyframes import KeyframeOptions


def recipe_of(video: HeldVideo, options: KeyframeOptions) -> str:
    recipe: list[object] = [EXTRACTOR_VERSION, options.recipe]
    if video.enlarged_to:  # the smaller stills keep their ids, and stay with their jobs
        recipe.append(video.enlarged_to)
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:10]


async def intact_stills(
    job: Context, video: HeldVideo, options: KeyframeOptions
) -> StoredExtraction | None:
    if (stored := await extractions.find(job.db, video.ref, recipe_of(video, options))) is None:
        return None
    there = await asyncio.to_thread(job.resources.storage.frames.existing, stored.paths)
    return stored if len(there) == len(stored.paths) else None
