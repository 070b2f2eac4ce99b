"""One download, for a crawl or for an extraction: the right to make it, and keeping its file."""

import asyncio
import logging
import random
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from crawler.db.catalog import blocks, pending_files, video_keys, videos
from crawler.db.catalog.videos import HeldVideo
from crawler.db.connection import Transaction
from crawler.db.queue import holds
from crawler.download.ytdlp import Permit
from crawler.jobs.downloading.identity import content_keys
from crawler.jobs.downloading.politeness import Visit, persist
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import scratch_folder
from crawler.jobs.running.storing import commit_files
from crawler.models.candidates import Candidate, Download, first_id
from crawler.platforms.base import Platform
from crawler.util.logs.events import Stage
from crawler.util.urls import file_name

T = TypeVar("T")

_STEP_ASIDE_S = 0.3
_POLL_S = 0.1


@dataclass(frozen=True)
class DownloadTry:
    """One try at a video that no other job is downloading, with a slot, a process and a folder."""

    job: JobContext
    platform: str
    host: Platform
    permit: Permit
    visit: Visit
    folder: Path

    async def download(
        self,
        video: Candidate,
        *,
        resolution: int,
        audio: bool,
        subtitles: bool = False,
        larger_than: int = 0,
        approve: Callable[[Candidate], Awaitable[None]] | None = None,
    ) -> Download:
        job, meter = self.job, self.job.resources.meter

        async def check(described: Candidate) -> None:
            if await blocks.is_blocked(job.db, self.platform, described):
                raise blocks.ForgottenError

        limit = job.settings.num_parallel_downloads
        stage = Stage(job.job_id, self.platform, video_id=video.video_id, semaphore_limit=limit)
        stage.start("download.start", logging.DEBUG, **await self._load())
        meter.count("download.start", self.platform)
        download = None
        try:
            download = await self.permit.download(
                self.platform,
                video,
                self.folder,
                resolution=resolution,
                audio=audio,
                subtitles=subtitles,
                larger_than=larger_than,
                take_turn=self.visit.take_download_turn,
                approve=approve or check,
                robots=self.visit,
            )
            meter.count("download.ok", self.platform)
            return download
        finally:
            ending = await self._load() | {"ok": download is not None}
            meter.count(
                "download.done", self.platform, stage.end("download.done", logging.DEBUG, **ending)
            )

    async def _load(self) -> dict[str, Any]:
        if self.job.settings.log_level != "DEBUG":
            return {}  # it takes a query, for a line that nobody would see
        slots = holds.download_slots(self.host.name)
        return {"inflight_downloads": await holds.taken(self.job.db, slots)}


async def download_unless(
    is_done: Callable[[], Awaitable[bool]],
    job: JobContext,
    platform: str,
    video: Candidate,
    work: Callable[[DownloadTry], Awaitable[bool]],
    *,
    in_turn: bool = False,
) -> None:
    """Make attempts until `is_done` or `work` returns True.

    With `in_turn`, no first attempt is made once the job's turn is over. Later ones are, since
    tries are counted only here.
    """
    platforms = job.resources.platforms
    host = platforms.host_of(video, platforms.get(platform))

    async def try_once(visit: Visit) -> bool:
        nonlocal in_turn
        async with (
            _download_slot(job, host.name, in_turn=in_turn),
            job.resources.ytdlp.permit() as permit,
            holds.try_hold(
                job.db, job.lease, f"video:{platform}:{first_id(video.video_id)}"
            ) as mine,
        ):
            if not mine or await is_done():
                return mine
            in_turn = False
            async with scratch_folder(job, job.resources.storage.videos, platform) as folder:
                return await work(DownloadTry(job, platform, host, permit, visit, folder))

    while not (await is_done() or await persist(job, host, try_once)):
        await asyncio.sleep(_STEP_ASIDE_S)  # another job has it; wait with empty hands


def may_be_larger(held: HeldVideo, offered: Candidate, resolution: int) -> bool:
    """Whether the site has yet to be asked for a format of this size. A file has only the one."""
    origin = Candidate(**held.origin) if held.origin else offered
    is_the_same_file = origin.direct and file_name(origin.download_url) == file_name(
        offered.download_url
    )
    return max(held.resolution, held.side or 0) < resolution and not is_the_same_file


def may_have_sound(held: HeldVideo) -> bool:
    """Whether the site has yet to be asked for it. A plain file has all that there is."""
    return not (held.keeps_sound or (held.origin or {}).get("direct"))


async def keep(
    job: JobContext,
    platform: str,
    download: Download,
    held: HeldVideo | None,
    *,
    resolution: int,
    audio: bool,
    then: Callable[[Transaction, int], Awaitable[T]] | None = None,
    stored_at: str | None = None,
) -> T | None:
    """Store the file, unless it is `stored_at` already, and commit `then` with the video's row."""
    video, side = download.video, download.facts.side
    enlarged = bool(held and held.resolution < resolution and side > (held.side or held.resolution))
    if download.is_stopgap:  # so that a later crawl looks for a larger format
        resolution = max(side, held.resolution if held else 0)
    # An extraction may be reading the smaller file, so that is not overwritten.
    variant = f"-{side}p" if enlarged else ""
    path = stored_at or job.resources.storage.video_path(
        platform, video.video_id, download.file.suffix, variant=variant
    )

    async def record(tx: Transaction) -> T | None:
        await blocks.require_allowed(tx, platform, video)
        ref = await videos.record_download(
            tx, platform, download, path, resolution=resolution, audio=audio, enlarged=enlarged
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


@asynccontextmanager
async def _download_slot(job: JobContext, platform: str, *, in_turn: bool) -> AsyncIterator[None]:
    """With `in_turn`, no slot is taken once the job's turn is over."""
    name, seats = holds.download_slots(platform), job.settings.num_parallel_downloads
    with _counted(job.turn.slots_wanted, platform):
        async with job.resources.slot_queues[platform]:
            while True:
                if in_turn:
                    job.turn.require()
                async with holds.try_hold(job.db, job.lease, name, seats=seats) as held:
                    if held:
                        with _counted(job.turn.slots_held, platform):
                            yield
                        return
                await asyncio.sleep(random.uniform(0.5, 1.5) * _POLL_S)


@contextmanager
def _counted(counts: Counter[str], platform: str) -> Iterator[None]:
    counts[platform] += 1
    try:
        yield
    finally:
        counts[platform] -= 1
