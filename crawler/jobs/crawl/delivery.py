"""Files a crawl's video with the rows that name it, and adds its extract child."""

from collections import defaultdict

from crawler.db.catalog import collections, list_rows, videos
from crawler.db.connection import Sql, Transaction
from crawler.db.crawls import items, sources
from crawler.db.queue import leases
from crawler.db.queue.jobs import WakeUp
from crawler.errors import PermanentError
from crawler.jobs.kinds import followers
from crawler.jobs.running.context import CrawlContext
from crawler.models.plans import VideoPlan
from crawler.models.rows import merged
from crawler.util.times import past_the_end


async def deliver(
    tx: Transaction, crawl: CrawlContext, item_id: int, video_ref: int
) -> list[WakeUp]:
    """Safe to repeat, as when another address turns out to be the same video."""
    if crawl.plan.has_rows:
        before = await plan_for(tx, crawl, video_ref)
        await _record_rows(tx, crawl, item_id, video_ref)
        if crawl.lease.job_type == "full" and before != await plan_for(tx, crawl, video_ref):
            await items.extract_again(tx, item_id)
    if (plan := await plan_for(tx, crawl, video_ref)) is None:
        return []
    extracts = crawl.lease.requested_type == "full"
    await collections.add(
        tx,
        crawl.plan.collection,
        [video_ref],
        plan.keyframes,
        extracts=extracts,
        is_listed=plan.keyframes != crawl.plan.keyframes,
    )
    kinds = followers(crawl.lease.job_type, plan) if extracts else []
    return await leases.add_followers(tx, crawl.lease, kinds, video_ref, plan)


async def plan_for(sql: Sql, crawl: CrawlContext, video_ref: int) -> VideoPlan | None:
    """None if every row that names the video lies past its end."""
    plan = crawl.plan.for_each_video
    if not crawl.plan.has_rows:
        return plan
    if not (listed := (await list_rows.spans(sql, crawl.job_id, [video_ref])).get(video_ref)):
        return None
    return plan.within(list_rows.ranges_for(listed, plan.keyframes.ranges))


async def _record_rows(tx: Transaction, crawl: CrawlContext, item_id: int, video_ref: int) -> None:
    end_s = (await videos.get(tx, video_ref)).file_duration_s
    extras = defaultdict(list)
    for source_id, rows in (await sources.rows_leading_to(tx, item_id)).items():
        late = sorted({row.span for row in rows if end_s and row.start_s >= end_s})
        if end_s and late:
            error = PermanentError(past_the_end(late, end_s), error_type="range_past_end")
            await sources.note_error(tx, source_id, error)
        for row in rows:
            if row.span not in late:
                extras[row.span].append(row.extra)
    await list_rows.record(tx, crawl.job_id, video_ref, {s: merged(e) for s, e in extras.items()})
    await list_rows.file_under(tx, crawl.plan.collection, crawl.job_id, [video_ref])
