"""Turns a crawl's plan into sources, and gives each URL to a platform."""

import contextlib

from crawler.db.connection import Transaction
from crawler.db.crawls import items, platform_runs, sources
from crawler.db.crawls.sources import Source, SourceKind
from crawler.errors import NotNowError, PermanentError, TransientError
from crawler.jobs.downloading.identity import identified, once_named_by
from crawler.jobs.downloading.politeness import Visit
from crawler.jobs.running.context import Context, CrawlContext
from crawler.models.candidates import Candidate
from crawler.models.plans import Target


async def open_sources(crawl: CrawlContext) -> list[Source]:
    """The sources that still need work; the first attempt creates them."""
    if not await sources.exist(crawl.db, crawl.job_id):
        entries = [_source_for(crawl, target) for target in crawl.plan.targets]
        async with crawl.fenced() as tx:
            await sources.insert(tx, crawl.job_id, crawl.plan.criteria.cap, entries)
            await platform_runs.add(tx, crawl.job_id, list({e[0] for e in entries if e[0]}))
    return await sources.still_open(crawl.db, crawl.job_id)


def _source_for(crawl: CrawlContext, target: Target) -> tuple[str | None, SourceKind, Target]:
    if target.platform:
        return target.platform, "query", target
    platform = crawl.resources.platforms.claimant(target.text)
    kind: SourceKind = "video" if platform and platform.video_at(target.text) else "listing"
    return platform.name if platform else None, kind, target


async def place(crawl: CrawlContext, source: Source) -> str:
    """Find and record the platform of a URL whose spelling does not tell."""
    source.platform, video = await locate(crawl, source.target)
    async with crawl.fenced() as tx:
        await platform_runs.add(tx, crawl.job_id, [source.platform])
        if video:
            await record_single_video(tx, crawl.job_id, source, video)
        else:
            await sources.save(tx, source)
    return source.platform


async def record_single_video(
    tx: Transaction, job_id: str, source: Source, video: Candidate
) -> None:
    await items.add_matches(tx, job_id, source, [video])
    source.kind, source.wanted, source.listed, source.exhausted = "video", 1, 1, True
    await sources.save(tx, source)


async def locate(context: Context, url: str) -> tuple[str, Candidate | None]:
    """The platform of any URL, and its video if it is plainly a single one."""
    if platform := context.resources.platforms.claimant(url):
        name, video = platform.name, platform.video_at(url)
    else:
        name, video = await once_named_by(context.db, url) or await _look_at(context, url)
    return name, video and await identified(context, name, video)


async def _look_at(context: Context, url: str) -> tuple[str, Candidate | None]:
    guess, _ = context.resources.platforms.judge(url, None)
    visit = Visit(context, guess)
    with contextlib.suppress(NotNowError, PermanentError, TransientError):
        async with context.resources.ytdlp.permit() as permit:
            return await permit.identify(url, take_turn=visit.take_turn, robots=visit)
    return guess.name, None
