"""TikTok: the Research API or web search for keywords, and yt-dlp for users and videos."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from crawler.errors import FramecrawlError, PermanentError
from crawler.models.candidates import Candidate, Details
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Page, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled
from crawler.platforms.shared.ordering import ordered_in_windows, while_recent
from crawler.platforms.shared.parsing import details_of, dig, moment
from crawler.platforms.shared.web_search import search_route, search_site
from crawler.settings import Settings
from crawler.util.urls import is_on

SITE = "https://www.tiktok.com"

_POST_PATH = re.compile(
    r"/(?:@(?P<user>[\w.-]{0,100})/(?P<kind>video|photo)|share/video|embed(?:/v2)?|player/v1|v)"
    r"/(?P<id>[1-9]\d{0,19})(?:\.html|/)?",
    re.ASCII,
)
_LISTING_PATH = re.compile(r"(/@[\w.-]+(?P<collection>/collection/[^/]+-\d+)?)/?")
_FIRST_TIMED_ID = 1_400_000_000 << 32

_API = "https://open.tiktokapis.com/v2"
_FIELDS = "id,username,create_time,video_description,video_duration,view_count"
_EXPLAINED = (400, 401, 403)
# For some seconds, the API may reject the search id and cursor that it has just given.
_NOT_READY = re.compile(r"(?i)search.id .*(invalid|expired)|invalid count or cursor")
_WAITS_S = (3, 7, 20, 45)
_REMEDY = "Check TIKTOK_CLIENT_KEY and TIKTOK_CLIENT_SECRET, and that the project is approved."
_LONGEST_WINDOW = timedelta(30)
# Dates are required, and each window costs one of the day's 1,000 requests.
_DEFAULT_REACH = timedelta(365)
_SITE_OPENED = date(2016, 9, 1)


class TikTok(Platform):
    name = "tiktok"

    @property
    def route(self) -> str:
        return "research_api" if self.settings.tiktok_client_key else search_route(self.settings)

    @property
    def advice(self) -> str | None:
        if self.settings.tiktok_client_key:
            return None
        return "With Research API access, set TIKTOK_CLIENT_KEY and TIKTOK_CLIENT_SECRET."

    def claims(self, url: str) -> bool:
        return is_on(url, "tiktok.com", "tiktokv.com")

    def is_short_link(self, url: str) -> bool:
        return is_on(url, "vm.tiktok.com", "vt.tiktok.com") or urlsplit(url).path.startswith("/t/")

    def video_at(self, url: str) -> Candidate | None:
        post = _POST_PATH.fullmatch(urlsplit(url).path)
        if post is None or not self.claims(url):
            return None
        return Candidate(
            video_id=post["id"],
            url=f"{SITE}/@{post['user'] or '_'}/{post['kind'] or 'video'}/{post['id']}",
            published_at=_uploaded_at(int(post["id"])),
            date_is_rough=True,
        )

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if self.route != "research_api":
            return search_site(
                "tiktok.com", query, criteria, web, settings=self.settings, video_at=self._no_photo
            )
        found = _research(query, criteria, web, self.settings)
        return _in_order(self._completed(found), criteria)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if (listing := _LISTING_PATH.fullmatch(urlsplit(url).path)) is None:
            return super().browse(url, criteria, web)
        try:
            entries = web.entries(web.extract(SITE + listing[1]))
        except FramecrawlError as error:
            if "does not have any videos" in str(error):
                return iter(())
            raise
        videos = self._completed((str(entry.get("url")), details_of(entry)) for entry in entries)
        if listing["collection"]:
            return ordered_in_windows(videos, criteria)
        return _in_order(while_recent(videos, criteria), criteria)

    def extract(self, video: Candidate, web: Web) -> Info:
        if not _is_photo(video):
            info = web.extract(video.url)
            # Under a video's address, a photo post offers its music alone.
            if {format_.get("vcodec") for format_ in info.get("formats") or ()} != {"none"}:
                return info
        raise PermanentError(
            "This TikTok post is photos with music, so there is no video to take stills from.",
            error_type="no_video_stream",
        )

    def _no_photo(self, url: str) -> Candidate | None:
        video = self.video_at(url)
        return None if video is None or _is_photo(video) else video

    def _completed(self, found: Iterator[tuple[str, Details]]) -> Iterator[Candidate]:
        for url, details in found:
            if video := self.video_at(url):
                yield video.completed_by(details)


def _is_photo(post: Candidate) -> bool:
    return "/photo/" in post.url


def _uploaded_at(video_id: int) -> datetime | None:
    """An id's upper 32 bits are the time at which the upload began."""
    return moment(video_id >> 32) if _FIRST_TIMED_ID <= video_id < 2**64 else None


