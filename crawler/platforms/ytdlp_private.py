"""Everything that leans on yt-dlp's private parts, which any upgrade may move.

tests/platforms/test_ytdlp_private.py names the one that did. This imports yt-dlp, so only a
child imports it at the top.
"""

import functools
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urljoin

from yt_dlp import YoutubeDL
from yt_dlp.extractor import gen_extractor_classes, generic
from yt_dlp.extractor.peertube import PeerTubeIE
from yt_dlp.extractor.youtube import YoutubeSearchURLIE, YoutubeTabIE
from yt_dlp.globals import all_plugins_loaded
from yt_dlp.networking import common
from yt_dlp.networking._curlcffi import CurlCFFIRH
from yt_dlp.utils import ExtractorError, parse_count, traverse_obj
from yt_dlp.utils._jsruntime import DenoJsRuntime
from yt_dlp.utils.networking import select_proxy

from crawler.errors import DisallowedError
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared import players
from crawler.platforms.shared.parsing import dig

GENERIC = "Generic"

_RESULTS = ("contents", "twoColumnSearchResultsRenderer", "primaryContents", "sectionListRenderer")
_BOT_CHECK = re.compile(r"(?i)unusual traffic|g-recaptcha|not a bot")
_CONSENT = re.compile(r"(?i)consent\.(youtube|google)\.com|before you continue")
_TILE_TEXTS = (
    *("metadata", "lockupMetadataViewModel", "metadata", "contentMetadataViewModel"),
    *("metadataRows", ..., "metadataParts", ..., "text", "content", {str}),
)
_AGE = re.compile(r"(?i)(streamed |premiered )?\d+ ?[a-z]+ ago")
_VIEWS = re.compile(r"(?i)([\d.,]+[kmb]?|no) views?")


@functools.cache
def extractors() -> dict[str, Any]:
    """The classes by key, in order. yt-dlp would work this out anew for every download."""
    return {kind.ie_key(): kind for kind in gen_extractor_classes() if kind._ENABLED}


def extractor_for(url: str) -> str:
    return next((key for key, kind in extractors().items() if kind.suitable(url)), GENERIC)


def site_extractor_knows(url: str) -> bool:
    """Whether yt-dlp has an extractor for the URL, other than its generic one."""
    return extractor_for(url) != GENERIC


def url_groups(extractor: Any, url: str) -> dict[str, str | None]:
    """What the extractor's pattern captures by name."""
    return dict(extractor._match_valid_url(url).groupdict())


def deno_info() -> Any:
    """Its `version`, and whether that is `supported`; None if Deno does not run."""
    return DenoJsRuntime().info


def keep_plugins_out() -> None:
    all_plugins_loaded.value = True


def load_certificates(options: dict[str, Any]) -> None:
    """Read the authorities once, for every later `YoutubeDL` with these options."""
    common.make_ssl_context = functools.cache(common.make_ssl_context)
    YoutubeDL(options, auto_init=False)._request_director.handlers["Urllib"]._make_sslcontext()


def always_proxied(handler: type, default_proxy: Callable[[], str]) -> type:
    """Keep the handler that imitates browsers from connecting to a site by itself."""
    if handler is not CurlCFFIRH:
        return handler

    class TunnelledCurlRH(CurlCFFIRH):  # type: ignore[misc]
        def _get_proxies(self, request: Any) -> dict[str, str]:
            users_proxy = select_proxy(request.url, super()._get_proxies(request))
            return {"all": users_proxy or default_proxy(), "no": ""}

    return TunnelledCurlRH


def peertube_extractor(origin: str) -> Any:
    """yt-dlp assumes https on the default port; the video's own address knows better."""
    extractor = PeerTubeIE()
    extractor._API_BASE = origin.replace("%", "%%") + "%.0s/api/v1/videos/%s/%s"

    def captions(host: str, video_id: str) -> dict[str, list[dict[str, Any]]]:
        """yt-dlp also loses captions that are kept elsewhere, and which of them are automatic."""
        listed = extractor._call_api(host, video_id, "captions", fatal=False)
        return {
            f"{'ai-' * bool(track.get('automaticallyGenerated'))}{dig(track, 'language', 'id')}": [
                {"url": urljoin(origin, track.get("captionPath") or track.get("fileUrl") or "")}
            ]
            for track in traverse_obj(listed, ("data", ..., {dict}))
        }

    extractor._get_subtitles = captions
    return extractor


