"""Keyword search for sites that offer none: ask a search engine about the one site."""

import os
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from crawler.errors import PermanentError, ThrottledError, TransientError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import WEB_SEARCH, Web
from crawler.platforms.refusals import site_error
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import dig
from crawler.settings import Settings
from crawler.util.text import one_line
from crawler.util.urls import clean_url

# Named one by one, since the library's own choice starts with encyclopedias.
_ENGINES = ("duckduckgo", "brave", "yahoo", "startpage", "mojeek")
_MOST_PAGES = 10
_PERIODS = {"day": 1, "week": 7, "month": 30, "year": 365}
_TIME_IN_QUEUE = timedelta(hours=1)
_CHALLENGE = re.compile(r"(?i)captcha|not a (ro)?bot|bots use|unusual traffic|automated queries")
_NOTHING_FOUND = re.compile(
    r"(?i)no\s+(more\s+)?(results|pages found)|not find (any )?results|not many great matches"
)


class _BlockedError(Exception):
    """An engine answered, but not with a page of results."""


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
    phrase, period = f"site:{site} {query}", _period(criteria)
    if settings.searxng_url:
        links = _paged(_searxng(settings.searxng_url, phrase, period, web))
    else:
        links = _from_any_engine(phrase, period, web, settings.stall_timeout_s)
    return ordered_in_windows(_videos_among(links, video_at), criteria)


def _period(criteria: Criteria) -> str | None:
    """The shortest of the engines' date filters that covers the request."""
    if criteria.published_after is None:
        return None
    age = datetime.now(UTC) - criteria.published_after - _TIME_IN_QUEUE
    return next((name for name, days in _PERIODS.items() if age <= timedelta(days)), None)


def _videos_among(
    links: Iterator[str], video_at: Callable[[str], Candidate | None]
) -> Iterator[Candidate]:
    seen = set()
    for link in links:
        try:
            video = video_at(clean_url(link))
        except ValueError:
            continue
        if video and video.video_id not in seen:
            seen.add(video.video_id)
            yield video


def _paged(links_on: Callable[[int], list[str]]) -> Iterator[str]:
    seen: set[str] = set()
    for number in range(1, _MOST_PAGES + 1):
        links = links_on(number)
        if seen.issuperset(links):  # past the end, some engines repeat their last page
            return
        seen.update(links)
        yield from links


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


def _from_any_engine(phrase: str, period: str | None, web: Web, timeout_s: float) -> Iterator[str]:
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException

    refusals = []
    for name in filter(ENGINES["text"].__contains__, _ENGINES):
        kind = ENGINES["text"][name]
        engine = kind(
            proxy=web.proxy_for(kind.search_url),
            timeout=max(1, round(timeout_s)),
            verify=os.environ.get("SSL_CERT_FILE") or True,
        )
        try:
            yield from _paged(_engine_pages(engine, phrase, period, web))
            return
        except _BlockedError as refusal:
            refusals.append(f"{name}: {refusal}")
        except DDGSException:
            continue
    if refusals:
        raise _blocked(refusals, "Set SEARXNG_URL to a SearXNG of your own if this persists.")
    raise TransientError(
        "No search engine could be reached. Check the connection and proxy, or set SEARXNG_URL.",
        error_type="network_error",
    )


def _engine_pages(
    engine: Any, phrase: str, period: str | None, web: Web
) -> Callable[[int], list[str]]:
    """Drive one engine directly: `DDGS.text` calls every refusal "No results found."."""
    html = ""
    send = engine.http_client.request

    def send_and_check(*args: Any, **kwargs: Any) -> Any:
        nonlocal html
        response = send(*args, **kwargs)
        if response.status_code != 200:
            raise _BlockedError(f"HTTP {response.status_code}")
        if "<" not in (html := response.text):
            raise _BlockedError("not a web page")
        return response

    engine.http_client.request = send_and_check

    def links_on(number: int) -> list[str]:
        web.take_turn(WEB_SEARCH)
        hits = engine.search(phrase, timelimit=period and period[0], page=number)
        if links := [hit.href for hit in hits or () if hit.href]:
            return links
        words = " ".join(engine.extract_tree(html).xpath("//body//*[not(self::script)]/text()"))
        if _NOTHING_FOUND.search(words):
            return []
        if _CHALLENGE.search(words):
            raise _BlockedError("a bot check")
        if number == 1:
            raise _BlockedError("not a page of results")
        return []

    return links_on
