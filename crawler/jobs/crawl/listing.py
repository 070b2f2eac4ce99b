"""Stores the next candidates of one source."""

from crawler.db.crawls import items, sources
from crawler.db.crawls.sources import Source
from crawler.jobs.context import CrawlContext
from crawler.jobs.crawl.planning import record_single_video
from crawler.jobs.crawl.scan import Wanted, scan
from crawler.jobs.downloading.identity import identified, once_named_by
from crawler.models.candidates import Candidate
from crawler.platforms.base import Platform


async def list_more(
    crawl: CrawlContext, platform: Platform, source: Source, *, known: set[str], count: int
) -> None:
    """Add up to `count` candidates that are not in `known` to the source."""
    if named := await _video_named_by(crawl, platform, source):
        named = await identified(crawl, platform.name, named)
        async with crawl.fenced() as tx:
            await record_single_video(tx, crawl.job_id, source, named)
        return
    plan = crawl.plan
    wanted = Wanted(source.target, source.kind == "query", plan.criteria, count, known, plan.watch)
    found = await scan(crawl, platform, wanted)
    async with crawl.fenced() as tx:
        if found.accepted and found.accepted[0].named:
            await record_single_video(tx, crawl.job_id, source, found.accepted[0])
            return
        await items.add_matches(tx, crawl.job_id, source, found.accepted)
        source.listed += len(found.accepted)
        source.exhausted = len(found.accepted) < count
        source.passed_over = dict(found.passed_over)
        source.route = platform.route if source.kind == "query" else None
        await sources.save(tx, source)


async def _video_named_by(
    crawl: CrawlContext, platform: Platform, source: Source
) -> Candidate | None:
    if source.kind == "query":
        return None
    if video := platform.video_at(source.target):
        return video
    known = await once_named_by(crawl.db, source.target)
    return known[1] if known and known[0] == platform.name else None