class _Wary:
    """Makes YouTube's listings report what yt-dlp would take for their end, or passes over."""

    def _download_webpage_handle(self, *args: Any, **options: Any) -> Any:
        fetched = super()._download_webpage_handle(*args, **options)  # type: ignore[misc]
        text = fetched[0] if fetched else ""
        # In a real listing, these words could be a video's title.
        if text.lstrip().startswith("<") and "ytInitialData" not in text:
            if _BOT_CHECK.search(text):
                raise throttled("YouTube answered with a check for bots")
            # After a consent page, yt-dlp still has the site's API to ask.
            if _CONSENT.search(text) and options.get("data"):
                raise needs_credentials(
                    "YouTube answered with its consent page",
                    "Set PER_PLATFORM__YOUTUBE__COOKIES_FILE to cookies that have accepted it.",
                )
        return fetched

    def _error_or_warning(self, error: Any, *args: Any, fatal: bool = True, **options: Any) -> Any:
        # yt-dlp would answer a 429 by asking again at another address.
        fatal = fatal or getattr(getattr(error, "cause", None), "status", None) == 429
        return super()._error_or_warning(error, *args, fatal=fatal, **options)  # type: ignore[misc]

    def _call_api(self, *args: Any, **options: Any) -> Any:
        reply = super()._call_api(*args, **options)  # type: ignore[misc]
        if said := dig(reply, "error", "message") or dig(reply, "playabilityStatus", "reason"):
            raise ExtractorError(f"YouTube said: {said}", expected=True)
        return reply

    def _extract_response(self, *args: Any, **options: Any) -> Any:
        reply = super()._extract_response(*args, **options)  # type: ignore[misc]
        if reply is None and options.get("fatal", True):
            raise site_error("YouTube sent a reply with no listing in it")
        for action in traverse_obj(reply, ("onResponseReceivedActions", ..., {dict})):
            if page := action.get("reloadContinuationItemsCommand"):
                action.setdefault("appendContinuationItemsAction", page)
        return reply

    def _extract_lockup_view_model(self, view_model: Any) -> Any:
        """yt-dlp reads age and views only beside a label that a channel's tabs leave out."""
        entry = super()._extract_lockup_view_model(view_model)  # type: ignore[misc]
        for text in traverse_obj(view_model, _TILE_TEXTS) if entry else ():
            if _AGE.fullmatch(text):
                entry["timestamp"] = self._parse_time_text(text)  # type: ignore[attr-defined]
            elif _VIEWS.fullmatch(text):
                entry["view_count"] = parse_count(text) or 0
        return entry


class TabIE(_Wary, YoutubeTabIE):  # type: ignore[misc]
    """Channels, playlists and hashtags."""

    def _call_api(self, *args: Any, **options: Any) -> Any:
        try:
            return super()._call_api(*args, **options)
        except ExtractorError as error:
            # A malformed id is a bad request, where a well-formed one gets an alert.
            if getattr(error.cause, "status", None) == 400 and "browseId" in options["query"]:
                raise unavailable("YouTube knows no such channel or playlist (HTTP 400)") from None
            raise


class ResultsIE(_Wary, YoutubeSearchURLIE):  # type: ignore[misc]
    """Searches. One instance reads the site's configuration once for all of its searches."""

    _configuration = None

    def _download_ytcfg(self, *args: Any) -> Any:
        if self._configuration is None:
            self._configuration = super()._download_ytcfg(*args)
        return self._configuration

    def _extract_response(self, *args: Any, **options: Any) -> Any:
        reply = super()._extract_response(*args, **options)
        if "continuation" not in options["query"]:
            self._require_results(reply)
        return reply

    def _require_results(self, reply: Any) -> None:
        """A first page with no video has to say that there are none."""
        sections = dig(reply, *_RESULTS)
        if not sections:
            raise site_error("YouTube sent a reply with no results page in it")
        if any(self._extract_entries(sections, [None])):
            return
        tiles = traverse_obj(sections, ("contents", ..., "itemSectionRenderer", "contents", ...))
        notice = self._get_text(
            tiles, (..., "backgroundPromoRenderer", "title"), (..., "messageRenderer", "text")
        )
        if notice and not re.match(r"(?i)no (more )?results", notice):
            raise ExtractorError(f"YouTube said: {notice}", expected=True)
        counts_none = str(reply.get("estimatedResults")) == "0"
        if not (notice or self._extract_continuation(sections) or counts_none):
            raise site_error("YouTube's results page shows no video, and does not say why")


class GenericIE(generic.GenericIE):  # type: ignore[misc]
    """Any page. yt-dlp's own ignores `<base href>`, and stops at the first kind of player."""

    def __init__(self, before_following: Callable[[], None]) -> None:
        super().__init__()
        self.before_following = before_following

    def _extract_embeds(self, url: str, webpage: str, **options: Any) -> Any:
        self.before_following()
        webpage = players.with_base_applied(webpage, url)
        found = self.embeds_in(url, webpage, options)
        scripts = players.scripted_players(webpage)
        # Unless an extractor for embeds has answered, yt-dlp has read the first script.
        if len(scripts) > 1 or any("extractor_key" in each for each in found):
            seen = set().union(*map(players.sources_of, players.videos_among(found)))
            for script in scripts:
                for video in players.videos_among(self.embeds_in(url, script, options)):
                    if (sources := players.sources_of(video)) and not sources & seen:
                        seen |= sources
                        found.append(video)
        if len(found) > 1:
            page = options.get("info_dict", {})
            for number, video in enumerate(found, 1):
                if "_type" not in video:
                    video.setdefault("id", f"{page.get('id')}-{number}")
                    video["title"] = video.get("title") or f"{page.get('title')} ({number})"
        return found

    def embeds_in(self, url: str, page: str, options: dict[str, Any]) -> list[dict[str, Any]]:
        """A manifest that may not be read fails as one video, and leaves the page its others."""
        refused: list[dict[str, Any]] = []
        while True:
            try:
                return [*super()._extract_embeds(url, page, **options), *refused]
            except DisallowedError as error:
                if any(error.url == each["url"] for each in refused):
                    raise
                refused.append({"url": error.url})
                page = players.without_source(page, url, error.url)
