"""Downloads a pruned video again, for an extraction that needs it, under a crawl's limits."""

import asyncio
from functools import partial

from crawler.db.catalog import blocks, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.queue import jobs
from crawler.errors import NotNowError, PermanentError
from crawler.jobs.context import JobContext
from crawler.jobs.crawl.download import STEP_ASIDE_S, keep, sole_download
from crawler.jobs.crawl.identity import is_same_video
from crawler.jobs.crawl.politeness import Visit, persist
from crawler.jobs.disk_space import scratch_folder
from crawler.models.candidates import Candidate


async def with_its_file(job: JobContext, video: HeldVideo) -> HeldVideo:
    if not (video.is_pruned and video.origin):
        return video
    platforms, platform = job.resources.platforms, video.platform
    candidate = Candidate(**video.origin)
    host = platforms.host_of(candidate, platforms.get(platform))

    async def try_download(visit: Visit) -> None:
        async with sole_download(job, host.name, platform, video.video_id) as permit:
            if not (permit and (await videos.get(job.db, video.ref)).is_pruned):
                return
            async with scratch_folder(job, job.resources.storage.videos, platform) as folder:
                download = await permit.download(
                    platform,
                    candidate,
                    folder,
                    resolution=video.resolution,
                    take_turn=visit.take_download_turn,
                    approve=partial(_approve, job, platform),
                )
                if not await is_same_video(job, video, download, folder):
                    raise PermanentError(
                        "The file was pruned, and its address now has another video; "
                        "crawl it again to get that one, with its own details.",
                        error_type="video_changed",
                    )
                await keep(job, platform, download, video, resolution=video.resolution)

    while True:
        try:
            await persist(job, host, try_download)
        except NotNowError as pause:
            if await jobs.seconds_since_start(job.db, job.job_id) < job.settings.max_wait_s:
                raise
            raise PermanentError(
                f"{pause} Gave up on the pruned video after MAX_WAIT_S; retry the job later.",
                error_type=pause.error_type,
            ) from None
        if not (current := await videos.get(job.db, video.ref)).is_pruned:
            return current
        await asyncio.sleep(STEP_ASIDE_S)


async def _approve(job: JobContext, platform: str, video: Candidate) -> None:
    if await blocks.is_blocked(job.db, platform, video):
        raise blocks.ForgottenError
