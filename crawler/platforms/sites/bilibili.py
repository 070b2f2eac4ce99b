"""Bilibili: search, uploads, collections and favourites, on the routes that need no signature."""

import itertools
import re
import time
import uuid
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared.ordering import ordered_in_windows, while_recent
from crawler.platforms.shared.parsing import candidates, dig, moment, plain_text
from crawler.util.urls import host_of, is_on

_API = "https://api.bilibili.com/x/"
_PAGE_SIZE = 20  # the most that favourites allow
_ORDERS = {"relevance": "totalrank", "newest": "pubdate", "views": "click"}
_THROTTLING = (-352, -401, -412, -509, -799)

_SHORT_HOSTS = ("b23.tv", "bili2233.cn")
_VIDEO_PATH = re.compile(r"(?:(?:/s)?/video)?/(\w+)(?:\.html)?/?")
_SPACE = re.compile(r"(?:space\.bilibili\.com|m\.bilibili\.com/space)/([0-9]+)(.*?)/?")
_LIST_PATH = re.compile(r"/lists/([0-9]+)|/channel/(collection|series)detail|/lists")
_FAVOURITES_PATH = re.compile(r"/(?:medialist/detail|list)/ml([0-9]+)/?")

_DIGITS = "FcwAPNKTMug3GV5Lj7EJnHpWsx4tb8haYeviqBz6rkCy12mUSDQX9RdoZf"
_AID_LIMIT = 2**51
_MASK = 23442827791579
# Which base-58 digit, counted from the least significant, stands at each place of the id.
_PLACES = (2, 4, 6, 5, 7, 3, 8, 1, 0)


