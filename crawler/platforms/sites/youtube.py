"""YouTube: search, channels, playlists and hashtags."""

import base64
import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, license_matches
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Page, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled
from crawler.platforms.shared.ordering import ordered_in_windows, while_recent
from crawler.platforms.shared.parsing import candidates, details_of, dig, moment, seconds
from crawler.platforms.sites.own_feeds import videos_in_own_feed
from crawler.util.text import one_line
from crawler.util.urls import is_on

SITE = "https://www.youtube.com"
API = "https://youtube.googleapis.com/youtube/v3"

_VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
_VIDEO_PATH = re.compile(r"/(?:shorts|live|embed|v|e|watch)/(?!videoseries|live_stream)([^/]+)/?")
_CHANNEL = r"/((?:@|%40)[^/]+|(?:channel|c|user)/[^/]+)"
_CHANNEL_HOME = re.compile(rf"{_CHANNEL}(?:/featured|/about)?/?")
_NEWEST_FIRST = re.compile(
    rf"{SITE}(?:{_CHANNEL}/(?:videos|shorts|streams)/?|/playlist\?list=UU[\w-]{{22}})"
)
_MOST_REDIRECTS = 3
# The site's upload-date filters (today, week, month, year), by the age that each covers.
_DATE_FILTERS = {1: 2, 7: 3, 30: 4, 365: 5}
_TIME_IN_QUEUE = timedelta(hours=1)

_PAGE_SIZE = 50  # the most allowed, and a smaller page costs as much quota
_ORDERS = {"relevance": "relevance", "newest": "date", "views": "viewCount"}
# The API's codes, in the words of a video's own page.
_LICENSES = {
    "creativeCommon": "Creative Commons Attribution license (reuse allowed)",
    "youtube": "Standard YouTube License",
}
_SHORT_S, _LONG_S = 4 * 60, 20 * 60
_QUOTA_REMEDY = (
    "The quota returns at midnight Pacific Time; unset YOUTUBE_API_KEY to search without it."
)