def _in_order(newest_first: Iterator[Candidate], criteria: Criteria) -> Iterator[Candidate]:
    return ordered_in_windows(newest_first, criteria) if criteria.order == "views" else newest_first


def _research(
    query: str, criteria: Criteria, web: Web, settings: Settings
) -> Iterator[tuple[str, Details]]:
    """Ask the API for approved researchers. Yields addresses and details, newest first."""
    headers = {"Authorization": f"Bearer {_token(web, settings)}"}
    condition = {"operation": "EQ", "field_name": "keyword", "field_values": [query]}
    for start, end in _windows(criteria):
        body = {
            "query": {"and": [condition]},
            "start_date": f"{start:%Y%m%d}",
            "end_date": f"{end:%Y%m%d}",
            "max_count": 100,
        }
        for video in _paged(body, headers, web):
            yield (
                f"{SITE}/@{dig(video, 'username') or ''}/video/{dig(video, 'id')}",
                Details(
                    title=dig(video, "video_description"),
                    creator=dig(video, "username"),
                    duration_s=dig(video, "video_duration") or None,
                    view_count=dig(video, "view_count"),
                    published_at=moment(dig(video, "create_time")),
                ),
            )


def _windows(criteria: Criteria) -> Iterator[tuple[date, date]]:
    now = datetime.now(UTC)
    earliest = (criteria.published_after or now - _DEFAULT_REACH).astimezone(UTC)
    first, end = max(earliest.date(), _SITE_OPENED), now.date()
    while end >= first:
        yield max(first, end - _LONGEST_WINDOW + timedelta(1)), end
        end -= _LONGEST_WINDOW


def _token(web: Web, settings: Settings) -> str:
    form = {
        "client_key": settings.tiktok_client_key,
        "client_secret": settings.tiktok_client_secret,
        "grant_type": "client_credentials",
    }
    reply = web.post(f"{_API}/oauth/token/", form=form, tolerate=_EXPLAINED).json()
    if token := reply.get("access_token"):
        return str(token)
    reason = f"TikTok gave no access token: {reply.get('error_description') or reply.get('error')}"
    if reply.get("error") in ("server_error", "temporarily_unavailable"):
        raise site_error(reason)
    raise needs_credentials(reason, _REMEDY)


def _paged(body: dict[str, Any], headers: dict[str, str], web: Web) -> Iterator[Any]:
    while True:
        reply = _accepted(_query(body, headers, web))
        # A page whose videos were all deleted is empty, yet not the last.
        yield from dig(reply, "data", "videos") or ()
        cursor = dig(reply, "data", "cursor")
        if not dig(reply, "data", "has_more") or cursor == body.get("cursor"):
            return
        body = body | {"cursor": cursor, "search_id": dig(reply, "data", "search_id")}


def _query(body: dict[str, Any], headers: dict[str, str], web: Web) -> Page:
    waits_s = iter(_WAITS_S if "search_id" in body else ())
    while True:
        page = web.post(
            f"{_API}/research/video/query/",
            {"fields": _FIELDS},
            json=body,
            headers=headers,
            tolerate=(*_EXPLAINED, 429),
        )
        said = str(dig(page.json(), "error", "message"))
        if not _NOT_READY.search(said) or (wait_s := next(waits_s, None)) is None:
            return page
        time.sleep(wait_s)


def _accepted(page: Page) -> dict[str, Any]:
    reply = page.json()
    code = str(dig(reply, "error", "code"))
    if code == "ok":
        return reply
    reason = f"TikTok's Research API says: {dig(reply, 'error', 'message')} ({code})"
    if code.startswith("daily_quota"):
        remedy = "Wait for the next day's quota, or unset TIKTOK_CLIENT_KEY to search the web."
        raise throttled(reason, remedy, retry_after_s=page.retry_after_s)
    if page.status == 429 or code.endswith("limit_exceeded"):
        raise throttled(reason, retry_after_s=page.retry_after_s)
    if code.startswith(("access_token", "scope")):
        raise needs_credentials(reason, _REMEDY)
    raise site_error(reason)
