"""Dailymotion: search, users, playlists and categories through its keyless Data API."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Platform, Web
from crawler.platforms.refusals import site_error, throttled, unavailable
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import candidates, dig, moment
from crawler.util.urls import host_of

_PAGE_SIZE = 100
_LAST_PAGE = 10  # the API serves no more than 1,000 results
_FIELDS = "id,title,duration,created_time,views_total,owner.screenname,mode"
_SORTS = {"relevance": "relevance", "newest": "recent", "views": "visited"}

_HOST = re.compile(r"((www|touch|geo|m)\.)?dailymotion\.(com|fr)|dai\.ly")
_ID = r"([xk][0-9a-zA-Z]+)(?:_[^/]*)?"  # unlisted videos are shared under an id in k
_VIDEO_PATH = re.compile(rf"/(?:(?:(?:embed|swf|crawler)/)?video|swf)/{_ID}/?")
_PLAYER_PATH = re.compile(r"/player(/\w+)?\.html")
_SEARCH_PATH = re.compile(r"/search/([^/]+)(?:/videos)?/?")
_RESERVED = "video|embed|swf|crawler|playlist|channel|search|user"
_LISTING_PATHS = {
    "playlist": re.compile(rf"(?:/embed)?/playlist/{_ID}(?:/\d*)?"),
    "channel": re.compile(r"(?:/[a-z]{2})?/channel/(\w+)(?:/\d*)?"),
    "user": re.compile(rf"(?:/user)?/(?!(?:{_RESERVED})(?:/|$))(\w[\w.-]*)(?:/videos)?/?"),
}


class Dailymotion(Platform):
    name = "dailymotion"

    def claims(self, url: str) -> bool:
        return bool(_HOST.fullmatch(host_of(url)))

    def video_at(self, url: str) -> Candidate | None:
        match = _VIDEO_PATH.fullmatch(_path(url))
        return Candidate(video_id=match[1], url=_page_of(match[1])) if match else None

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        parameters = {"search": query, "sort": _SORTS[criteria.order], **_recency(criteria)}
        return _paged("videos", parameters, web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        path = _path(url)
        if match := _SEARCH_PATH.fullmatch(path):
            return self.search(unquote(match[1]), criteria, web)
        for kind, pattern in _LISTING_PATHS.items():
            if match := pattern.fullmatch(path):
                resource = f"{kind}/{match[1]}/videos"
                if kind == "playlist":
                    return ordered_in_windows(_paged(resource, {}, web), criteria)
                sort = "visited" if criteria.order == "views" else "recent"
                return _paged(resource, {"sort": sort, **_recency(criteria)}, web)
        return super().browse(url, criteria, web)


def _path(url: str) -> str:
    """The path on the main site, which short links and players spell in their own ways."""
    parts = urlsplit(url)
    if host_of(url) == "dai.ly":
        return f"/video{parts.path}"
    if _PLAYER_PATH.fullmatch(parts.path):
        query = dict(parse_qsl(parts.query))
        kind = "video" if "video" in query else "playlist"
        return f"/{kind}/{query.get(kind, '')}"
    return parts.path


def _page_of(video_id: str) -> str:
    return f"https://www.dailymotion.com/video/{video_id}"


def _recency(criteria: Criteria) -> dict[str, Any]:
    after = criteria.published_after
    return {"created_after": after and int(after.timestamp())}


def _paged(resource: str, parameters: dict[str, Any], web: Web) -> Iterator[Candidate]:
    for number in range(1, _LAST_PAGE + 1):
        page = web.get(
            f"https://api.dailymotion.com/{resource}",
            {**parameters, "fields": _FIELDS, "limit": _PAGE_SIZE, "page": number},
            tolerate=(400, 403, 404),
        ).json()
        if not isinstance(entries := page.get("list"), list):
            raise _refusal(page.get("error"))
        for entry in entries:
            yield from _candidates(entry)
        if not entries or not page.get("has_more"):
            return


def _refusal(error: Any) -> FramecrawlError:
    reason = f"Dailymotion said: {dig(error, 'message') or 'nothing that lists videos'}"
    if dig(error, "code") == 429 or re.search(r"(?i)too many|rate.limit", reason):
        return throttled(reason)
    if dig(error, "code") in (403, 404):
        return unavailable(reason, "Check the address, and that it is public.")
    return site_error(reason)


def _candidates(video: Any) -> list[Candidate]:
    if not re.fullmatch(_ID, str(dig(video, "id"))):
        return []
    return candidates(
        video_id=video["id"],
        url=_page_of(video["id"]),
        title=video.get("title"),
        creator=video.get("owner.screenname"),
        duration_s=video.get("duration"),
        view_count=video.get("views_total"),
        published_at=moment(video.get("created_time")),
        live=video.get("mode") == "live",
    )
