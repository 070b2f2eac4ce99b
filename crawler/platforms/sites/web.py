"""Any other URL: a video file, a page with videos, or a site that yt-dlp knows."""

from collections.abc import Iterator

from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Web
from crawler.platforms.shared.ordering import ordered_in_windows
from crawler.platforms.shared.parsing import candidates, details_of, dig
from crawler.platforms.shared.site_ids import (
    LinkingPlatform,
    id_of_player,
    is_from_address,
    is_plain_player,
    is_playlist,
    video_id_at,
)
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import file_name, short_hash, url_id

_PLAYLISTS = ("playlist", "multi_video")
_DEEPEST = 2  # a channel, its series, their seasons


class AnyWebsite(LinkingPlatform):
    name = "web"

    def claims(self, url: str) -> bool:
        return file_name(url).suffix.lower() in (*VIDEO_SUFFIXES, ".m3u8", ".mpd")

    def video_at(self, url: str) -> Candidate | None:
        if file_name(url).suffix.lower() in VIDEO_SUFFIXES:
            return video_file(url)
        return Candidate(video_id=url_id(url), url=url) if self.claims(url) else None

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        info = web.extract(url)
        if info.get("_type") not in _PLAYLISTS:
            video_id = video_id_at(url)
            is_a_page = is_from_address(video_id) and not info.get("direct")
            yield from candidates(
                video_id=video_id,
                entry_keys=[short_hash(video_id, *_shown_by(info))] if is_a_page else [],
                url=url,
                direct=bool(info.get("direct")),
                named=True,
                **dict(details_of(info)),
            )
            return
        videos = map(self.under_site_id, _videos_in(info, url, web))
        yield from ordered_in_windows(videos, criteria)


def video_file(url: str) -> Candidate:
    return Candidate(video_id=url_id(url), url=url, direct=True)


def _shown_by(page: Info) -> list[str]:
    """What changes when a page comes to show another video."""
    if not is_plain_player(page):
        return [page["extractor_key"], str(page.get("id"))]
    sources = (
        each.get("manifest_url") or each.get("url") for each in page.get("formats") or [page]
    )
    return sorted({url_id(source) for source in sources if source})


def _videos_in(playlist: Info, url: str, web: Web, depth: int = 0) -> Iterator[Candidate]:
    for position, entry in enumerate(web.entries(playlist)):
        for video in _playlist_entry(entry, url, position):
            if video.entry is not None or not is_playlist(video.url):
                yield video
            elif depth < _DEEPEST:
                inner = web.extract(video.url)
                is_list = inner.get("_type") in _PLAYLISTS
                yield from _videos_in(inner, video.url, web, depth + 1) if is_list else [video]


def _playlist_entry(entry: Info, page_url: str, position: int) -> list[Candidate]:
    address = str(entry.get("url") or dig(entry, "formats", 0, "url") or "")
    details = dict(details_of(entry))
    refers_on = entry.get("_type") in ("url", "url_transparent")
    if refers_on and (own := candidates(video_id="-", url=address, followed=True, **details)):
        return [own[0].with_id(video_id_at(own[0].url))]
    # With no page of its own, it is found again by its place on this one.
    identity = id_of_player(entry) or f"{url_id(page_url)}-{entry.get('id') or position}"
    return candidates(video_id=identity, url=page_url, entry=position, **details)
