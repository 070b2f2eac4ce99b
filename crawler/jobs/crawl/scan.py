"""Reads a search or a listing until enough candidates have passed the filters."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass

from crawler.db.catalog import blocks, videos
from crawler.db.crawls import items, watches
from crawler.jobs.crawl.filters import reason_to_skip
from crawler.jobs.crawl.novelty import Novelty
from crawler.jobs.downloading.identity import identified
from crawler.jobs.downloading.politeness import Visit, persist
from crawler.jobs.running.context import Context
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria, WatchScope
from crawler.platforms.base import Platform

# The look-ahead: how far past what is wanted a listing is read before giving up.
_EXTRA_ENTRIES = 1000
_EXTRA_PAGES = 10
_ENTRIES_PER_PAGE = 10


class _LookAheadSpentError(Exception):
    pass


@dataclass(frozen=True)
class Wanted:
    """Up to `count` candidates of a query or a URL, other than those `known`."""

    target: str
    is_query: bool
    criteria: Criteria
    count: int
    known: Set[str] = frozenset()
    watch: WatchScope | None = None
    is_dry_run: bool = False


async def scan(context: Context, platform: Platform, wanted: Wanted) -> "Scan":
    return await persist(context, platform, lambda v: Scan(context, platform, wanted, v).run())


class Scan:
    """One pass over a listing, from its start."""

    def __init__(self, context: Context, platform: Platform, wanted: Wanted, visit: Visit) -> None:
        self._context, self._platform, self._wanted, self._visit = context, platform, wanted, visit
        self._seen: set[str] = set()
        self._novelty: Novelty | None = None
        self._entries_left = _EXTRA_ENTRIES + len(wanted.known) + 2 * wanted.count
        self._pages_left = _EXTRA_PAGES + (len(wanted.known) + wanted.count) // _ENTRIES_PER_PAGE
        self.accepted: list[Candidate] = []
        self.passed_over: Counter[str] = Counter()

    async def run(self) -> "Scan":
        if watch := self._wanted.watch:
            self._novelty = await self._novelty_for(watch)
        try:
            async with self._context.resources.ytdlp.permit() as permit:
                await permit.list_videos(
                    self._platform.name,
                    self._wanted.target,
                    self._wanted.criteria,
                    is_query=self._wanted.is_query,
                    take_turn=self._next_page,
                    wants_more=self._consider,
                    robots=self._visit,
                )
        except _LookAheadSpentError:
            self.passed_over["look_ahead_spent"] = 1
        return self

    async def _novelty_for(self, watch: WatchScope) -> Novelty:
        context, wanted = self._context, self._wanted
        given_up = await watches.given_up(
            context.db, watch, self._platform.name, before_job=context.job_id
        )
        return Novelty(
            cap=wanted.criteria.cap, since=watch.since, given_up=given_up, is_query=wanted.is_query
        )

    async def _next_page(self, host: str) -> None:
        self._pages_left -= 1
        if self._pages_left < 0:
            raise _LookAheadSpentError
        await self._visit.take_turn(host)

    async def _consider(self, video: Candidate) -> bool:
        self._entries_left -= 1
        if self._entries_left < 0:
            raise _LookAheadSpentError
        video = await identified(self._context, self._platform.name, video)
        if video.video_id not in self._seen:
            self._seen.add(video.video_id)
            # Even one that is known takes up its place in a watch's listing.
            reason = None if video.named else await self._reason_to_skip(video)
            if video.video_id not in self._wanted.known:
                if reason:
                    self.passed_over[reason] += 1
                else:
                    self.accepted.append(video)
        if self._novelty and self._novelty.is_spent:
            return False
        return len(self.accepted) < self._wanted.count

    async def _reason_to_skip(self, video: Candidate) -> str | None:
        criteria, key = self._wanted.criteria, (self._platform.name, video.video_id)
        if reason := reason_to_skip(video, criteria, final=False):
            return reason
        db, job_id = self._context.db, self._context.job_id
        if await blocks.is_blocked(db, self._platform.name, video):
            return blocks.FORGOTTEN
        if self._novelty and (watch := self._wanted.watch):
            collected = await watches.was_collected(db, watch, *key, before_job=job_id)
            if reason := self._novelty.reason_to_skip(video, collected=collected):
                return reason
        is_old = (
            criteria.new_only
            and await videos.find(db, *key)
            and not (job_id and await items.taken_by_job(db, job_id, *key))
        )
        if is_old:
            return "already_held"
        return await self._foreseen_reason(video) if self._wanted.is_dry_run else None

    async def _foreseen_reason(self, video: Candidate) -> str | None:
        """What the fetch would say of a video that is held, or is a file with no page to read."""
        held = await videos.find(self._context.db, self._platform.name, video.video_id)
        known = video.completed_by(held.details) if held else video
        return reason_to_skip(known, self._wanted.criteria, final=bool(held) or video.direct)
