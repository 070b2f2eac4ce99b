"""One platform's part of a crawl: all its sources, from `platform.start` to `platform.done`."""

import asyncio
import logging
from collections import deque

from crawler.db.crawls import platform_runs, sources
from crawler.db.crawls.sources import Source
from crawler.errors import (
    LeaseLostError,
    NotNowError,
    ServiceUnavailableError,
    TransientError,
)
from crawler.jobs.crawl.fetch import Fetcher
from crawler.jobs.crawl.quota import Quota
from crawler.jobs.running import announcing
from crawler.jobs.running.context import CrawlContext
from crawler.jobs.running.turns import TurnOverError
from crawler.util.concurrency import task_group
from crawler.util.logs.events import Stage, log
from crawler.util.processes.link import explained


class PlatformRun:
    """Sources may still be added while it runs, as the crawl finds out what its URLs are."""

    def __init__(self, crawl: CrawlContext, name: str) -> None:
        self.name = name
        self._crawl = crawl
        self._meter = crawl.resources.meter
        is_known = any(platform.name == name for platform in crawl.resources.platforms)
        self._label = name if is_known else "unknown"
        self._inbox: deque[Source] = deque()
        self._inbox_changed = asyncio.Event()
        self._expects_more = True
        self._paused: list[tuple[Source, NotNowError]] = []
        self._fetcher: Fetcher | None = None

    def add(self, source: Source) -> None:
        self._inbox.append(source)
        self._inbox_changed.set()

    def expect_no_more(self) -> None:
        self._expects_more = False
        self._inbox_changed.set()

    def notice_end_of_turn(self) -> None:
        self._inbox_changed.set()

    async def run(self) -> NotNowError | None:
        """Do all that can be done now; if some of it has to wait, say for what."""
        crawl = self._crawl
        async with crawl.fenced() as tx:
            await platform_runs.mark_running(tx, crawl.job_id, self.name)
        stage = Stage(crawl.job_id, self.name)
        stage.start("platform.start", **await self._tally())
        self._meter.count("platform.start", self._label)
        self._inbox.extendleft(source for source, _ in reversed(self._paused))
        self._paused.clear()
        async with task_group() as group:
            for _ in range(min(2 * crawl.settings.num_parallel_downloads, 200)):
                group.create_task(self._take_sources())
        pause: NotNowError | None = None
        if crawl.turn.over.is_set() and (self._paused or self._inbox or self._expects_more):
            pause = TurnOverError()  # no site is to blame, so MAX_WAIT_S does not apply
        elif self._paused:
            pause = await self._wait_or_give_up()
        if pause is None:
            await self._end(stage)
        elapsed_ms = stage.end("platform.done", waiting=pause is not None, **await self._tally())
        self._meter.count("platform.done", self._label, elapsed_ms)
        await self._meter.save()
        return pause

    async def _take_sources(self) -> None:
        while (self._inbox or self._expects_more) and not self._crawl.turn.over.is_set():
            if self._inbox:
                await self._fill(self._inbox.popleft())
            else:
                self._inbox_changed.clear()
                await self._inbox_changed.wait()

    async def _fill(self, source: Source) -> None:
        crawl = self._crawl
        try:
            platform = crawl.resources.platforms.get(self.name)
            self._fetcher = self._fetcher or Fetcher(crawl, platform)
            await Quota(crawl, platform, source, self._fetcher).fill()
        except NotNowError as pause:
            self._paused.append((source, pause))
        except (LeaseLostError, ServiceUnavailableError):
            raise  # these concern the whole job
        except Exception as cause:
            error = explained(cause)
            async with crawl.fenced() as tx:
                await sources.fail(tx, [source.id], error)
            log.warning(
                "search.failed",
                job_id=crawl.job_id,
                platform=self.name,
                error_type=error.error_type,
                error=str(error),
                exc_info=error is not cause,
            )

    async def _wait_or_give_up(self) -> NotNowError | None:
        crawl = self._crawl
        soonest = min((pause for _, pause in self._paused), key=lambda pause: pause.delay_s)
        async with crawl.fenced() as tx:
            waited_s = await platform_runs.mark_waiting(tx, crawl.job_id, self.name)
            if (patience_s := crawl.settings.max_wait_s - waited_s) > 0:
                return NotNowError(str(soonest), delay_s=min(soonest.delay_s, patience_s))
            error = TransientError(
                f"{soonest} Gave up after MAX_WAIT_S; retry the job later.",
                error_type=soonest.error_type,
            )
            await sources.fail(tx, [source.id for source, _ in self._paused], error)
        return None

    async def _end(self, stage: Stage) -> None:
        crawl = self._crawl
        gave_up = bool(self._paused)
        came_back_empty = not (await self._tally())["video_count"]
        error = await platform_runs.first_error(crawl.db, crawl.job_id, self.name)
        failed = error is not None and (gave_up or came_back_empty)
        async with crawl.fenced() as tx:
            await platform_runs.mark_ended(tx, crawl.job_id, self.name, failed=failed)
            await announcing.platform_done(tx, crawl, self.name, error if failed else None)
        if error and failed:
            stage.end("platform.error", logging.ERROR, **error)
            self._meter.count("platform.error", self._label)

    async def _tally(self) -> dict[str, int]:
        return await platform_runs.tally(self._crawl.db, self._crawl.job_id, self.name)
