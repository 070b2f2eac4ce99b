"""One child's access to the network. Everything goes through yt-dlp's HTTP stack."""

import logging
import os
import warnings
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from json import dumps
from typing import Any
from urllib.parse import urlencode

from yt_dlp.networking import Request
from yt_dlp.networking.exceptions import HTTPError
from yt_dlp.utils import PlaylistEntries, YoutubeDLError
from yt_dlp.utils.networking import select_proxy

from crawler.download.classify import bot_check, classify_after, is_bot_check, parse_retry_after
from crawler.download.cookies import private_copy
from crawler.download.guard import AddressGuard
from crawler.download.hindrances import explained_by, hindrance_in
from crawler.download.network import GuardedYoutubeDL, certificate_options, read_up_to
from crawler.errors import FramecrawlError, PermanentError, TransientError
from crawler.platforms.base import Info, Page
from crawler.platforms.refusals import unavailable
from crawler.platforms.ytdlp_private import GENERIC, GenericIE, extractor_for, extractors
from crawler.settings import Settings

_MOST_HOPS = 8


class WebSession:
    """Implements `Web`."""

    def __init__(
        self, settings: Settings, platform: str, take_turn: Callable[[str], None], **options: Any
    ) -> None:
        warnings.simplefilter("ignore")
        guard = AddressGuard(settings.allow_private_hosts)
        options = _options(settings, platform) | options
        self.ydl = GuardedYoutubeDL(options, guard, take_turn, settings.crawl_contact)
        self._take_turn = take_turn
        self._has_extractors = False

    def get(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
    ) -> Page:
        return self._read(_request(url, params, headers), None, tolerate)

    def post(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        json: Any = None,
        form: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
    ) -> Page:
        request = _request(url, params, headers)
        request.data = (_encoded(form) if json is None else dumps(json)).encode()
        if json is not None:
            request.headers["Content-Type"] = "application/json"
        return self._read(request, None, tolerate)

    def head_of(self, url: str, size: int) -> Page:
        return self._read(_request(url), size)

    def destination_of(self, short_link: str) -> str:
        """Where a link leads. What the page at the end says is for its extractor to find out."""
        page = self._read(_request(short_link), 0, tolerate=(401, 403, 404, 410, 412))
        if page.url == short_link:
            raise unavailable(f"The short link {short_link} leads nowhere (HTTP {page.status})")
        return page.url

    def cookie(self, url: str, name: str) -> str | None:
        cookies = self.ydl.cookiejar.get_cookies_for_url(url)
        return next((cookie.value for cookie in cookies if cookie.name == name), None)

    def take_turn(self, host: str) -> None:
        self._take_turn(host)

    def proxy_for(self, url: str) -> str | None:
        proxy: str | None = select_proxy(url, self.ydl.proxies)
        return proxy

    @contextmanager
    def classified(self) -> Iterator[None]:
        try:
            yield
        except YoutubeDLError as cause:
            error = classify_after(self.ydl.last_failure, cause)
            # Some formats are withheld as a matter of course, which counts once none is left.
            hindrance = hindrance_in([*self.ydl.warnings, *self.ydl.remarks, str(cause)])
            raise explained_by(hindrance, error) from None

    @contextmanager
    def _extracting(self) -> Iterator[None]:
        """An extractor that meets a page it does not expect may fail with any exception."""
        try:
            with self.classified():
                yield
        except (FramecrawlError, OSError):
            raise
        except Exception as cause:
            raise classify_after(self.ydl.last_failure, _unreadable(cause)) from None

    def begin_following(self) -> None:
        """From here on, addresses are those that framecrawl has found by itself."""
        if self.ydl.robots:
            self.ydl.robots.is_following = True

    def require_allowed(self, url: str) -> None:
        if self.ydl.robots:
            self.ydl.robots.require_allowed(url)

    def _read(self, request: Request, size: int | None, tolerate: Container[int] = ()) -> Page:
        with self.classified(), self._open(request, tolerate) as response:
            body = response.read() if size is None else read_up_to(response.read, size)
            if size != 0 and is_bot_check(response.status, response.headers, body):
                raise bot_check(response.status)
            content_type = response.headers.get("Content-Type", "")
            wait_s = parse_retry_after(response.headers.get("Retry-After"))
            return Page(response.url, content_type, body, response.status, wait_s)

    def _open(self, request: Request, tolerate: Container[int]) -> Any:
        if "User-Agent" not in request.headers:
            request.headers["User-Agent"] = self.ydl.own_agent
        try:
            return self.ydl.urlopen(request)
        except HTTPError as error:
            if error.status not in tolerate:
                raise
            return error.response

    def extract(self, url: str, extractor: Any = None) -> Info:
        with self._extracting():
            if extractor is not None:
                self.ydl.pose_as_browser(extractor.ie_key() != GENERIC)
                extractor.set_downloader(self.ydl)
                info: Info = extractor.extract(url)
                self.ydl.add_default_extra_info(info, extractor, url)
                return info
            return self.followed({"_type": "url", "url": url})

    def followed(self, info: Info) -> Info:
        """Follow references from one extractor to the next, until a video or a playlist."""
        for _ in range(_MOST_HOPS):
            if info.get("_type") not in ("url", "url_transparent"):
                return info
            if not self._has_extractors:
                for kind in extractors().values():
                    self.ydl.add_info_extractor(kind)
                self.ydl.add_info_extractor(GenericIE(self.begin_following))
                self._has_extractors = True
            self.require_allowed(info["url"])
            key = info.get("ie_key") or extractor_for(info["url"])
            self.ydl.pose_as_browser(key != GENERIC)
            with self._extracting():
                target = self.ydl.extract_info(info["url"], False, ie_key=key, process=False)
            outer = info if info["_type"] == "url_transparent" else {}
            own = ("_type", "url", "ie_key", "id", "extractor", "extractor_key")
            info = (target or {}) | {k: v for k, v in outer.items() if v and k not in own}
        raise PermanentError("The page refers on in a circle.", error_type="unsupported_url")

    def entries(self, playlist: Info) -> Iterator[Info]:
        if playlist.get("entries") is None:
            return
        with self._extracting():
            for _, entry in PlaylistEntries(self.ydl, playlist).get_requested_items():
                if entry and entry.get("entries") is not None:
                    yield from self.entries(entry)
                elif entry:
                    yield {"extractor_key": playlist.get("extractor_key"), **entry}


