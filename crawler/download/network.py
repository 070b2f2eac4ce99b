"""yt-dlp with its HTTP stack paced and guarded."""

import contextlib
import functools
import io
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking import Request, Response
from yt_dlp.networking.exceptions import HTTPError, RequestError

from crawler.download.classify import PEEK_BYTES, bot_check, is_bot_check
from crawler.download.guard import AddressGuard, start_tunnel
from crawler.download.manifest_tokens import REFUSALS, ManifestTokens
from crawler.download.opt_out import ROBOT_NAME, header_opts_out, page_opts_out
from crawler.download.resuming import Read, resuming
from crawler.download.robots import Robots
from crawler.errors import FramecrawlError, PermanentError
from crawler.platforms.ytdlp_private import always_proxied
from crawler.util.urls import host_of

_PRODUCT = f"{ROBOT_NAME}/{version('framecrawl')}"
_LARGEST_PAGE = 64 * 2**20
_PROXY_PORTS = {"http": 80, "https": 443}
_tunnel = functools.cache(start_tunnel)

SLOWEST_BYTES_PER_S = 1000
# Longer than a stall, so that silence is still reported as silence, and gets its retries.
_STALLS_PER_WINDOW = 1.5


class GuardedYoutubeDL(YoutubeDL):  # type: ignore[misc]
    """It guards its whole process, so a child makes exactly one."""

    def __init__(
        self,
        options: dict[str, Any],
        guard: AddressGuard,
        take_turn: Callable[[str], None],
        contact: str | None,
    ) -> None:
        self.warnings: list[str] = []
        self.remarks: list[str] = []
        """What yt-dlp says only when it is verbose."""
        super().__init__(options, auto_init=False)
        self.after_request: Callable[[Any], None] | None = None
        self.after_page: Callable[[set[str], bytes], object] | None = None
        """Gets the addresses of each page, before and after redirects, and its content."""
        self.pace = Pace(options["socket_timeout"])
        self.last_failure: Exception | None = None
        self.own_agent = f"{_PRODUCT} ({'; '.join(filter(None, ('video crawler', contact)))})"
        self.robots: Robots | None = None
        self.ai_opt_out = False
        """Whether any reply so far has said so."""
        self.served: set[str] | None = None
        """In a download, the hosts that have had the one turn that covers all of it."""
        self.is_receiving = False
        """The video has begun to arrive, so that further requests are for its segments."""
        self._contact = contact
        self._tokens = ManifestTokens()
        self._throttled: dict[str, HTTPError] = {}
        self._browser_agent = self.params["http_headers"]["User-Agent"]
        self.pose_as_browser(False)
        self._guard = guard
        self._take_turn = take_turn
        proxies = [
            urlsplit(url if "://" in url else f"http://{url}")
            for name, url in self.proxies.items()
            if name != "no"
        ]
        guard.install(
            (proxy.hostname or "", proxy.port or _PROXY_PORTS.get(proxy.scheme, 1080))
            for proxy in proxies
        )

    def build_request_director(self, handlers: Iterable[type], preferences: Any = None) -> Any:
        guarded = [always_proxied(kind, _tunnel) for kind in handlers]
        return super().build_request_director(guarded, preferences)

    def report_warning(self, message: object, *_args: Any, **_options: Any) -> None:
        self.warnings.append(str(message))

    def write_debug(self, message: object, *_args: Any, **_options: Any) -> None:
        self.remarks.append(str(message))

    def pose_as_browser(self, wanted: bool) -> None:
        """Only site extractors do, since they are written for what a browser is sent."""
        self._is_posing = wanted
        self.params["http_headers"]["User-Agent"] = (
            self._browser_agent if wanted else self.own_agent
        )

    def urlopen(self, request: Any) -> Any:
        request = Request(request) if isinstance(request, str) else request.copy()
        if "User-Agent" not in request.headers:
            request.headers["User-Agent"] = self.params["http_headers"]["User-Agent"]
        elif self._contact and request.headers["User-Agent"].startswith("yt-dlp/"):
            request.headers["User-Agent"] = self.own_agent  # as to Wikimedia, which wants a contact
        listed_url, request.url = request.url, self._tokens.completed(request.url)
        try:
            response = self._send(request)
        except HTTPError as error:
            is_refusal = error.status in REFUSALS and not getattr(error, "is_bot_check", False)
            if not (is_refusal and self._tokens.after_refusal(listed_url)):
                raise
            self.last_failure, request.url = None, self._tokens.completed(listed_url)
            response = self._send(request)
        self.ai_opt_out |= header_opts_out(response)
        if self.after_request:
            self.after_request(response)
        read = resuming(request, response, self._send, self._reader)
        return self._bounded(response, listed_url, read)

    def read_out_of_turn(self, url: str, size: int) -> bytes:
        """For robots.txt, which says how turns are to be taken."""
        try:
            with self.pace.waiting_for(host_of(url)):
                response = super().urlopen(Request(url, headers={"User-Agent": self.own_agent}))
            with response:
                return read_up_to(self._reader(response), size)
        except RequestError:
            self._guard.raise_refusal()
            raise
        finally:
            self.pace.restart()

    def _send(self, request: Request) -> Any:
        if refusal := self._throttled.get(request.url):
            raise refusal  # a segment is retried at once, whatever the site has asked for
        host = host_of(request.url)
        self._guard.check_spelling(host)
        self._require_allowed(request.url)
        self._wait_for_turn(request.url)
        try:
            with self.pace.waiting_for(host):
                response = super().urlopen(request)
        except RequestError as error:
            self._guard.raise_refusal()
            self.last_failure = error
            if isinstance(error, HTTPError):
                self._examine(error, request.url)
            raise
        if response.url != request.url:
            self._require_allowed(response.url)
        return response

    def _require_allowed(self, url: str) -> None:
        """A site's extractor follows no links: it knows where the video that it was given is."""
        if self.robots and not self._is_posing:
            self.robots.require_allowed(url)

    def _wait_for_turn(self, url: str) -> None:
        host, delay_s = host_of(url), self.robots and self.robots.delay_s(url)
        if self.served is None or host not in self.served or (delay_s and not self.is_receiving):
            self._take_turn(host)
        if self.served is not None:
            self.served.add(host)

    def _examine(self, error: HTTPError, url: str) -> None:
        """Mark a bot check, and leave the reply readable: extractors look for reasons in it."""
        reply, body = self._bounded(error.response, url, self._reader(error.response)), b""
        if error.status == 429:
            self._throttled[url] = error
        if error.status not in (403, 503):
            return
        with contextlib.suppress(RequestError), reply:
            body = read_up_to(reply.read, 16 * PEEK_BYTES)
        error.is_bot_check = is_bot_check(error.status, reply.headers, body)
        error.response = Response(
            io.BytesIO(body), reply.url, reply.headers, reply.status, reply.reason, reply.extensions
        )

    def _reader(self, response: Any) -> Read:
        raw_read, host = response.read, host_of(response.url)

        def read(size: int) -> Any:
            with self.pace.waiting_for(host):
                piece = raw_read(min(size, self.pace.least_bytes))
            self.pace.count(len(piece))
            return piece

        return read

    def _bounded(self, response: Any, url: str, read: Read) -> Any:
        """Pages and playlists are read whole, so an endless one would fill the memory."""
        host, head = host_of(response.url), b""

        def bounded_read(amt: int | None = None) -> Any:
            nonlocal head
            if amt is not None and amt >= 0:
                chunk = read_up_to(read, amt)
                head = head or chunk[:PEEK_BYTES]
                return chunk
            body = read_up_to(read, _LARGEST_PAGE + 1)
            self.pace.restart()  # a small page may be slow to come, and still be of use
            if len(body) > _LARGEST_PAGE:
                raise PermanentError(
                    f"{host} sent a page of over {_LARGEST_PAGE >> 20} MB; check the address.",
                    error_type="too_large",
                )
            if is_bot_check(response.status, response.headers, head + body[:PEEK_BYTES]):
                self.last_failure = bot_check(response.status)
            self._tokens.note({url, response.url}, head + body[:PEEK_BYTES])
            self.ai_opt_out |= page_opts_out(head + body[: 4 * PEEK_BYTES])
            if self.after_page:
                self.after_page({url, response.url}, head + body)
            return body

        response.read = bounded_read
        return response


