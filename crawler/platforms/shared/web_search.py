"""Keyword search for sites that offer none: ask a search engine about the one site."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain

from crawler.errors import PermanentError, ThrottledError, TransientError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Web
from crawler.platforms.refusals import site_error
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import dig
from crawler.platforms.shared.search_engines import (
    PERIODS,
    BlockedError,
    Engine,
    UnreachableError,
    engines_for,
)
from crawler.settings import Settings
from crawler.util.text import one_line
from crawler.util.urls import clean_url

# For all engines together, so that the videos are sorted before the look-ahead is spent.
_MOST_PAGES = 10
_PAGES_TO_SHOW_A_VIDEO = 2
_TIME_IN_QUEUE = timedelta(hours=1)


def search_route(settings: Settings) -> str:
    return "searxng" if settings.searxng_url else "web_search"


def search_site(
    site: str,
    query: str,
    criteria: Criteria,
    web: Web,
    *,
    settings: Settings,
    video_at: Callable[[str], Candidate | None],
) -> Iterator[Candidate]:
    """Yield each hit that `video_at` knows. An engine's titles are not the videos' own."""

    def video_behind(link: str) -> Candidate | None:
        try:
            return video_at(clean_url(link))
        except ValueError:
            return None

    links: Iterator[str]
    phrase, period = f"site:{site} {query}", _period(criteria)
    if settings.searxng_url:
        pages = _pages(_searxng(settings.searxng_url, phrase, period, web), _MOST_PAGES)
        links = chain.from_iterable(pages)
    else:
        engines = engines_for(phrase, period, web, settings.stall_timeout_s)
        links = _from_any_engine(engines, video_behind)
    return ordered_in_windows(_once_each(map(video_behind, links)), criteria)


def _period(criteria: Criteria) -> str | None:
    """The shortest of the engines' date filters that covers the request."""
    if criteria.published_after is None:
        return None
    age = datetime.now(UTC) - criteria.published_after - _TIME_IN_QUEUE
    return next((name for name, days in PERIODS.items() if age <= timedelta(days)), None)


def _once_each(videos: Iterable[Candidate | None]) -> Iterator[Candidate]:
    seen = set()
    for video in videos:
        if video and video.video_id not in seen:
            seen.add(video.video_id)
            yield video


def _pages(links_on: Callable[[int], list[str]], most: int) -> Iterator[list[str]]:
    seen: set[str] = set()
    for number in range(1, most + 1):
        links = links_on(number)
        if seen.issuperset(links):  # past the end, some engines repeat their last page
            return
        seen.update(links)
        yield links


def _blocked(reasons: list[str], remedy: str) -> ThrottledError:
    told = one_line("; ".join(reasons), 400)
    return ThrottledError(f"The web search was blocked ({told}). {remedy}")


def _searxng(base: str, phrase: str, period: str | None, web: Web) -> Callable[[int], list[str]]:
    def links_on(number: int) -> list[str]:
        parameters = {"q": phrase, "format": "json", "pageno": number, "time_range": period}
        page = web.get(f"{base.rstrip('/')}/search", parameters, tolerate=(403,))
        if page.status == 403:
            raise PermanentError(
                "The SearXNG at SEARXNG_URL has its JSON format switched off (HTTP 403). "
                "Add json to search.formats in its settings.yml.",
                error_type="search_unsupported",
            )
        reply = page.json()
        if not isinstance(results := reply.get("results"), list):
            raise site_error(f"SearXNG sent no list of results: {reply.get('error')}")
        silent = reply.get("unresponsive_engines")
        # An engine or two is always down, so after page one an empty page is just the end.
        if silent and not results and number == 1:
            reasons = [f"{dig(engine, 0)}: {dig(engine, 1)}" for engine in silent]
            raise _blocked(reasons, "Enable more engines in the SearXNG at SEARXNG_URL.")
        return [str(dig(result, "url")) for result in results]

    return links_on


def _from_any_engine(engines: Iterable[Engine], is_video: Callable[[str], object]) -> Iterator[str]:
    """Read the first engine that has videos to its end; the next takes over after a refusal."""
    refusals, has_answer, pages_left = [], False, _MOST_PAGES
    for engine in engines:
        has_videos = False
        try:
            for number, links in enumerate(_pages(engine.links_on, pages_left), 1):
                yield from links
                has_videos = has_videos or any(map(is_video, links))
                if number == _PAGES_TO_SHOW_A_VIDEO and not has_videos:
                    break
            has_answer = True
            if has_videos:
                return
        except BlockedError as refusal:
            refusals.append(f"{engine.name}: {refusal}")
        except UnreachableError:
            pass
        # After videos, a refusal has cut the results short, whatever was said before.
        has_answer = has_answer and not has_videos
        if (pages_left := pages_left - engine.pages_asked_for) == 0:
            break
    if has_answer:
        return
    if refusals:
        raise _blocked(refusals, "Set SEARXNG_URL to a SearXNG of your own if this persists.")
    raise TransientError(
        "No search engine could be reached. Check the connection and proxy, or set SEARXNG_URL.",
        error_type="network_error",
    )
