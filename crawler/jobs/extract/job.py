"""Extracts one video, once per recipe: decode, validate, finalize."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from crawler.db.catalog import copies, extractions, videos
from crawler.db.catalog.extractions import StoredExtraction
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Transaction
from crawler.db.queue import holds
from crawler.errors import InvalidInputError, NotNowError, PermanentError
from crawler.jobs.context import Context, JobContext
from crawler.jobs.crawl.refetch import with_its_file
from crawler.jobs.disk_space import scratch_folder, waiting_for_storage
from crawler.jobs.storing import commit_files, repeat_through_outages
from crawler.media.keyframes import EXTRACTOR_VERSION
from crawler.models.keyframes import KeyframeOptions
from crawler.models.plans import ExtractPlan
from crawler.storage.layout import video_stem
from crawler.storage.user_files import require_readable, require_unchanged, staying_unchanged
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.logs.events import Stage


def recipe_of(video: HeldVideo, options: KeyframeOptions) -> str:
    # Defaults are left out, so that adding an option does not extract everything again.
    recipe: list[object] = [EXTRACTOR_VERSION, options.model_dump(exclude_defaults=True)]
    if video.enlarged_to:  # the smaller stills keep their ids, and stay with their jobs
        recipe.append(video.enlarged_to)
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:10]


async def extract_video(job: JobContext, video_ref: int, plan: ExtractPlan) -> int:
    """Return the id of the extraction; raises `NotNowError` while another job is making it."""
    video = await videos.get(job.db, video_ref)
    recipe = recipe_of(video, plan.keyframes)
    stage = Stage(
        job.job_id, video.platform, video_id=video.video_id, parent_job_id=job.lease.parent_job_id
    )
    async with holds.try_hold(job.db, job.lease, f"frames:{video_ref}:{recipe}") as mine:
        if not mine:
            raise NotNowError("Another job is extracting the same video.", delay_s=0.5)
        stage.start("extract.start", keyframe_count=None)
        try:
            async with waiting_for_storage(job, video.platform):
                reused = await intact_stills(job, video, plan.keyframes)
                stored = reused or await _extract(job, video, plan, recipe)
            # After a reuse too, since the job that made the stills may have died before this.
            await _mark_copies(job, stored.id)
        except BaseException:
            stage.end("extract.failed", keyframe_count=None)
            raise
    took_ms = stage.end("extract.done", keyframe_count=len(stored.paths), reused=reused is not None)
    if reused is None:
        job.resources.meter.count("extract.done", video.platform, took_ms)
        await job.resources.meter.save()
    return stored.id


async def _mark_copies(job: JobContext, extraction_id: int) -> None:
    from crawler.catalog.copies.marking import mark_copies  # a crawl worker needs no numpy

    await repeat_through_outages(lambda: mark_copies(job.db, extraction_id))


async def intact_stills(
    job: Context, video: HeldVideo, options: KeyframeOptions
) -> StoredExtraction | None:
    if (stored := await extractions.find(job.db, video.ref, recipe_of(video, options))) is None:
        return None
    there = await asyncio.to_thread(job.resources.storage.frames.existing, stored.paths)
    return stored if len(there) == len(stored.paths) else None


async def _extract(
    job: JobContext, video: HeldVideo, plan: ExtractPlan, recipe: str
) -> StoredExtraction:
    storage, video = job.resources.storage, await with_its_file(job, video)
    folder = f"{video_stem(video.platform, video.video_id)}/{recipe}"
    # Stills are small, so they go on for a while after downloads have paused.
    async with scratch_folder(job, storage.frames, video.platform, floor_share=0.5) as scratch:
        staged, prints_file = scratch / "stills", scratch / "prints"
        async with _reading(job, video, plan, scratch) as file:
            extraction = await job.resources.decoder.extract(
                file, staged, plan.keyframes, prints_file=prints_file
            )
        prints = await asyncio.to_thread(prints_file.read_bytes)
        size = await asyncio.to_thread(lambda: sum(f.stat().st_size for f in staged.iterdir()))
        for frame in extraction.keyframes:
            frame.path = f"{folder}/{Path(frame.path).name}"

        async def record(tx: Transaction) -> StoredExtraction:
            await videos.get(tx, video.ref, lock=True)  # it may have been forgotten meanwhile
            stored = await extractions.record(
                tx,
                video.ref,
                extraction,
                recipe=recipe,
                version=EXTRACTOR_VERSION,
                options=plan.keyframes,
                folder=folder,
                size_bytes=size,
            )
            await copies.await_marking(tx, stored.id, prints)
            return stored

        return await commit_files(job, video.platform, "frames", staged, folder, record)


@asynccontextmanager
async def _reading(
    job: JobContext, video: HeldVideo, plan: ExtractPlan, scratch: Path
) -> AsyncIterator[Path]:
    """The kept copy if there is one, else the user's own file."""
    store = job.resources.storage.videos
    own = plan.file.path if plan.file else video.user_path
    try:
        if video.path and any(await asyncio.to_thread(store.existing, [video.path])):
            yield await in_stoppable_thread(partial(store.fetch, video.path, scratch))
        elif own:
            with staying_unchanged(Path(own)):
                yield await asyncio.to_thread(_as_submitted, Path(own), video, plan)
        else:
            where = store.address(video.path) if video.path else "The video's file"
            raise PermanentError(
                f"{where} is not there; crawl it again, or give this worker the crawl worker's "
                "VIDEO_DIR or STORAGE_URL.",
                error_type="file_not_found",
            )
    except PermanentError:
        if (await videos.get(job.db, video.ref)).enlarged_to != video.enlarged_to:
            raise NotNowError("A larger format has replaced the video.", delay_s=0.1) from None
        raise


def _as_submitted(file: Path, video: HeldVideo, plan: ExtractPlan) -> Path:
    try:
        require_unchanged(require_readable(file), video.video_id, plan.file)
    except (OSError, InvalidInputError):
        raise PermanentError(
            f"Cannot read {file}; put it back, or set STORAGE_URL so that every worker gets "
            "a copy.",
            error_type="file_not_found",
        ) from None
    return file
