"""Names the stills that a video gets from some options, and finds those that exist."""

import asyncio
import hashlib
import json

from crawler.db.catalog import extractions
from crawler.db.catalog.extractions import StoredExtraction
from crawler.db.catalog.videos import HeldVideo
from crawler.jobs.running.context import Context
from crawler.media.keyframes import EXTRACTOR_VERSION
from crawler.models.keyframes import KeyframeOptions


def recipe_of(video: HeldVideo, options: KeyframeOptions, version: str = EXTRACTOR_VERSION) -> str:
    recipe: list[object] = [version, options.recipe]
    if video.enlarged_to:  # the smaller stills keep their ids, and stay with their jobs
        recipe.append(video.enlarged_to)
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:10]


async def intact_stills(
    job: Context, video: HeldVideo, options: KeyframeOptions, *, for_crawl: bool = True
) -> StoredExtraction | None:
    """A crawl takes an earlier extractor's stills, sooner than fetch a pruned video again."""
    newest = int(EXTRACTOR_VERSION)
    for version in range(newest, 0, -1) if for_crawl and video.is_pruned else [newest]:
        recipe = recipe_of(video, options, str(version))
        if stored := await extractions.find(job.db, video.ref, recipe):
            there = await asyncio.to_thread(job.resources.storage.frames.existing, stored.paths)
            if len(there) == len(stored.paths):
                return stored
    return None