class YouTube(Platform):
    name = "youtube"
    # What the site allows a guest, by the experience of yt-dlp's users.
    min_gap_s = 5
    hourly_limit = 300

    @property
    def route(self) -> str:
        return "data_api" if self.settings.youtube_api_key else "results_page"

    @property
    def advice(self) -> str | None:
        if self.settings.youtube_api_key:
            return None
        return "Set YOUTUBE_API_KEY to search with exact dates and licences, and to sort by date."

    def claims(self, url: str) -> bool:
        return is_on(url, "youtube.com", "youtu.be", "youtube-nocookie.com", "youtubekids.com")

    def video_at(self, url: str) -> Candidate | None:
        parts = urlsplit(url)
        if is_on(url, "youtu.be"):
            video_id = parts.path.strip("/")
        elif match := _VIDEO_PATH.fullmatch(parts.path):
            video_id = match[1]
        else:
            video_id = dict(parse_qsl(parts.query)).get("v", "")
        if not _VIDEO_ID.fullmatch(video_id):
            return None
        return Candidate(video_id=video_id, url=_watch_url(video_id))

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if key := self.settings.youtube_api_key:
            for video_id, details in DataApi(key, web).search(query, criteria):
                yield from _video(video_id, **details)
        else:
            yield from _search_results_page(query, criteria, web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        from crawler.platforms.ytdlp_private import ResultsIE, TabIE

        parts = urlsplit(url)
        # A feed that names a channel or a playlist by its id leads to the whole list instead.
        if parts.path == "/feeds/videos.xml" and "user" in dict(parse_qsl(parts.query)):
            return videos_in_own_feed(self, url, criteria, web)
        address = _listing_url(url, web)
        if ResultsIE.suitable(address):
            listing = web.extract(address, ResultsIE())
        elif TabIE.suitable(address):
            listing = _tab(address, web)
        else:
            return super().browse(url, criteria, web)
        if listing.get("entries") is None:  # a channel's /live is one video
            return iter(_video(str(listing.get("id")), named=True))
        videos = _videos_in(listing, web)
        if _NEWEST_FIRST.fullmatch(address):
            videos = while_recent(videos, criteria)
            if criteria.order == "newest":
                return videos
        return ordered_in_windows(videos, criteria)


def _watch_url(video_id: str) -> str:
    return f"{SITE}/watch?v={video_id}"


def _search_results_page(query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
    from crawler.platforms.ytdlp_private import ResultsIE

    extractor, seen = ResultsIE(), set()
    for date_filter in _date_filters(criteria):
        parameters = urlencode({"search_query": query, "sp": _sp(date_filter, criteria)})
        videos = _videos_in(web.extract(f"{SITE}/results?{parameters}", extractor), web)
        for video in ordered_in_windows(videos, criteria) if criteria.order == "newest" else videos:
            if video.video_id not in seen:
                seen.add(video.video_id)
                yield video


def _date_filters(criteria: Criteria) -> list[int | None]:
    """The filters to search with, in turn; the last is the narrowest that covers the request.

    The site does not sort by date, so the newest videos are found by widening from today.
    """
    after = criteria.published_after
    age = datetime.now(UTC) - after - _TIME_IN_QUEUE if after else timedelta.max
    narrower = [code for days, code in _DATE_FILTERS.items() if timedelta(days) < age]
    covering = next((code for code in _DATE_FILTERS.values() if code not in narrower), None)
    return [*narrower, covering] if criteria.order == "newest" else [covering]


def _sp(date_filter: int | None, criteria: Criteria) -> str:
    """A protobuf of the order (field 1) and the filters (2): date (1), type (2), licence (6)."""
    filters = bytes([0x08, date_filter]) if date_filter else b""
    filters += bytes([0x10, 1])
    filters += bytes([0x30, 1]) if wants_creative_commons(criteria) else b""
    order = bytes([0x08, 3]) if criteria.order == "views" else b""
    return base64.urlsafe_b64encode(order + bytes([0x12, len(filters)]) + filters).decode()


def _listing_url(url: str, web: Web) -> str:
    parts = urlsplit(url)
    parameters = dict(parse_qsl(parts.query))
    if playlist := parameters.get("list") or parameters.get("playlist_id"):
        return _playlist_url(playlist)
    if channel := parameters.get("channel_id"):
        return _uploads_url(f"channel/{channel}", web)
    if home := _CHANNEL_HOME.fullmatch(parts.path):
        return _uploads_url(home[1], web)
    # Only a search needs its query; elsewhere it is there for tracking.
    query = parts.query if parameters.keys() & {"search_query", "q", "query"} else ""
    return parts._replace(
        scheme="https", netloc="www.youtube.com", query=query, fragment=""
    ).geturl()


def _playlist_url(playlist_id: str) -> str:
    return f"{SITE}/playlist?{urlencode({'list': playlist_id})}"


def _uploads_url(channel: str, web: Web) -> str:
    """Unlike its tabs, a channel's playlist of uploads has videos and Shorts in one order."""
    channel_id = channel.removeprefix("channel/")
    if not channel_id.startswith("UC"):
        channel_id = _tab(f"{SITE}/{channel}/about", web).get("channel_id") or ""
    if not channel_id.startswith("UC"):
        raise site_error(f"YouTube's page for {channel} does not name the channel")
    return _playlist_url(f"UU{channel_id[2:]}")


def _tab(url: str, web: Web) -> Info:
    from crawler.platforms.ytdlp_private import TabIE

    for _ in range(_MOST_REDIRECTS):
        info = web.extract(url, TabIE())
        if info.get("ie_key") != "YoutubeTab":
            return info
        url = info["url"]  # a channel can refer to its regional twin
    raise site_error(f"YouTube refers on from {url} in a circle")


def _videos_in(listing: Info, web: Web) -> Iterator[Candidate]:
    for entry in web.entries(listing):
        if entry.get("ie_key") == "Youtube":
            # Listings say "3 weeks ago".
            yield from _video(str(entry.get("id")), date_is_rough=True, **dict(details_of(entry)))


def _video(video_id: str, **fields: Any) -> list[Candidate]:
    if not _VIDEO_ID.fullmatch(video_id):
        return []
    return candidates(video_id=video_id, url=_watch_url(video_id), **fields)


def wants_creative_commons(criteria: Criteria) -> bool:
    """The site's only other licence is its own, which has no SPDX id."""
    wanted = criteria.licenses
    return bool(wanted) and not any(license_matches(UNKNOWN, name) for name in wanted)


class DataApi:
    """Keyword search with a key."""

    def __init__(self, key: str, web: Web) -> None:
        self._key, self._web = key, web

    def search(self, query: str, criteria: Criteria) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield each result's id, and its fields of `Details`."""
        after = criteria.published_after
        parameters = {
            "part": "snippet",
            "type": "video",
            "q": query,
            "order": _ORDERS[criteria.order],
            "maxResults": _PAGE_SIZE,
            "publishedAfter": after and f"{after.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "videoLicense": "creativeCommon" if wants_creative_commons(criteria) else None,
            "videoDuration": _duration_filter(criteria),
        }
        token = None
        while True:
            page = self._call("search", {**parameters, "pageToken": token})
            found = [(dig(item, "id", "videoId"), dig(item, "snippet")) for item in page["items"]]
            found = [(video_id, snippet) for video_id, snippet in found if video_id]
            figures = self._figures([str(video_id) for video_id, _ in found])
            for video_id, snippet in found:
                yield str(video_id), _details(snippet, figures.get(str(video_id)))
            # The API can offer tokens for empty pages, each at the full price.
            if not page["items"] or not (token := page.get("nextPageToken")):
                return

    def _figures(self, ids: list[str]) -> dict[str, Any]:
        """Duration, views and licence, which a search leaves out, for one unit of quota."""
        if not ids:
            return {}
        parameters = {"part": "contentDetails,statistics,status", "id": ",".join(ids)}
        return {str(dig(item, "id")): item for item in self._call("videos", parameters)["items"]}

    def _call(self, resource: str, parameters: dict[str, Any]) -> dict[str, Any]:
        # In a header, the key stays out of the addresses that errors and proxies repeat.
        headers = {"X-Goog-Api-Key": self._key}
        page = self._web.get(
            f"{API}/{resource}", parameters, headers=headers, tolerate=(400, 401, 403, 429)
        )
        reply = page.json()
        if "error" in reply or not isinstance(reply.get("items"), list):
            raise self._refusal(reply.get("error"), page)
        return reply

    def _refusal(self, error: Any, page: Page) -> FramecrawlError:
        message = str(dig(error, "message") or "a reply with no list of results")
        # A suspended key is quoted back.
        words = re.sub(r"<[^>]*>", "", message).replace(self._key, "***")
        said = f"YouTube's Data API said: {one_line(words, 300).rstrip('.')}"
        reason = str(dig(error, "errors", 0, "reason"))
        # As a 429, the day's quota differs from a short limit only in its words.
        if reason in ("quotaExceeded", "dailyLimitExceeded") or "per day" in message:
            return throttled(said, _QUOTA_REMEDY, retry_after_s=page.retry_after_s)
        if page.status == 429 or reason in ("rateLimitExceeded", "userRateLimitExceeded"):
            return throttled(said, retry_after_s=page.retry_after_s)
        if page.status in (401, 403) or reason.startswith("key") or "API key" in message:
            return needs_credentials(
                said,
                "Set YOUTUBE_API_KEY to a key that may use YouTube Data API v3, or unset it.",
            )
        return site_error(said)


def _duration_filter(criteria: Criteria) -> str | None:
    """The API's class of lengths that holds every wanted video, if there is one."""
    least, most = criteria.min_duration_s or 0, criteria.max_duration_s or float("inf")
    if most < _SHORT_S:
        return "short"
    if least > _LONG_S:
        return "long"
    return "medium" if least >= _SHORT_S and most <= _LONG_S else None


def _details(snippet: Any, figures: Any) -> dict[str, Any]:
    return {
        "title": html.unescape(str(dig(snippet, "title") or "")),
        "creator": dig(snippet, "channelTitle"),
        "published_at": moment(dig(snippet, "publishedAt")),
        "live": dig(snippet, "liveBroadcastContent") in ("live", "upcoming"),
        "duration_s": seconds(dig(figures, "contentDetails", "duration")) or None,
        "view_count": dig(figures, "statistics", "viewCount"),
        "license_text": _LICENSES.get(str(dig(figures, "status", "license"))),
    }
