"""The orchestrator: one task per platform, and no platform's failure stops another."""

import asyncio
import time
from contextlib import nullcontext, suppress

from crawler.db.crawls import platform_runs
from crawler.db.crawls.sources import Source
from crawler.errors import NotNowError, PermanentError
from crawler.jobs.crawl import planning
from crawler.jobs.crawl.platform_run import PlatformRun
from crawler.jobs.running.context import CrawlContext, JobContext
from crawler.jobs.running.turns import TurnOverError
from crawler.models.plans import CrawlPlan
from crawler.util.concurrency import for_each, task_group
from crawler.util.logs.events import Stage

_URLS_PLACED_AT_ONCE = 4


async def crawl_job(job: JobContext) -> None:
    stage = Stage(job.job_id)
    crawl = CrawlContext(job.resources, job.lease, CrawlPlan(**job.lease.plan), turn=job.turn)
    await run_crawl(crawl)
    await conclude(crawl, stage)


async def run_crawl(crawl: CrawlContext) -> None:
    """Raises `NotNowError` when all that is left is paused, or has to wait for another turn."""
    await _Orchestrator(crawl).run()


async def conclude(crawl: CrawlContext, stage: Stage) -> None:
    """Log the summary, and raise if every platform failed."""
    summary = await platform_runs.summary(crawl.db, crawl.job_id)
    if not summary.total_videos:
        stage.end("no_videos", **dict(summary))
    stage.end("job.summary", **dict(summary))
    if summary.platforms_failed == summary.platforms_attempted:
        raise PermanentError(
            f"Every platform failed: {', '.join(summary.platforms_failed)}.",
            error_type="all_platforms_failed",
        )


class _Orchestrator:
    def __init__(self, crawl: CrawlContext) -> None:
        self._crawl = crawl
        limit = crawl.settings.max_concurrent_platforms
        self._gate = asyncio.Semaphore(limit) if limit else nullcontext()
        self._runs: dict[str, PlatformRun] = {}
        self._unfinished: set[str] = set()
        self._resumes_at: dict[str, tuple[float, str]] = {}

    async def run(self) -> None:
        crawl = self._crawl
        sources = await planning.open_sources(crawl)
        unfinished = await platform_runs.unfinished(crawl.db, crawl.job_id)
        async with task_group() as group:

            async def place(source: Source) -> None:
                if not crawl.turn.over.is_set():
                    self._run_of(await planning.place(crawl, source), group).add(source)

            for source in sources:
                if source.platform:
                    self._run_of(source.platform, group).add(source)
            for name in unfinished:  # one may have closed its last source just before a crash
                self._run_of(name, group)
            for run in self._runs.values():
                if not crawl.resources.platforms.is_catch_all(run.name):
                    run.expect_no_more()
            unplaced = [source for source in sources if not source.platform]
            await for_each(unplaced, place, limit=_URLS_PLACED_AT_ONCE)
            is_all_placed = all(source.platform for source in unplaced)
            for run in self._runs.values():
                if is_all_placed:
                    run.expect_no_more()
                else:
                    run.notice_end_of_turn()
        if self._unfinished or not is_all_placed:
            raise TurnOverError

    def _run_of(self, platform: str, group: asyncio.TaskGroup) -> PlatformRun:
        if platform not in self._runs:
            self._runs[platform] = PlatformRun(self._crawl, platform)
            self._unfinished.add(platform)
            group.create_task(self._see_through(self._runs[platform]))
        return self._runs[platform]

    async def _see_through(self, run: PlatformRun) -> None:
        while True:
            async with self._gate:
                pause = await run.run()
            if pause is None:
                break
            if isinstance(pause, TurnOverError):
                return
            self._resumes_at[run.name] = (time.monotonic() + pause.delay_s, str(pause))
            self._yield_if_all_wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(pause.delay_s):
                    await self._crawl.turn.over.wait()
            del self._resumes_at[run.name]
        self._unfinished.remove(run.name)
        self._yield_if_all_wait()

    def _yield_if_all_wait(self) -> None:
        """A crawl that can only sleep gives its worker to the next job."""
        if self._unfinished and self._unfinished == self._resumes_at.keys():
            resumes_at, reason = min(self._resumes_at.values())
            raise NotNowError(reason, delay_s=max(resumes_at - time.monotonic(), 0.1))
