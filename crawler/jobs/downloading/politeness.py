"""How hard a platform is pressed: gaps, the hourly limit, pauses and retries."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from crawler.db.crawls import robots
from crawler.db.queue import pacing
from crawler.errors import NotNowError, ThrottledError, TransientError
from crawler.jobs.running.context import Context
from crawler.jobs.running.retries import retried
from crawler.models.robots import RobotsTxt
from crawler.platforms.base import WEB_SEARCH, Platform
from crawler.util.logs.events import log
from crawler.util.urls import host_of

T = TypeVar("T")

_POLL_S = 0.1
_LONGEST_WAIT_IN_A_SLOT_S = 30


def gap_bounds_s(platform: Platform) -> tuple[float, float]:
    """The general bounds, shifted up to the platform's own gap unless delays are switched off."""
    low_s, high_s = platform.settings.crawl_delay_s
    least_s = platform.settings.on(platform.name).delay_s
    if least_s is None:
        least_s = max(low_s, platform.min_gap_s) if high_s else 0
    return least_s, least_s + high_s - low_s


def hourly_limit(platform: Platform) -> int:
    limit = platform.settings.on(platform.name).hourly_limit
    return platform.hourly_limit if limit is None else limit


async def persist(
    context: Context, platform: Platform, request: "Callable[[Visit], Awaitable[T]]"
) -> T:
    """Run `request`, again after a transient error; a refusal becomes a pause."""

    async def visit_once() -> T:
        while True:
            visit = Visit(context, platform)
            try:
                result = await request(visit)
            except ThrottledError as refusal:
                await visit.pause(refusal)
            else:
                await visit.went_well()
                return result

    def logged(error: TransientError) -> bool:
        fields = {"error_type": error.error_type, "error": str(error)}
        log.info("request.retry", job_id=context.job_id, platform=platform.name, **fields)
        return True

    tries, base_s = context.settings.download_tries, context.settings.retry_backoff_s
    return await retried(visit_once, tries=tries, base_s=base_s, when=logged)


class Visit:
    """The requests of one search or one download. Its limits are shared with every other job."""

    def __init__(self, context: Context, platform: Platform) -> None:
        self._context = context
        self._platform = platform
        self._scope: str | None = None  # what a refusal of the latest request would pause
        self._is_counted = False
        self._delays_s: dict[str, float] = {}
        self._visited: set[str] = set()

    async def find_robots(self, origin: str) -> RobotsTxt | None:
        """Implements `RobotsCache`. Of all who miss a file at once, one reads it."""
        db = self._context.db
        while not (file := await robots.find(db, origin)):
            await self._require_no_pause(host_of(origin))
            if await robots.claim(db, origin):
                return None
            await asyncio.sleep(_POLL_S)
        self._note_delay(file)
        return file

    async def keep_robots(self, file: RobotsTxt) -> None:
        self._note_delay(file)
        await robots.keep(self._context.db, file)

    async def take_turn(self, host: str) -> None:
        """Wait out the gap on `host`; raises `NotNowError` during a pause."""
        self._scope = host if self._pauses_alone(host) else pacing.WHOLE_PLATFORM
        await self._require_no_pause(self._scope)
        await self._require_turn_within(host, self._context.settings.max_wait_s)
        self._visited.add(host)
        gap_s = max(random.uniform(*gap_bounds_s(self._platform)), self._delays_s.get(host, 0))
        if gap_s and (wait_s := await pacing.book_turn(self._context.db, host, gap_s)):
            await asyncio.sleep(wait_s)
            await self._require_no_pause(self._scope)

    async def take_download_turn(self, host: str) -> None:
        """The same, and count the download against the hour once nothing else holds it back."""
        limit = 0 if self._is_counted else hourly_limit(self._platform)
        if limit:
            await self._require_no_pause(pacing.DOWNLOADS)
        if host not in self._visited:  # giving way later would repeat its earlier requests
            await self._require_turn_within(host, _LONGEST_WAIT_IN_A_SLOT_S)
        await self.take_turn(host)
        while limit and not self._is_counted:
            name = self._platform.name
            reason = (
                f"Its limit of {limit:,} downloads an hour is used up; "
                f"PER_PLATFORM__{name.upper()}__HOURLY_LIMIT changes it."
            )
            async with self._context.fenced() as tx:
                self._is_counted = await pacing.count_download(tx, name, limit, reason=reason)
            if not self._is_counted:
                await self._require_no_pause(pacing.DOWNLOADS)

    async def pause(self, refusal: ThrottledError) -> None:
        """Record a refusal, and raise `NotNowError` for as long as it lasts."""
        scope = self._scope or pacing.WHOLE_PLATFORM
        async with self._context.fenced() as tx:
            await pacing.pause(
                tx,
                self._platform.name,
                scope,
                base_s=refusal.retry_after_s or max(self._context.settings.pause_s, 1),
                reason=refusal.stored_message,
            )
        log.warning(
            "platform.paused",
            job_id=self._context.job_id,
            platform=self._platform.name,
            error=refusal.stored_message,
        )
        await self._require_no_pause(scope)

    async def went_well(self) -> None:
        if self._scope is not None:
            await pacing.forget_strikes(self._context.db, self._platform.name, self._scope)

    def _note_delay(self, file: RobotsTxt) -> None:
        host = host_of(file.origin)
        self._delays_s[host] = max(file.delay_s, self._delays_s.get(host, 0))

    async def _require_turn_within(self, host: str, most_s: float) -> None:
        """A long Crawl-delay is waited out like a pause, so that other hosts go on meanwhile."""
        delay_s = self._delays_s.get(host)
        if delay_s and (wait_s := await pacing.next_turn_in_s(self._context.db, host)) > most_s:
            raise NotNowError(
                f"The robots.txt of {host} asks for {delay_s:g} s between requests.", delay_s=wait_s
            )

    def _pauses_alone(self, host: str) -> bool:
        """A search engine's refusal says nothing about the site that it was asked about."""
        engines = (WEB_SEARCH, host_of(self._context.settings.searxng_url or ""))
        return self._platform.many_hosts or host in engines

    async def _require_no_pause(self, scope: str) -> None:
        name = self._platform.name
        if pause := await pacing.current_pause(self._context.db, name, scope):
            subject = f"{name} ({scope})" if scope else name
            raise NotNowError(
                f"{subject} is paused: {pause['reason']}", delay_s=pause["remaining_s"]
            )