class Bilibili(Platform):
    name = "bilibili"

    def claims(self, url: str) -> bool:
        # Its series, courses and other pages are left to yt-dlp's own extractors.
        return bool(self.is_short_link(url) or self.video_at(url) or _listing(url))

    def is_short_link(self, url: str) -> bool:
        return is_on(url, *_SHORT_HOSTS) and self.video_at(url) is None

    def video_at(self, url: str) -> Candidate | None:
        if not is_on(url, "bilibili.com", *_SHORT_HOSTS):
            return None
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query))
        in_path = dig(_VIDEO_PATH.fullmatch(parts.path), 1) or ""
        spellings = (in_path, query.get("bvid", ""), f"av{query.get('aid')}")
        if (video_id := next(filter(None, map(bv_id, spellings)), None)) is None:
            return None
        number = query.get("p") or query.get("page", "")
        part = int(number) if re.fullmatch(r"[0-9]{1,5}", number) else 1
        if part > 1:
            return Candidate(video_id=f"{video_id}_p{part}", url=f"{_page_of(video_id)}?p={part}")
        return Candidate(video_id=video_id, url=_page_of(video_id))

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        after = criteria.published_after
        parameters = {
            "search_type": "video",
            "keyword": query,
            "order": _ORDERS[criteria.order],
            "pubtime_begin_s": after and int(after.timestamp()),
            "pubtime_end_s": after and int(time.time()),
            "page_size": _PAGE_SIZE,
        }
        return _paged("web-interface/search/type", parameters, "page", web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if (listing := _listing(url)) is None:
            return super().browse(url, criteria, web)
        route, parameters = listing
        if "season_id" in parameters:
            videos = _paged(route, parameters | {"page_size": _PAGE_SIZE}, "page_num", web)
        else:
            videos = _paged(route, parameters | {"ps": _PAGE_SIZE}, "pn", web)
        if parameters.get("orderby") == "pubdate":
            videos = while_recent(videos, criteria)
        return ordered_in_windows(videos, criteria)

    def extract(self, video: Candidate, web: Web) -> Info:
        info = super().extract(video, web)
        # yt-dlp only warns when the player's request is refused, and carries on with no formats.
        if info.get("formats") == []:
            raise site_error("Bilibili withheld the video's formats")
        return info


def _page_of(video_id: str) -> str:
    return f"https://www.bilibili.com/video/{video_id}"


def _listing(url: str) -> tuple[str, dict[str, Any]] | None:
    """The API route that lists what the page shows, and its parameters."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    if is_on(url, "bilibili.com") and (folder := _FAVOURITES_PATH.fullmatch(parts.path)):
        return "v3/fav/resource/list", {"media_id": folder[1]}
    if (space := _SPACE.fullmatch(host_of(url) + parts.path)) is None:
        return None
    user, tab = space.groups()
    if tab in ("", "/video", "/upload/video"):
        return "series/recArchivesByKeywords", {"mid": user, "keywords": "", "orderby": "pubdate"}
    if tab == "/favlist" and "fid" in query:
        return "v3/fav/resource/list", {"media_id": query["fid"]}
    if (match := _LIST_PATH.fullmatch(tab)) and (number := match[1] or query.get("sid")):
        if "series" in (match[2], query.get("type")):
            return "series/archives", {"mid": user, "series_id": number}
        return "polymer/web-space/seasons_archives_list", {"mid": user, "season_id": number}
    return None


def _paged(route: str, parameters: dict[str, Any], page_key: str, web: Web) -> Iterator[Candidate]:
    headers, seen = _headers(web), 0
    for number in itertools.count(1):
        data = _data(route, {**parameters, page_key: number}, headers, web)
        entries = data.get("result") or data.get("archives") or data.get("medias") or []
        for entry in entries:
            yield from _candidates(entry, is_marked_up="result" in data)
        seen += len(entries)
        ends = (
            not entries,
            data.get("has_more") is False,
            number >= (data.get("numPages") or number + 1),
            seen >= (dig(data, "page", "total") or seen + 1),
        )
        if any(ends):
            return


def _headers(web: Web) -> dict[str, str]:
    """What yt-dlp sends to this API, which serves the site's own pages only."""
    from yt_dlp.utils.networking import std_headers

    headers = {"User-Agent": std_headers["User-Agent"], "Referer": "https://www.bilibili.com/"}
    if web.cookie(_API, "buvid3") is None:
        headers["Cookie"] = f"buvid3={uuid.uuid4()}infoc"
    return headers


def _data(route: str, parameters: dict[str, Any], headers: dict[str, str], web: Web) -> Info:
    page = web.get(_API + route, parameters, headers=headers, tolerate=(412,))
    if page.status == 412:
        raise throttled("Bilibili blocked the request (HTTP 412)")
    reply = page.json()
    if reply.get("code") != 0 or not isinstance(data := reply.get("data"), dict):
        raise _refusal(reply.get("code"), reply.get("message"))
    if "v_voucher" in data:
        raise throttled("Bilibili asked for a captcha")
    return data


def _refusal(code: Any, message: Any) -> FramecrawlError:
    reason = f"Bilibili said: {message} (code {code})"
    if code in _THROTTLING:
        return throttled(reason)
    if code in (-101, -403):
        remedy = "Set PER_PLATFORM__BILIBILI__COOKIES_FILE to the cookies of its owner."
        return needs_credentials(reason, remedy)
    if code == 0:
        return unavailable("Bilibili has no such list")
    return unavailable(reason) if code in (-400, -404) else site_error(reason)


def _candidates(video: Any, *, is_marked_up: bool) -> list[Candidate]:
    # Searches mix in courses and live rooms, and favourites keep audio and deleted videos.
    video_id = bv_id(str(dig(video, "bvid")))
    is_deleted = dig(video, "attr") in (1, 9)
    if video_id is None or is_deleted or video.get("type") not in (None, "video", 2):
        return []
    return candidates(
        video_id=video_id,
        url=_page_of(video_id),
        title=plain_text(video.get("title")) if is_marked_up else video.get("title"),
        creator=video.get("author") or dig(video, "upper", "name"),
        duration_s=_seconds(video.get("duration")),
        view_count=video.get("play", dig(video, "stat", "view") or dig(video, "cnt_info", "play")),
        published_at=moment(video.get("pubdate") or video.get("pubtime") or None),
    )


def _seconds(duration: Any) -> Any:
    clock = re.fullmatch(r"([0-9]{1,9}):([0-9]{1,2})", str(duration))
    return int(clock[1]) * 60 + int(clock[2]) if clock else duration


def bv_id(spelling: str) -> str | None:
    """The `BV` id that `spelling`, a BV id or `av` and a number, stands for."""
    if re.fullmatch(rf"[bB][vV]1[{_DIGITS}]{{9}}", spelling):
        return f"BV{spelling[2:]}"
    match = re.fullmatch(r"[aA][vV]([0-9]{1,16})", spelling)
    if match is None or not 0 < int(match[1]) < _AID_LIMIT:
        return None
    number = (_AID_LIMIT | int(match[1])) ^ _MASK
    return "BV1" + "".join(_DIGITS[number // 58**place % 58] for place in _PLACES)
