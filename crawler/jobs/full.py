"""The three kinds of job, each put together from the same steps."""

import asyncio
from collections.abc import Awaitable, Callable

from crawler.db.catalog import extractions
from crawler.db.crawls import items
from crawler.db.queue.leases import MAX_TRIES
from crawler.errors import NotNowError, PermanentError, TransientError
from crawler.jobs.context import CrawlContext, JobContext
from crawler.jobs.crawl.job import conclude, run_crawl
from crawler.jobs.crawl.politeness import backoff_s
from crawler.jobs.extract.job import extract_video
from crawler.models.plans import CrawlPlan, ExtractPlan
from crawler.models.requests import JobType
from crawler.util.concurrency import task_group
from crawler.util.logs.events import Stage
from crawler.util.processes.link import explained


async def crawl_job(job: JobContext) -> None:
    stage = Stage(job.job_id)
    crawl = CrawlContext(job.resources, job.lease, CrawlPlan(**job.lease.plan), turn=job.turn)
    await run_crawl(crawl)
    await conclude(crawl, stage)


async def extract_job(job: JobContext) -> None:
    assert job.lease.video_ref is not None  # the table's own constraint
    extraction_id = await extract_video(job, job.lease.video_ref, ExtractPlan(**job.lease.plan))
    async with job.fenced() as tx:
        await extractions.link_to_job(tx, job.job_id, extraction_id)


async def full_job(job: JobContext) -> None:
    """Crawl, and extract each video on this same worker while the rest download."""
    stage = Stage(job.job_id)
    news, crawled = asyncio.Event(), asyncio.Event()
    crawl = CrawlContext(
        job.resources, job.lease, CrawlPlan(**job.lease.plan), news.set, turn=job.turn
    )
    pause: NotNowError | None = None

    async def extract_as_they_come() -> None:
        nonlocal pause
        while True:
            last_round = crawled.is_set()
            news.clear()
            for item in await items.not_yet_extracted(job.db, job.job_id):
                try:
                    job.turn.require()
                    await _extract_item(crawl, item["id"], item["video_ref"])
                except NotNowError as error:
                    pause = error  # the downloads go on, and then the job steps back
                    return
            if last_round:
                return
            await news.wait()

    async with task_group() as group:
        group.create_task(extract_as_they_come())
        try:
            await run_crawl(crawl)
        except NotNowError as error:
            pause = error  # what has arrived is extracted first
        crawled.set()
        news.set()
    if pause:
        raise pause
    await conclude(crawl, stage)


async def _extract_item(crawl: CrawlContext, item_id: int, video_ref: int) -> None:
    plan = ExtractPlan(keyframes=crawl.plan.keyframes)
    extraction_id, error, failures = None, None, 0
    while extraction_id is None and error is None:
        try:
            extraction_id = await extract_video(crawl, video_ref, plan)
        except NotNowError as pause:
            if pause.error_type in ("disk_full", "storage_unavailable"):  # these have no end
                raise
            await asyncio.sleep(pause.delay_s)
        except (PermanentError, TransientError, OSError) as cause:
            failures += 1
            if isinstance(cause, PermanentError) or failures >= MAX_TRIES:
                error = explained(cause)
            else:
                await asyncio.sleep(backoff_s(failures, crawl.settings.retry_backoff_s))
    async with crawl.fenced() as tx:
        await items.mark_extracted(tx, item_id, extraction_id, error)


JOBS: dict[JobType, Callable[[JobContext], Awaitable[None]]] = {
    "crawl": crawl_job,
    "extract": extract_job,
    "full": full_job,
}
