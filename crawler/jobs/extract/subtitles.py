"""Adds subtitles to a video that is held: from its site, or from a user's own files."""

from crawler.db.catalog import cues, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.queue import jobs
from crawler.errors import NotNowError, PermanentError, TransientError
from crawler.jobs.downloading.download import DownloadTry, download_unless
from crawler.jobs.downloading.subtitles import failed, subtitles_for_held
from crawler.jobs.extract.source import reading
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import scratch_folder, waiting_for_storage
from crawler.models.candidates import Candidate
from crawler.models.plans import VideoPlan
from crawler.models.speech import Subtitles


async def add_subtitles(job: JobContext, video_ref: int, plan: VideoPlan) -> None:
    video = await videos.get(job.db, video_ref)
    try:
        async with waiting_for_storage(job, video.platform):
            found = await (_from_site if video.origin else _from_files)(job, video, plan)
    except (PermanentError, TransientError) as error:
        found = failed(error)
    except NotNowError as pause:
        if await jobs.seconds_since_start(job.db, job.job_id) < job.settings.max_wait_s:
            raise
        found = failed(pause)
    async with job.fenced() as tx:
        await cues.record(tx, video_ref, plan.subtitles, found)


async def _from_site(job: JobContext, video: HeldVideo, plan: VideoPlan) -> Subtitles:
    candidate, found = Candidate(**video.origin or {}), Subtitles()

    async def lacks_none() -> bool:
        return not video.lacks_subtitles(plan.subtitles)

    async def fetch(attempt: DownloadTry) -> bool:
        nonlocal found
        found = await subtitles_for_held(attempt, video, candidate, plan.subtitles)
        return True

    await download_unless(lacks_none, job, video.platform, candidate, fetch)
    return found


async def _from_files(job: JobContext, video: HeldVideo, plan: VideoPlan) -> Subtitles:
    """Read again each time, since a sidecar may have been corrected."""
    store, own = job.resources.storage.frames, plan.file.path if plan.file else video.user_path
    async with (
        scratch_folder(job, store, video.platform, floor_share=0.5) as scratch,
        reading(job, video, plan, scratch) as file,
    ):
        return await job.resources.extractor.subtitles(file, own, plan.subtitles)
