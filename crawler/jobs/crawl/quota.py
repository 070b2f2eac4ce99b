"""Fills one source's cap: takes candidates in order, and replaces those that fall through."""

from collections import Counter, deque

from crawler.db.crawls import items, sources, watches
from crawler.db.crawls.sources import Source
from crawler.errors import NotNowError
from crawler.jobs.crawl.fetch import Fetcher
from crawler.jobs.crawl.planning import record_single_video
from crawler.jobs.crawl.scan import Wanted, scan
from crawler.jobs.downloading.identity import identified, once_named_by
from crawler.jobs.running.context import CrawlContext
from crawler.models.candidates import Candidate
from crawler.platforms.base import Platform
from crawler.util.concurrency import task_group

_SPARES = 5  # listed with the first batch, so that one dead video costs no second search
_MOST_REPLACEMENTS = 25


def shortfall(passed_over: Counter[str], missing: int, *, exhausted: bool) -> Counter[str]:
    """Add why the listing did not make up for what was passed over."""
    reasons = passed_over.copy()
    gave_up = reasons.pop("look_ahead_spent", 0) or not exhausted
    reasons["look_ahead_spent" if gave_up else "no_more_results"] = missing
    return reasons


class Quota:
    def __init__(
        self, crawl: CrawlContext, platform: Platform, source: Source, fetcher: Fetcher
    ) -> None:
        self._crawl, self._platform, self._source, self._fetcher = crawl, platform, source, fetcher
        self._known: set[str] = set()
        self._loaded: set[int] = set()  # by item, since a download may change its video's id
        self._queue: deque[int] = deque()
        self._found = 0
        self._under_way = 0
        self._fell_through: Counter[str] = Counter()
        self._pause: NotNowError | None = None

    async def fill(self) -> None:
        """Close the source, or raise `NotNowError` and leave it to be resumed."""
        source = self._source
        most_listed = source.wanted + max(source.wanted, _MOST_REPLACEMENTS)
        await self._load_matches(resuming=True)
        while True:
            await self._work_through_queue()
            if self._pause:
                raise self._pause
            missing = source.wanted - self._found
            if missing <= 0 or source.exhausted or source.listed >= most_listed:
                break
            self._crawl.turn.require()
            # A second listing starts from the first page again, so it takes all that it may.
            count = most_listed - source.listed if source.listed else missing + _SPARES
            await _list_more(self._crawl, self._platform, source, known=self._known, count=count)
            await self._load_matches(resuming=False)
        await self._close()

    async def _load_matches(self, *, resuming: bool) -> None:
        for match in await items.matches(self._crawl.db, self._source.id):
            self._known.add(match["video_id"])
            if match["id"] not in self._loaded:
                self._loaded.add(match["id"])
                if resuming and match["state"] == "done":
                    await self._fetcher.deliver_again(match["id"])
                    self._found += 1
                elif await self._is_named_and_collected(match["video_id"]):
                    self._fell_through["already_collected"] += 1
                else:
                    self._queue.append(match["id"])

    async def _is_named_and_collected(self, video_id: str) -> bool:
        """A URL that names one video bypasses the scan, but a watch still takes it only once."""
        crawl = self._crawl
        if crawl.plan.watch is None or self._source.kind != "video":
            return False
        return await watches.was_collected(
            crawl.db, crawl.plan.watch, self._platform.name, video_id, before_job=crawl.job_id
        )

    async def _work_through_queue(self) -> None:
        # Twice the slots, so that they stay full while some downloads back off.
        lanes = min(len(self._queue), 2 * self._crawl.settings.num_parallel_downloads)
        async with task_group() as group:
            for _ in range(lanes):
                group.create_task(self._take_candidates())

    async def _take_candidates(self) -> None:
        source = self._source
        while self._queue and not self._pause and self._found + self._under_way < source.wanted:
            self._under_way += 1
            try:
                self._crawl.turn.require()
                miss = await self._fetcher.obtain(
                    self._queue.popleft(), filtered=source.kind != "video"
                )
            except NotNowError as pause:
                self._pause = pause
                return
            finally:
                self._under_way -= 1
            if miss:
                self._fell_through[miss] += 1
            else:
                self._found += 1

    async def _close(self) -> None:
        source = self._source
        reasons = Counter(source.passed_over) + self._fell_through
        if (missing := source.wanted - self._found) > 0:
            reasons = shortfall(reasons, missing, exhausted=source.exhausted)
        async with self._crawl.fenced() as tx:
            found = min(self._found, source.wanted)
            await sources.close(tx, source.id, found=found, passed_over=reasons)


async def _list_more(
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
