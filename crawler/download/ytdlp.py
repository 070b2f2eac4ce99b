"""The worker's side of its yt-dlp children, and the limit on how many run."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Protocol
from urllib.request import getproxies

from crawler.models.candidates import Candidate, Details, Download, FileFacts
from crawler.models.plans import Criteria
from crawler.models.robots import RobotsTxt
from crawler.models.speech import Offer, Subtitles
from crawler.settings import Settings
from crawler.util.processes.pool import Answers, ProcessPool

TakeTurn = Callable[[str], Awaitable[None]]
"""Returns when the given host may be contacted."""

_LISTING_TIMEOUT_S = 3600


class RobotsCache(Protocol):
    """Without one, a child reads no robots.txt."""

    async def find_robots(self, origin: str) -> RobotsTxt | None:
        """None if the caller is to read the file, and then keep it."""

    async def keep_robots(self, file: RobotsTxt) -> None: ...


class Permit:
    """The right to run one yt-dlp process at a time."""

    def __init__(self, pool: ProcessPool, settings: Settings) -> None:
        self._pool = pool
        self._timeout_s = settings.download_timeout_s

    async def identify(
        self, url: str, *, take_turn: TakeTurn, robots: RobotsCache | None = None
    ) -> tuple[str, Candidate | None]:
        """Return an unclaimed URL's platform, and its video if it is a video file."""
        order = {"url": url, "reads_robots": bool(robots)}
        answers = _on_politeness(take_turn, robots)
        found = await self._pool.call(
            "identify", order, answers=answers, timeout_s=_LISTING_TIMEOUT_S
        )
        return found["platform"], found["video"] and Candidate(**found["video"])

    async def list_videos(
        self,
        platform: str,
        target: str,
        criteria: Criteria,
        *,
        is_query: bool,
        take_turn: TakeTurn,
        wants_more: Callable[[Candidate], Awaitable[bool]],
        robots: RobotsCache | None = None,
    ) -> None:
        """Pass each result to `wants_more`, until it declines or the results run out."""
        order = {
            "platform": platform,
            "target": target,
            "is_query": is_query,
            "criteria": criteria.model_dump(mode="json"),
            "reads_robots": bool(robots),
        }
        answers = {**_on_politeness(take_turn, robots), "offer": _from_json(wants_more)}
        await self._pool.call(
            "list_videos",
            order,
            answers=answers,
            timeout_s=_LISTING_TIMEOUT_S,
            warm_further=platform == "web",
        )

    async def download(
        self,
        platform: str,
        video: Candidate,
        folder: Path,
        *,
        resolution: int,
        take_turn: TakeTurn,
        approve: Callable[[Candidate], Awaitable[None]],
        audio: bool = False,
        subtitles: bool = False,
        larger_than: int = 0,
        robots: RobotsCache | None = None,
    ) -> Download:
        """Return the verified file. `approve` sees the full details first, and may raise.

        Fails as `NOTHING_LARGER` unless the format has a shorter side above `larger_than`.
        """
        order = {
            "platform": platform,
            "video": video.model_dump(mode="json"),
            "folder": str(folder),
            "resolution": resolution,
            "audio": audio,
            "subtitles": subtitles,
            "larger_than": larger_than,
            "reads_robots": bool(robots),
        }
        answers = {**_on_politeness(take_turn, robots), "approve": _from_json(approve)}
        remedy = "If the video is long or the connection slow, raise DOWNLOAD_TIMEOUT_S."
        saved = await self._pool.call(
            "download",
            order,
            answers=answers,
            timeout_s=self._timeout_s,
            remedy=remedy,
            warm_further=platform in ("web", "feed") and not video.direct,
        )
        return Download(**saved)

    async def subtitles(
        self,
        platform: str,
        video: Candidate,
        wanted: list[str],
        offers: list[Offer] | None,
        file: Path | None,
        *,
        take_turn: TakeTurn,
        robots: RobotsCache | None = None,
    ) -> Subtitles:
        """Without `offers`, the site is asked what it has. Tracks inside `file` count too."""
        order = {
            "platform": platform,
            "video": video.model_dump(mode="json"),
            "wanted": wanted,
            "offers": None if offers is None else [offer.model_dump() for offer in offers],
            "file": file and str(file),
            "reads_robots": bool(robots),
        }
        answers = _on_politeness(take_turn, robots)
        found = await self._pool.call(
            "subtitles", order, answers=answers, timeout_s=self._timeout_s
        )
        return Subtitles(**found)

    async def verify(self, file: Path, video: Candidate) -> Download:
        """Check that a file is a whole video, and describe it as if it had been downloaded."""
        order = {"file": str(file), "listed_s": video.duration_s}
        facts = FileFacts(**await self._pool.call("verify", order, timeout_s=self._timeout_s))
        video = video.completed_by(Details(duration_s=facts.duration_s))
        return Download(file=file, video=video, facts=facts)


class YtDlp:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._permits = asyncio.Semaphore(settings.max_concurrent_ytdlp)
        environment = settings.as_environment() | _proxy_environment()
        self.pool = ProcessPool("crawler.download.tasks", environment)

    @asynccontextmanager
    async def permit(self) -> AsyncIterator[Permit]:
        async with self._permits:
            yield Permit(self.pool, self._settings)


def _proxy_environment() -> dict[str, str]:
    """With no such variable Python asks macOS for the proxies, which crashes a forked child."""
    proxies = {"no": "nowhere.invalid"} | getproxies()
    return {f"{scheme}_proxy": url for scheme, url in proxies.items()}


def _on_politeness(take_turn: TakeTurn, robots: RobotsCache | None) -> Answers:
    if robots is None:
        return {"turn": take_turn}

    async def find(origin: str) -> dict[str, Any] | None:
        file = await robots.find_robots(origin)
        return file.model_dump() if file else None

    return {
        "turn": take_turn,
        "find_robots": find,
        "keep_robots": lambda fields: robots.keep_robots(RobotsTxt(**fields)),
    }


def _from_json(answer: Callable[[Candidate], Awaitable[Any]]) -> Callable[[Any], Awaitable[Any]]:
    return lambda fields: answer(Candidate(**fields))
