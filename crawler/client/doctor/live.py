"""One real search and one real download on each platform. Nothing is kept."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from crawler.errors import NotNowError, PermanentError, TransientError
from crawler.jobs.crawl.planning import locate
from crawler.jobs.crawl.scan import Wanted, scan
from crawler.jobs.downloading.politeness import Visit, persist
from crawler.jobs.running.context import Context
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.models.status import Check
from crawler.platforms.base import Platform
from crawler.util.text import one_line, redact
from crawler.util.urls import host_of

# A few candidates, since any one may be private or gone; short and small, to be quick.
_SAMPLE = Criteria(cap=3, max_duration_s=600, resolution=360)


async def try_platforms(
    context: Context, names: Sequence[str], query: str, urls: Sequence[str]
) -> list[Check]:
    """Search the named platforms, or all of them if there are no `urls` either."""
    if not names and not urls:
        names = [platform.name for platform in context.resources.platforms if platform.route]
    trials = [_try(context, name, query) for name in names]
    return await asyncio.gather(*trials, *(_try(context, None, url) for url in urls))


async def _try(context: Context, searched: str | None, target: str) -> Check:
    name, step = f"{searched or host_of(target)} (live)", "search" if searched else "listing"
    try:
        platform_name, named = (searched, None) if searched else await locate(context, target)
        platform = context.resources.platforms.get(platform_name)
        wanted = Wanted(target, bool(searched), _SAMPLE, _SAMPLE.cap)
        videos = [named] if named else (await scan(context, platform, wanted)).accepted
        if not videos:
            detail, remedy = f"The {step} found no short video.", "Try another query or URL."
            return Check(name=name, status="warning", detail=detail, remedy=remedy)
        step = "download"
        return Check(name=name, status="ok", detail=await _download_one(context, platform, videos))
    except (NotNowError, PermanentError, TransientError) as error:
        return Check(name=name, status="failed", detail=redact(f"The {step} failed: {error}"))


async def _download_one(context: Context, platform: Platform, videos: list[Candidate]) -> str:
    async def approve(video: Candidate) -> None:
        if video.live:
            raise PermanentError("It is a live stream; try another query or URL.")

    async def download(visit: Visit) -> str:
        with tempfile.TemporaryDirectory(prefix="framecrawl-") as folder:
            async with context.resources.ytdlp.permit() as permit:
                saved = await permit.download(
                    platform.name,
                    videos[0],
                    Path(folder),
                    resolution=_SAMPLE.resolution,
                    take_turn=visit.take_download_turn,
                    approve=approve,
                    robots=visit,
                )
            title = one_line(saved.video.title or saved.video.url, 60)
            return f"downloaded “{title}”, {saved.file.stat().st_size / 1e6:.1f} MB"

    try:
        return await persist(context, platform, download)
    except PermanentError:
        if len(videos) == 1:
            raise
    return await _download_one(context, platform, videos[1:])
