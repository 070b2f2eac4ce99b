"""Vimeo: its API when there is a token, else web search. Guests download through the player."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate, Details
from crawler.models.licenses import license_matches
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, restricted, site_error, unavailable
from crawler.platforms.shared.ordering import ordered_in_windows, while_recent
from crawler.platforms.shared.parsing import details_of, dig, moment
from crawler.platforms.shared.web_search import search_route, search_site
from crawler.platforms.sites.own_feeds import videos_in_own_feed
from crawler.util.urls import host_of

SITE = "https://vimeo.com"

_HOSTS = ("vimeo.com", "www.vimeo.com", "m.vimeo.com", "player.vimeo.com")
_VIDEO_PATH = re.compile(
    r"(?:/video|/manage/videos|/channels/[^/]+|/groups/[^/]+/videos|/(?:showcase|album)/[^/]+/video)?"
    r"/(?P<id>[1-9][0-9]{0,14})(?:/(?P<hash>[0-9a-f]{6,32}))?/?"
)
_LISTING_PATH = re.compile(
    r"(?:/(?P<kind>channels|groups|showcase|album))?/(?!search\b)(?P<name>[\w-]+)(?:/videos)?/?",
    re.ASCII,
)
_RESOURCES = {None: "users", "showcase": "albums", "album": "albums"}
_FIELDS = "uri,name,duration,created_time,license,type,stats.plays,user.name"
# The API's codes name no version; the site links each to the 3.0 deed.
_LICENSES = {"cc0": "CC0-1.0"} | {
    code: f"CC-{code.upper()}-3.0"
    for code in ("by", "by-sa", "by-nd", "by-nc", "by-nc-sa", "by-nc-nd")
}
_COOKIES = "PER_PLATFORM__VIMEO__COOKIES_FILE"
_REGION_BLOCK = 5451


class Vimeo(Platform):
    name = "vimeo"

    @property
    def route(self) -> str:
        return "api" if self.settings.vimeo_access_token else search_route(self.settings)

    @property
    def advice(self) -> str | None:
        if self.settings.vimeo_access_token:
            return None
        return "Set VIMEO_ACCESS_TOKEN for Vimeo's own search, with licences and view counts."

    def claims(self, url: str) -> bool:
        return host_of(url) in _HOSTS

    def video_at(self, url: str) -> Candidate | None:
        parts = urlsplit(url)
        match = _VIDEO_PATH.fullmatch(parts.path)
        if match is None or not self.claims(url):
            return None
        # An unlisted video opens only with its hash.
        key = match["hash"] or dict(parse_qsl(parts.query)).get("h", "")
        suffix = f"/{key}" if re.fullmatch(r"[0-9a-f]{6,32}", key) else ""
        return Candidate(video_id=match["id"], url=f"{SITE}/{match['id']}{suffix}")

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if self.route != "api":
            return search_site(
                "vimeo.com", query, criteria, web, settings=self.settings, video_at=self.video_at
            )
        parameters = {"query": query, "filter": _license_filter(criteria)}
        return self._from_api("videos", parameters, criteria, web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        path = urlsplit(url).path
        if path.rstrip("/").endswith("/rss"):
            return videos_in_own_feed(self, url, criteria, web)
        if listing := _LISTING_PATH.fullmatch(path):
            if self.route == "api":
                resource = _RESOURCES.get(listing["kind"], listing["kind"])
                return self._from_api(f"{resource}/{listing['name']}/videos", {}, criteria, web)
            return self._from_pages(SITE + path, web)
        # Owners can give a video an address of their own, /NAME/TITLE.
        if video := self.video_at(f"{SITE}/{_oembed(SITE + path, web).get('video_id')}"):
            return iter([video.model_copy(update={"named": True})])
        return super().browse(url, criteria, web)

    def extract(self, video: Candidate, web: Web) -> Info:
        if web.cookie(SITE, "vimeo"):
            info = web.extract(video.url)
            return info | {"license": _LICENSES.get(str(info.get("license")), info.get("license"))}
        info = _from_player(video, web)
        if video.published_at is None:  # the player gives none, and oEmbed's lacks a time zone
            uploaded = moment(_oembed(video.url, web).get("upload_date"))
            info["timestamp"] = uploaded and uploaded.timestamp()
        return info

    def _from_pages(self, url: str, web: Web) -> Iterator[Candidate]:
        for entry in web.entries(web.extract(url)):
            if video := self.video_at(str(entry.get("url"))):
                yield video.completed_by(details_of(entry))

    def _from_api(
        self, path: str, parameters: dict[str, Any], criteria: Criteria, web: Web
    ) -> Iterator[Candidate]:
        # There is no date filter, so recent videos are found by sorting.
        by_date = criteria.order == "newest" or criteria.published_after is not None
        if by_date or criteria.order == "views":
            parameters = parameters | {"sort": "date" if by_date else "plays", "direction": "desc"}
        videos = while_recent(self._paged(path, parameters, web), criteria)
        if by_date and criteria.order == "views":
            return ordered_in_windows(videos, criteria)
        return videos

    def _paged(self, path: str, parameters: dict[str, Any], web: Web) -> Iterator[Candidate]:
        headers = {
            "Authorization": f"Bearer {self.settings.vimeo_access_token}",
            "Accept": "application/vnd.vimeo.*+json;version=3.4",
        }
        for number in count(1):
            page = web.get(
                f"https://api.vimeo.com/{path}",
                {**parameters, "fields": _FIELDS, "page": number, "per_page": 100},
                headers=headers,
                tolerate=(400, 401, 403, 404, 451),
            )
            reply = page.json()
            if "data" not in reply:
                raise _refusal(reply, page.status)
            for entry in reply["data"] or ():
                yield from self._candidates(entry)
            if not reply["data"] or not dig(reply, "paging", "next"):
                return

    def _candidates(self, entry: Any) -> Iterator[Candidate]:
        # The link may be an owner's own address; the URI is /videos/ID or /videos/ID:HASH.
        path = str(dig(entry, "uri")).removeprefix("/videos").replace(":", "/")
        if video := self.video_at(SITE + path):
            yield video.completed_by(
                Details(
                    title=entry.get("name"),
                    creator=dig(entry, "user", "name"),
                    license_text=entry.get("license"),
                    spdx=dig(_LICENSES, entry.get("license")),
                    duration_s=entry.get("duration"),
                    view_count=dig(entry, "stats", "plays"),
                    published_at=moment(entry.get("created_time")),
                    live=entry.get("type") == "live" and not entry.get("duration"),
                )
            )


def _license_filter(criteria: Criteria) -> str | None:
    """The API can filter by one licence."""
    if len(criteria.licenses) != 1:
        return None
    fitting = (spdx for spdx in _LICENSES.values() if license_matches(spdx, criteria.licenses[0]))
    return next((spdx.rpartition("-")[0] for spdx in fitting), None)


def _refusal(reply: dict[str, Any], status: int) -> FramecrawlError:
    fault = dig(reply, "invalid_parameters", 0) or reply
    reason = f"Vimeo's API says: {dig(fault, 'developer_message') or dig(fault, 'error')}"
    if reply.get("error_code") == _REGION_BLOCK or status == 451:
        return restricted(
            reason,
            "Single videos still work: give their URLs, unset VIMEO_ACCESS_TOKEN to search the "
            "web instead, or set CRAWL_PROXY to a route from another region.",
        )
    if dig(fault, "field") == "password":
        return restricted(reason, "Protected videos cannot be downloaded.")
    if status == 401:
        return needs_credentials(reason, "Check VIMEO_ACCESS_TOKEN.")
    return unavailable(reason) if status == 404 else site_error(reason)


def _from_player(video: Candidate, web: Web) -> Info:
    """yt-dlp needs a signed-in user for a video's own page, but not for its player."""
    video_id, _, key = urlsplit(video.url).path[1:].partition("/")
    try:
        return web.extract(f"https://player.vimeo.com/video/{video_id}" + (key and f"?h={key}"))
    except FramecrawlError as error:
        if "embed-only" not in str(error):
            raise
        remedy = f"Set {_COOKIES} to a signed-in browser's cookies."
        raise needs_credentials("The owner keeps this video out of the player", remedy) from None


def _oembed(url: str, web: Web) -> dict[str, Any]:
    page = web.get(f"{SITE}/api/oembed.json", {"url": url}, tolerate=(400, 401, 403, 404))
    return page.json() if page.status == 200 else {}
