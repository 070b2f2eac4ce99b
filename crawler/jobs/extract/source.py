"""The file that an extraction reads: a kept one, a pruned one fetched again, or a user's own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from crawler.db.catalog import videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.queue import jobs
from crawler.errors import InvalidInputError, NotNowError, PermanentError
from crawler.jobs.downloading.download import DownloadTry, download_unless, keep
from crawler.jobs.downloading.identity import is_same_video
from crawler.jobs.running.context import JobContext
from crawler.models.candidates import Candidate
from crawler.models.plans import VideoPlan
from crawler.storage.user_files import require_readable, require_unchanged, staying_unchanged
from crawler.util.concurrency import in_stoppable_thread


async def with_its_file(job: JobContext, video: HeldVideo) -> HeldVideo:
    """Download a pruned video again, under a crawl's limits."""
    if not (video.is_pruned and video.origin):
        return video
    candidate = Candidate(**video.origin)
    as_before: dict[str, Any] = {"resolution": video.resolution, "audio": video.keeps_sound}

    async def is_back() -> bool:
        return not (await videos.get(job.db, video.ref)).is_pruned

    async def fetch(attempt: DownloadTry) -> bool:
        download = await attempt.download(candidate, **as_before)
        if not await is_same_video(job, video, download, attempt.folder):
            raise PermanentError(
                "The file was pruned, and its address now has another video; "
                "crawl it again to get that one, with its own details.",
                error_type="video_changed",
            )
        await keep(job, video.platform, download, video, **as_before)
        return True

    try:
        await download_unless(is_back, job, video.platform, candidate, fetch)
    except NotNowError as pause:
        if await jobs.seconds_since_start(job.db, job.job_id) < job.settings.max_wait_s:
            raise
        raise PermanentError(
            f"{pause} Gave up on the pruned video after MAX_WAIT_S; retry the job later.",
            error_type=pause.error_type,
        ) from None
    return await videos.get(job.db, video.ref)


@asynccontextmanager
async def reading(
    job: JobContext, video: HeldVideo, plan: VideoPlan, scratch: Path
) -> AsyncIterator[Path]:
    """The kept copy if there is one, else the user's own file."""
    store = job.resources.storage.videos
    own = plan.file.path if plan.file else video.user_path
    copy = None
    try:
        if video.path and any(await asyncio.to_thread(store.existing, [video.path])):
            copy = await in_stoppable_thread(partial(store.fetch, video.path, scratch))
            yield copy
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
    except PermanentError as error:
        if (await videos.get(job.db, video.ref)).path not in (video.path, None):
            raise NotNowError("Another format has replaced the video.", delay_s=0.1) from None
        if copy and video.platform == videos.LOCAL and video.details.title:
            # Our copy is named by its hash, which tells its owner nothing.
            message = str(error).replace(str(copy), video.details.title)
            raise PermanentError(message, error_type=error.error_type) from error
        raise


def _as_submitted(file: Path, video: HeldVideo, plan: VideoPlan) -> Path:
    try:
        require_unchanged(require_readable(file), video.video_id, plan.file)
    except (OSError, InvalidInputError):
        raise PermanentError(
            f"Cannot read {file}; put it back, or set STORAGE_URL so that every worker gets "
            "a copy.",
            error_type="file_not_found",
        ) from None
    return file
