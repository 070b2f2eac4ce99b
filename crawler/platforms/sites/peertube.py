"""PeerTube: search on one instance or index, and videos and channels on any instance."""

import math
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from crawler.models.candidates import Candidate
from crawler.models.licenses import license_matches
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Page, Platform, Web
from crawler.platforms.refusals import site_error
from crawler.platforms.shared.ordering import ordered_in_windows, while_recent
from crawler.platforms.shared.parsing import candidates, dig, moment

_PAGE_SIZE = 50
_BASE58 = "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"
_ID = rf"([0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}|[{_BASE58}]{{22}})"
_VIDEO_PATH = re.compile(rf"/(?:w|videos/watch|videos/embed)/{_ID}/?")
_LISTING_PATHS = {
    "video-playlists": re.compile(rf"/(?:w/p|videos/watch/playlist)/{_ID}/?"),
    "video-channels": re.compile(r"/(?:c|video-channels)/([\w.@:-]+)(?:/videos)?/?"),
    "accounts": re.compile(r"/(?:a|accounts)/([\w.@:-]+)(?:/videos|/video-channels)?/?"),
}
_MARK = re.compile(rb"""property=["']?og:platform["']?\s+content=["']?PeerTube""")
_SORTS = {"relevance": "-match", "newest": "-publishedAt", "views": "-views"}
# The site's labels name no version; its player links each to the 4.0 deed.
_LICENSES = {
    1: "CC-BY-4.0",
    2: "CC-BY-SA-4.0",
    3: "CC-BY-ND-4.0",
    4: "CC-BY-NC-4.0",
    5: "CC-BY-NC-SA-4.0",
    6: "CC-BY-NC-ND-4.0",
    7: "CC0-1.0",
}
# yt-dlp passes on the label alone.
_LICENSE_IDS = {
    "Attribution": 1,
    "Attribution - Share Alike": 2,
    "Attribution - No Derivatives": 3,
    "Attribution - Non Commercial": 4,
    "Attribution - Non Commercial - Share Alike": 5,
    "Attribution - Non Commercial - No Derivatives": 6,
    "Public Domain Dedication": 7,
}


class PeerTube(Platform):
    name = "peertube"
    many_hosts = True

    def claims(self, url: str) -> bool:
        parts = urlsplit(url)
        # Many sites have a /c/NAME or /a/NAME, so elsewhere those take a look at the page.
        at_home = parts.netloc.lower() == urlsplit(self.settings.peertube_url).netloc.lower()
        distinctive = parts.path.startswith(("/w/p/", "/video-channels/", "/videos/watch/"))
        listing = _listing_api(url) is not None and (at_home or distinctive)
        return listing or self.video_at(url) is not None

    def video_at(self, url: str) -> Candidate | None:
        match = _VIDEO_PATH.fullmatch(urlsplit(url).path)
        if match is None or (uuid := full_uuid(match[1])) is None:
            return None
        return Candidate(video_id=uuid, url=f"{_origin(url)}/videos/watch/{uuid}")

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        parameters = {
            "search": query,
            "sort": _SORTS[criteria.order],
            "startDate": criteria.published_after and criteria.published_after.isoformat(),
            "durationMin": criteria.min_duration_s and math.floor(criteria.min_duration_s),
            "durationMax": criteria.max_duration_s and math.ceil(criteria.max_duration_s),
            **_filters(criteria),
        }
        base = self.settings.peertube_url.rstrip("/")
        return _paged(f"{base}/api/v1/search/videos", parameters, web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        if (api := _listing_api(url)) is None:
            return super().browse(url, criteria, web)
        if "/api/v1/video-playlists/" in api:
            return ordered_in_windows(_paged(api, {}, web), criteria)
        if criteria.order == "views":
            return _paged(api, {"sort": "-views", **_filters(criteria)}, web)
        videos = _paged(api, {"sort": "-publishedAt", **_filters(criteria)}, web)
        return while_recent(videos, criteria)

    def extract(self, video: Candidate, web: Web) -> Info:
        from crawler.platforms.ytdlp_private import peertube_extractor

        extractor = peertube_extractor(_origin(video.url))
        info = web.extract(f"peertube:{urlsplit(video.url).hostname}:{video.video_id}", extractor)
        return info | {"spdx": dig(_LICENSES, dig(_LICENSE_IDS, info.get("license", "")))}


def may_be_listing(url: str) -> bool:
    """Whether the URL is spelled like an account, a channel or a playlist of some instance."""
    return _listing_api(url) is not None


def is_from_an_instance(page: Page) -> bool:
    return bool(_MARK.search(page.body))


def full_uuid(spelling: str) -> str | None:
    """The UUID that a full or a short (base 58) id spells."""
    try:
        if len(spelling) != 22:
            return str(UUID(spelling))
        number = 0
        for digit in spelling:
            number = number * 58 + _BASE58.index(digit)
        return str(UUID(int=number))
    except ValueError:
        return None


def _origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _listing_api(url: str) -> str | None:
    for resource, pattern in _LISTING_PATHS.items():
        if match := pattern.fullmatch(urlsplit(url).path):
            return f"{_origin(url)}/api/v1/{resource}/{match[1]}/videos"
    return None


def _filters(criteria: Criteria) -> dict[str, Any]:
    """What both searches and channels can filter by."""
    matching = [
        {number for number, spdx in _LICENSES.items() if license_matches(spdx, wanted)}
        for wanted in criteria.licenses
    ]
    # A licence with no number here, such as `unknown`, can only be found by reading everything.
    numbers = sorted(set().union(*matching)) if all(matching) else []
    return {"isLive": "false", "licenceOneOf[]": numbers}


def _paged(api: str, parameters: dict[str, Any], web: Web) -> Iterator[Candidate]:
    start = 0
    while True:
        page = web.get(api, {**parameters, "start": start, "count": _PAGE_SIZE}).json()
        if not isinstance(entries := page.get("data"), list):
            said = page.get("detail") or page.get("error") or "a reply with no list of videos"
            raise site_error(f"{urlsplit(api).hostname} said: {said}")
        for entry in entries:
            yield from _candidates(dig(entry, "video") or entry, api)  # playlists wrap theirs
        start += len(entries)
        if not entries or (isinstance(total := page.get("total"), int) and start >= total):
            return


def _candidates(video: Any, api: str) -> list[Candidate]:
    if (uuid := full_uuid(str(dig(video, "uuid")))) is None:
        return []
    return candidates(
        video_id=uuid,
        url=video.get("url") or f"{_origin(api)}/videos/watch/{uuid}",
        title=video.get("name"),
        creator=dig(video, "account", "displayName") or dig(video, "account", "name"),
        license_text=dig(video, "licence", "label"),
        spdx=dig(_LICENSES, dig(video, "licence", "id")),
        duration_s=video.get("duration"),
        view_count=video.get("views"),
        published_at=moment(video.get("publishedAt")),
        live=bool(video.get("isLive")),
    )
