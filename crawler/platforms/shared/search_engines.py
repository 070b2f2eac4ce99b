"""The engines of `ddgs`, driven one by one: `DDGS.text` calls every refusal "No results found"."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from crawler.platforms.base import WEB_SEARCH, Web

PERIODS = {"day": 1, "week": 7, "month": 30, "year": 365}
"""The engines' date filters, and the days that each covers."""

_CHALLENGE = re.compile(r"(?i)captcha|not a (ro)?bot|bots use|unusual traffic|automated queries")
_NOTHING_FOUND = re.compile(
    r"(?i)no\s+(more\s+)?(results|pages found)|not find (any )?results|not many great matches"
)


class BlockedError(Exception):
    """An engine answered, but not with a page of results."""


class UnreachableError(Exception):
    """An engine did not answer."""


class Engine:
    """One search on one engine. Its pages have to be asked for in order."""

    def __init__(
        self, kind: Any, phrase: str, period: str | None, web: Web, timeout_s: float
    ) -> None:
        self.name: str = kind.name
        self.pages_asked_for = 0
        self._phrase, self._period, self._web, self._html = phrase, period, web, ""
        self._engine = engine = kind(
            proxy=web.proxy_for(kind.search_url),
            timeout=max(1, round(timeout_s)),
            verify=os.environ.get("SSL_CERT_FILE") or True,
        )
        self._send, engine.http_client.request = engine.http_client.request, self._send_and_check
        build = engine.build_payload
        engine.build_payload = lambda **options: self._corrected(build(**options))

    def links_on(self, number: int) -> list[str]:
        from ddgs.exceptions import DDGSException

        self._web.take_turn(WEB_SEARCH)
        self.pages_asked_for += 1
        try:
            limit = self._period and self._period[0]
            hits = self._engine.search(self._phrase, timelimit=limit, page=number)
        except DDGSException as cause:
            raise UnreachableError from cause
        if links := [hit.href for hit in hits or () if hit.href]:
            return links
        words = " ".join(self._select("//body//*[not(self::script)]/text()"))
        if _NOTHING_FOUND.search(words):
            return []
        if _CHALLENGE.search(words):
            raise BlockedError("a bot check")
        if number == 1:
            raise BlockedError("not a page of results")
        return []

    def _corrected(self, fields: dict[str, str]) -> dict[str, str]:
        """What to send, given what `ddgs` would."""
        return fields

    def _select(self, xpath: str) -> Any:
        """From the latest page."""
        return self._engine.extract_tree(self._html).xpath(xpath) if self._html else []

    def _send_and_check(self, *args: Any, **kwargs: Any) -> Any:
        response = self._send(*args, **kwargs)
        if response.status_code != 200:
            raise BlockedError(f"HTTP {response.status_code}")
        if "<" not in response.text:
            raise BlockedError("not a web page")
        self._html = response.text
        return response


class _DuckDuckGo(Engine):
    """It blocks an address that asks for a further page without the last one's Next form."""

    def links_on(self, number: int) -> list[str]:
        if number > 1 and not self._next_form():
            return []
        return [_unwrapped(link) for link in super().links_on(number)]

    def _corrected(self, fields: dict[str, str]) -> dict[str, str]:
        if not (form := self._next_form()):
            return fields
        return ({"df": fields["df"]} if "df" in fields else {}) | form

    def _next_form(self) -> dict[str, str]:
        inputs = self._select("(//form[.//input[@value='Next']])[last()]//input[@name]")
        return {each.get("name"): each.get("value", "") for each in inputs}


def _unwrapped(link: str) -> str:
    if not re.match(r"(https:)?//duckduckgo\.com/l/", link):
        return link
    return dict(parse_qsl(urlsplit(link).query)).get("uddg", link)


class _Startpage(Engine):
    def _corrected(self, fields: dict[str, str]) -> dict[str, str]:
        # It answers this field with a captcha.
        return {name: value for name, value in fields.items() if name != "abp"}


class _Mojeek(Engine):
    def _corrected(self, fields: dict[str, str]) -> dict[str, str]:
        if self._period is None:
            return fields
        # `ddgs` leaves its date filter out. The extra day covers any time zone.
        since = datetime.now(UTC) - timedelta(PERIODS[self._period] + 1)
        return fields | {"since": f"{since:%Y%m%d}"}


# Named one by one, since the library's own choice starts with encyclopedias.
_ENGINES = {
    "duckduckgo": _DuckDuckGo,
    "brave": Engine,
    "yahoo": Engine,
    "startpage": _Startpage,
    "mojeek": _Mojeek,
}


def engines_for(phrase: str, period: str | None, web: Web, timeout_s: float) -> Iterator[Engine]:
    from ddgs.engines import ENGINES

    for name, driver in _ENGINES.items():
        if kind := ENGINES["text"].get(name):
            yield driver(kind, phrase, period, web, timeout_s)