def certificate_options() -> dict[str, Any]:
    """yt-dlp's own bundle would hide the authority that a company's network needs."""
    return {"compat_opts": {"no-certifi"} if os.environ.get("SSL_CERT_FILE") else set()}


def read_up_to(read: Callable[[int], bytes], size: int) -> bytes:
    body = bytearray()
    while len(body) < size and (chunk := read(min(size - len(body), 2**20))):
        body += chunk
    return bytes(body)


class Pace:
    """Gives up on a server that sends just enough never to count as silent.

    Counts only the time spent waiting for servers, and so no turn, pause or parsing.
    """

    def __init__(self, stall_timeout_s: float) -> None:
        self._window_s = _STALLS_PER_WINDOW * stall_timeout_s
        self.least_bytes = max(round(SLOWEST_BYTES_PER_S * self._window_s), 1)
        """What has to arrive within each window."""
        self._waiting: tuple[str, float] | None = None
        self.restart()

    def restart(self) -> None:
        self._waited_s, self._received = 0.0, 0

    @contextmanager
    def waiting_for(self, host: str) -> Iterator[None]:
        started = time.monotonic()
        self._waiting = host, started
        try:
            yield
        except BaseException:
            self.restart()
            raise
        else:
            self._waited_s += time.monotonic() - started
        finally:
            self._waiting = None

    def count(self, size: int) -> None:
        self._received += size
        if self._received >= self.least_bytes:
            self.restart()

    def watch(self, give_up: Callable[[FramecrawlError], None]) -> None:
        """From a thread, since a read returns only once all its bytes have come."""

        def look() -> None:
            while True:
                time.sleep(self._window_s / 20)
                waited_s, waiting = self._waited_s, self._waiting
                if waiting and waited_s + time.monotonic() - waiting[1] > self._window_s:
                    return give_up(self._too_slow(waiting[0]))

        threading.Thread(target=look, daemon=True).start()

    def _too_slow(self, host: str) -> PermanentError:
        return PermanentError(
            f"{host} sent less than {SLOWEST_BYTES_PER_S / 1000:g} kB a second for "
            f"{self._window_s:g} s; retry the job when the site or the connection is faster.",
            error_type="timeout",
        )