def _unreadable(cause: Exception) -> FramecrawlError:
    if "play-av tag not found" in str(cause):
        return PermanentError(
            "The Internet Archive shows no player for this item. If its page plays in a browser, "
            "the site has changed: run `framecrawl update`, then retry the job.",
            error_type="no_player",
        )
    return TransientError(
        f"yt-dlp could not read the site's reply ({type(cause).__name__}: {cause}). "
        "If this persists, the site has changed: run `framecrawl update`.",
        error_type="site_error",
    )


def _encoded(fields: Mapping[str, Any] | None) -> str:
    given = {name: value for name, value in (fields or {}).items() if value is not None}
    return urlencode(given, doseq=True)


def _request(
    url: str, params: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None
) -> Request:
    address = f"{url}?{query}" if (query := _encoded(params)) else url
    return Request(address, headers={"Accept": "*/*", **(headers or {})})


def _options(settings: Settings, platform: str) -> dict[str, Any]:
    own = settings.on(platform)
    return {
        "cookiefile": own.cookies_file and private_copy(own.cookies_file),
        "logger": logging.Logger("yt-dlp", logging.CRITICAL),  # it raises what matters
        "quiet": True,
        "noprogress": True,
        "color": "no_color",
        "cachedir": str(settings.data_dir / "cache" / "yt-dlp"),
        "proxy": own.proxy,
        "socket_timeout": settings.stall_timeout_s,
        **certificate_options(),
        "noplaylist": True,
        "lazy_playlist": True,
        # Retries are the pipeline's, which paces them and frees the slot in between.
        "extractor_retries": 0,
        "extractor_args": {"youtubetab": {"approximate_date": [""]}},
        # One format needs no ffmpeg, whose connections the guard would not see.
        "ffmpeg_location": os.devnull + "/none",
        "fixup": "never",
    }
