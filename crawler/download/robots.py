"""A child's reading of robots.txt. The worker keeps the copies that all children share."""

import functools
from collections.abc import Callable
from typing import Any

from protego import Protego
from yt_dlp.networking.exceptions import HTTPError, RequestError

from crawler.download.opt_out import ROBOT_NAME
from crawler.errors import DisallowedError, FramecrawlError, PermanentError, TransientError
from crawler.models.robots import RobotsTxt
from crawler.util.urls import origin_of

_LONGEST_FILE = 500 * 1024  # the least that RFC 9309 has a crawler read
_LONGEST_DELAY_S = 86_400


class Robots:
    def __init__(
        self,
        ask: Callable[[str, Any], Any],
        fetch: Callable[[str, int], bytes],
        applies_to: Callable[[str], bool],
    ) -> None:
        self._ask, self._fetch, self._applies_to = ask, fetch, applies_to
        self._files: dict[str, RobotsTxt] = {}
        self._failures: dict[str, Exception] = {}
        self.is_following = False
        """Further addresses are those that framecrawl has found, not those it was given."""

    def delay_s(self, url: str) -> float:
        return self._file(origin_of(url)).delay_s if self._applies_to(url) else 0

    def require_allowed(self, url: str) -> None:
        if not (self.is_following and self._applies_to(url)):
            return
        origin = origin_of(url)
        rules = self._file(origin).rules
        if rules is None and origin not in self._failures:  # another child failed, a while ago
            rules = self._read(origin).rules
        if rules is None:
            if isinstance(failure := self._failures[origin], PermanentError):
                raise failure
            raise TransientError(
                f"{origin}/robots.txt could not be read, so {url} may not be followed. "
                "Retry the job later, or give that address itself.",
                error_type="http_error" if isinstance(failure, HTTPError) else "network_error",
            )
        if not _parsed(rules).can_fetch(url, ROBOT_NAME):
            raise DisallowedError(url)

    def _file(self, origin: str) -> RobotsTxt:
        if origin not in self._files:
            shared = self._ask("find_robots", origin)
            self._files[origin] = RobotsTxt(**shared) if shared else self._read(origin)
        return self._files[origin]

    def _read(self, origin: str) -> RobotsTxt:
        rules: str | None
        try:
            body = self._fetch(f"{origin}/robots.txt", _LONGEST_FILE)
            rules = body.decode("utf-8-sig", "replace").replace("\0", "")
        except (RequestError, FramecrawlError) as error:
            is_absent = isinstance(error, HTTPError) and error.status < 500 and error.status != 429
            rules = "" if is_absent else None
            self._failures[origin] = error
        delay_s = (rules and _parsed(rules).crawl_delay(ROBOT_NAME)) or 0
        delay_s = min(delay_s, _LONGEST_DELAY_S) if delay_s > 0 else 0
        file = self._files[origin] = RobotsTxt(origin=origin, rules=rules, delay_s=delay_s)
        self._ask("keep_robots", file.model_dump())
        return file


_parsed = functools.cache(Protego.parse)
