"""The id that a URL spells out. What asks yt-dlp's extractors runs only in a child."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from crawler.models.candidates import LONGEST_VIDEO_ID, Candidate
from crawler.platforms.base import Info, Platform
from crawler.platforms.shared.parsing import dig
from crawler.settings import Settings
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import file_name, host_of, url_id

# An extractor that serves several sites captures which one under such a name.
_SITE_GROUPS = ("host", "domain", "site", "instance")
_LONGEST_ID = 200


def video_id_at(url: str) -> str:
    """One id for all spellings of a video on a site that yt-dlp knows, else the address's own."""
    from crawler.platforms.ytdlp_private import url_groups

    kind = _extractor_for(url)
    if kind and kind.is_single_video(url) and _urls_hold_real_ids(kind):
        groups = url_groups(kind, url)
        sites = [text for name, text in groups.items() if text and name.startswith(_SITE_GROUPS)]
        own_id = kind.get_temp_id(url)
        if own_id and len(own_id) <= _LONGEST_ID:
            where = (site.lower().removeprefix("www.") for site in sites)
            return "-".join([kind.ie_key().lower(), *where, own_id])
    return url_id(url)


def is_from_address(video_id: str) -> bool:
    """Whether no site vouches for the id, so that another video may come to have it."""
    return bool(re.fullmatch(r"[0-9a-f]{20}", video_id))


def is_plain_player(entry: Info) -> bool:
    return entry.get("extractor_key", "Generic") in ("Generic", "HTML5MediaEmbed")


def id_of_player(entry: Info) -> str | None:
    """The id of what a plain player on a page shows, which yt-dlp knows only by its place."""
    address = str(entry.get("url") or dig(entry, "formats", 0, "url") or "")
    return url_id(address) if is_plain_player(entry) and address.startswith("http") else None


def is_playlist(url: str) -> bool:
    kind = _extractor_for(url)
    return kind is not None and kind.is_single_video(url) is False


@functools.lru_cache(maxsize=1)
def _extractor_for(url: str) -> Any:
    from yt_dlp.extractor import gen_extractor_classes

    if file_name(url).suffix.lower() in VIDEO_SUFFIXES:
        return None
    kind = next(kind for kind in gen_extractor_classes() if kind.suitable(url))
    return None if kind.ie_key() == "Generic" else kind


@functools.cache
def _urls_hold_real_ids(kind: Any) -> bool:
    """Judged by the extractor's own examples. Many capture a slug, which two videos can share."""
    agree = [
        kind.get_temp_id(example["url"]) == example["info_dict"]["id"]
        for example in kind.get_testcases()
        if "id" in example.get("info_dict", {})
    ]
    return 2 * sum(agree) > len(agree)


class LinkingPlatform(Platform):
    """Feeds and pages link to sites, and call a site's video SITE-ID, which `forget` relies on."""

    many_hosts = True

    def __init__(self, settings: Settings, sites: Sequence[Platform] = ()) -> None:
        super().__init__(settings)
        self._sites = sites

    def under_site_id(self, video: Candidate) -> Candidate:
        """`video` as it is, unless a site knows its address."""
        if video.entry is not None:  # the address is that of a page with several
            return video
        for site in self._sites:
            own_id = _id_on(site, video)
            if own_id and len(linked_id := f"{site.name}-{own_id}") <= LONGEST_VIDEO_ID:
                # The site's id already tells its videos apart.
                return video.model_copy(update={"video_id": linked_id, "entry_keys": ()})
        return video


def _id_on(site: Platform, video: Candidate) -> str | None:
    if site.claims(video.download_url) and (own_id := site.id_at(video.download_url)):
        return own_id
    # A site's own feed attaches the file, and links to the video's page.
    if host_of(video.url) == host_of(video.download_url) and site.claims(video.url):
        page = site.video_at(video.url)
        return page.video_id if page else None
    return None
