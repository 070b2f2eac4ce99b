"""The job that is not split: a crawl that extracts and indexes its own videos."""

import asyncio

from crawler.db.crawls import items
from crawler.db.queue.leases import MAX_TRIES
from crawler.errors import NotNowError, PermanentError, TransientError
from crawler.jobs.crawl.delivery import plan_for
from crawler.jobs.crawl.job import conclude, run_crawl
from crawler.jobs.extract.job import extract_video
from crawler.jobs.index.job import index_stills
from crawler.jobs.running import announcing
from crawler.jobs.running.context import CrawlContext, JobContext
from crawler.jobs.running.retries import retried
from crawler.models.plans import CrawlPlan
from crawler.util.concurrency import task_group
from crawler.util.logs.events import Stage
from crawler.util.processes.link import explained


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
    if (plan := await plan_for(crawl.db, crawl, video_ref)) is None:
        return
    extraction_id = None

    async def extract() -> None:
        nonlocal extraction_id
        while True:
            try:
                extraction_id = extraction_id or await extract_video(crawl, video_ref, plan)
                async with crawl.fenced() as tx:  # now, so that it comes before their matches
                    await announcing.stills_ready(tx, crawl, video_ref, extraction_id)
                if plan.index:
                    await index_stills(crawl, video_ref, extraction_id, plan)
                return
            except NotNowError as pause:
                if pause.error_type in ("disk_full", "storage_unavailable"):  # these have no end
                    raise
                await asyncio.sleep(pause.delay_s)
            except OSError as cause:
                raise explained(cause) from None

    error = None
    try:
        await retried(extract, tries=MAX_TRIES, base_s=crawl.settings.retry_backoff_s)
    except (PermanentError, TransientError) as cause:
        error = cause
    async with crawl.fenced() as tx:
        if plan == await plan_for(tx, crawl, video_ref):  # or more of its rows have turned up
            await items.mark_extracted(tx, item_id, extraction_id, error)
