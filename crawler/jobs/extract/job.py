"""Extracts one video, once per recipe: decode, validate, finalize."""

import asyncio
from pathlib import Path

from crawler.catalog.assessing.sets import assess
from crawler.db.catalog import copies, extractions, renewals, videos
from crawler.db.catalog.extractions import StoredExtraction
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Transaction
from crawler.db.queue import holds
from crawler.errors import NotNowError
from crawler.jobs.extract.source import reading, with_its_file
from crawler.jobs.extract.subtitles import add_subtitles
from crawler.jobs.running import announcing
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import scratch_folder, waiting_for_storage
from crawler.jobs.running.recipes import intact_stills, recipe_of
from crawler.jobs.running.storing import commit_files, repeat_through_outages
from crawler.media.keyframes import EXTRACTOR_VERSION
from crawler.models.plans import VideoPlan
from crawler.storage.layout import video_stem
from crawler.util.logs.events import Stage


async def extract_job(job: JobContext) -> None:
    assert job.lease.video_ref is not None  # it is submitted with one
    plan = VideoPlan(**job.lease.plan)
    extraction_id = await extract_video(job, job.lease.video_ref, plan)
    if plan.subtitles:
        await add_subtitles(job, job.lease.video_ref, plan)
    async with job.fenced() as tx:
        await extractions.link_to_job(tx, job.job_id, extraction_id)
        if plan.renews and not plan.index:  # or else once they can be searched
            await renewals.move_to(tx, plan.renews, extraction_id)
        await announcing.stills_ready(tx, job, job.lease.video_ref, extraction_id)


async def extract_video(job: JobContext, video_ref: int, plan: VideoPlan) -> int:
    """Return the id of the extraction; raises `NotNowError` while another job is making it."""
    video = await videos.get(job.db, video_ref)
    recipe = recipe_of(video, plan.keyframes)
    in_tree = job.lease.job_type == "full" or job.lease.parent_job_id is not None
    for_crawl = in_tree and not plan.renews
    stage = Stage(
        job.job_id, video.platform, video_id=video.video_id, parent_job_id=job.lease.parent_job_id
    )
    async with holds.try_hold(job.db, job.lease, f"frames:{video_ref}:{recipe}") as mine:
        if not mine:
            raise NotNowError("Another job is extracting the same video.", delay_s=0.5)
        stage.start("extract.start", keyframe_count=None)
        try:
            async with waiting_for_storage(job, video.platform):
                reused = await intact_stills(job, video, plan.keyframes, for_crawl=for_crawl)
                stored = reused or await _extract(job, video, plan, recipe)
                # After a reuse too, since the job that made the stills may have died before this.
                await _mark_copies(job, stored.id)
                store = job.resources.storage.frames
                await repeat_through_outages(lambda: assess(job.db, store, stored.id))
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

    store = job.resources.storage.frames
    await repeat_through_outages(lambda: mark_copies(job.db, extraction_id, store))


async def _extract(
    job: JobContext, video: HeldVideo, plan: VideoPlan, recipe: str
) -> StoredExtraction:
    storage, video = job.resources.storage, await with_its_file(job, video)
    folder = f"{video_stem(video.platform, video.video_id)}/{recipe}"
    # Stills are small, so they go on for a while after downloads have paused.
    async with scratch_folder(job, storage.frames, video.platform, floor_share=0.5) as scratch:
        staged, prints_file = scratch / "stills", scratch / "prints"
        async with reading(job, video, plan, scratch) as file:
            extraction = await job.resources.extractor.extract(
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
