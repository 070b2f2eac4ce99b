"""One download, for a crawl or for an extraction: the right to make it, and keeping its file."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from crawler.db.catalog import blocks, pending_files, video_keys, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Transaction
from crawler.db.queue import holds
from crawler.download.ytdlp import Permit
from crawler.jobs.context import JobContext
from crawler.jobs.crawl.identity import content_keys
from crawler.jobs.crawl.slots import download_slot
from crawler.jobs.storing import commit_files
from crawler.models.candidates import Candidate, Download, first_id
from crawler.util.urls import file_name

T = TypeVar("T")

STEP_ASIDE_S = 0.3
"""How long to wait, with empty hands, for another job that is downloading the video."""


@asynccontextmanager
async def sole_download(
    job: JobContext, host: str, platform: str, video_id: str, *, in_turn: bool = False
) -> AsyncIterator[Permit | None]:
    """A slot of the platform `host`, and a process; None while another job has the address."""
    async with (
        download_slot(job, host, in_turn=in_turn),
        job.resources.ytdlp.permit() as permit,
        holds.try_hold(job.db, job.lease, f"video:{platform}:{first_id(video_id)}") as mine,
    ):
        yield permit if mine else None


def may_be_larger(held: HeldVideo, offered: Candidate, resolution: int) -> bool:
    """Whether the site has yet to be asked for a format of this size. A file has only the one."""
    origin = Candidate(**held.origin) if held.origin else offered
    is_the_same_file = origin.direct and file_name(origin.download_url) == file_name(
        offered.download_url
    )
    return max(held.resolution, held.side or 0) < resolution and not is_the_same_file


async def keep(
    job: JobContext,
    platform: str,
    download: Download,
    held: HeldVideo | None,
    *,
    resolution: int,
    then: Callable[[Transaction, int], Awaitable[T]] | None = None,
    stored_at: str | None = None,
) -> T | None:
    """Store the file, unless it is `stored_at` already, and commit `then` with the video's row."""
    video, side = download.video, download.facts.side
    enlarged = bool(held and held.resolution < resolution and side > (held.side or held.resolution))
    # An extraction may be reading the smaller file, so that is not overwritten.
    variant = f"-{side}p" if enlarged else ""
    path = stored_at or job.resources.storage.video_path(
        platform, video.video_id, download.file.suffix, variant=variant
    )

    async def record(tx: Transaction) -> T | None:
        await blocks.require_allowed(tx, platform, video)
        ref = await videos.record_download(
            tx, platform, download, path, resolution=resolution, enlarged=enlarged
        )
        await video_keys.point(tx, platform, "content", content_keys(download), video.video_id)
        if held and held.path and held.path != path:
            await pending_files.condemn(tx, "videos", [held.path])
        return await then(tx, ref) if then else None

    if not stored_at:
        return await commit_files(job, platform, "videos", download.file, path, record)
    async with job.fenced() as tx:
        await pending_files.settle(tx, "videos", path)
        return await record(tx)
