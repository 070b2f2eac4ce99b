"""Keyword search through YouTube's Data API."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError

from crawler.errors import FramecrawlError, ThrottledError
from crawler.models.licenses import UNKNOWN, license_matches
from crawler.models.plans import Criteria
from crawler.platforms.base import Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled
from crawler.platforms.shared.parsing import dig, moment
from crawler.util.text import one_line

API = "https://youtube.googleapis.com/youtube/v3"

_PAGE_SIZE = 50  # the most allowed, and a smaller page costs as much quota
_ORDERS = {"relevance": "relevance", "newest": "date", "views": "viewCount"}
# The API's codes, in the words of a video's own page.
_LICENSES = {
    "creativeCommon": "Creative Commons Attribution license (reuse allowed)",
    "youtube": "Standard YouTube License",
}
_SHORT_S, _LONG_S = 4 * 60, 20 * 60


def wants_creative_commons(criteria: Criteria) -> bool:
    """The site's only other licence is its own, which has no SPDX id."""
    wanted = criteria.licenses
    return bool(wanted) and not any(license_matches(UNKNOWN, name) for name in wanted)


class DataApi:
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
            f"{API}/{resource}", parameters, headers=headers, tolerate=(400, 401, 403)
        )
        reply = page.json()
        if "error" in reply or not isinstance(reply.get("items"), list):
            raise self._refusal(reply.get("error"), page.status)
        return reply

    def _refusal(self, error: Any, status: int) -> FramecrawlError:
        message = str(dig(error, "message") or "a reply with no list of results")
        # A suspended key is quoted back.
        words = re.sub(r"<[^>]*>", "", message).replace(self._key, "***")
        said = f"YouTube's Data API said: {one_line(words, 300).rstrip('.')}"
        reason = str(dig(error, "errors", 0, "reason"))
        if reason in ("quotaExceeded", "dailyLimitExceeded"):
            return ThrottledError(
                f"{said}. The quota returns at midnight Pacific Time; "
                "unset YOUTUBE_API_KEY to search without it."
            )
        if reason in ("rateLimitExceeded", "userRateLimitExceeded"):
            return throttled(said)
        if status in (401, 403) or reason.startswith("key") or "API key" in message:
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
        "duration_s": _seconds(dig(figures, "contentDetails", "duration")),
        "view_count": dig(figures, "statistics", "viewCount"),
        "license_text": _LICENSES.get(str(dig(figures, "status", "license"))),
    }


def _seconds(iso_duration: Any) -> float | None:
    try:
        return TypeAdapter(timedelta).validate_python(iso_duration).total_seconds() or None
    except ValidationError:
        return None
