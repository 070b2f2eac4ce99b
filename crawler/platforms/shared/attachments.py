"""The videos that a feed's entry attaches, each in the rendition that suits best."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from crawler.models.speech import Offer, is_in, language_tag
from crawler.platforms.shared.parsing import seconds
from crawler.platforms.shared.renditions import distance, shorter_side
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import clean_url, file_name, is_on

_STREAM_SUFFIXES = (".m3u8", ".mpd")
_STREAM_TYPES = ("mpegurl", "dash+xml")
_MOST_PER_ENTRY = 200
_STRUCTURE = re.compile(
    rb"<(/?)[\w.-]+:(group|alternateEnclosure|source|transcript|subTitle)(?=[\s/>])"
    rb"""((?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>"""
)
_MARK = b'<media:content xmlns:media="http://search.yahoo.com/mrss/" stands-for="%s%s"%s/>'
_MAIN = "main"


@dataclass(frozen=True)
class Attachment:
    url: str
    type: str
    side: int
    bitrate: str | None
    duration_s: float | None
    is_sample: bool
    is_default: bool
    group: object
    """Shared by the renditions of one video, where the feed says which they are."""

    @property
    def is_stream(self) -> bool:
        return self.type.endswith(_STREAM_TYPES) or self._suffix in _STREAM_SUFFIXES

    @property
    def is_video(self) -> bool:
        if "torrent" in self.type or self._suffix == ".torrent" or is_on(self.url, "onion"):
            return False
        by_name = self._suffix in VIDEO_SUFFIXES and not self.type.startswith(("audio", "image"))
        return self.type.startswith("video") or self.is_stream or by_name

    @property
    def _suffix(self) -> str:
        return file_name(self.url).suffix.lower()


def with_structure_marked(document: bytes) -> bytes:
    """feedparser drops or overwrites these elements, but lists each `media:content` in order."""

    def marked(tag: re.Match[bytes]) -> bytes:
        return _MARK % (tag[1], tag[2], tag[3].removesuffix(b"/")) + tag[0]

    return _STRUCTURE.sub(marked, document)


def attachments_of(entry: Any, base: str) -> list[Attachment]:
    found: list[tuple[Any, object]] = []
    group: int | None = None
    alternate: dict[str, str] | None = None
    for place, media in enumerate(entry.get("media_content", [])):
        match media.get("stands-for"):
            case None:
                found.append((media, group))
            case "group" | "/group" as tag:
                group = place if tag == "group" else None
            case "alternateEnclosure" | "/alternateEnclosure" as tag:
                alternate = media if tag == "alternateEnclosure" else None
            case "source" if alternate:
                kind = media.get("contenttype") or alternate.get("type")
                # Another `rel` is other content, such as a trailer.
                rel = (alternate.get("rel") or "default").replace("default", _MAIN)
                found.append((alternate | {"url": media.get("uri"), "type": kind}, rel))
    # Beside Media RSS, an enclosure repeats its video for plainer readers.
    has_video = any(each.is_video for each in _read(found, base) if each.group != _MAIN)
    found += [(media, _MAIN if has_video else None) for media in entry.get("enclosures", [])]
    return _read(found, base)


def transcripts_of(entry: Any, base: str, feed_language: str | None) -> list[Offer]:
    spoken = language_tag(feed_language)
    return [
        Offer(language=language, spoken=is_in(language, spoken), url=url)
        for media in entry.get("media_content", [])[:_MOST_PER_ENTRY]
        if media.get("stands-for") in ("transcript", "subTitle")
        and not str(media.get("type")).startswith(("text/html", "application/smil"))
        and (url := address_of(media, base))
        for language in [language_tag(media.get("language") or media.get("lang") or spoken)]
    ]


def best_of_each_video(attachments: list[Attachment], resolution: int) -> list[Attachment]:
    """A sample counts only in an entry that has nothing else."""
    playable = [each for each in attachments if each.is_video]
    playable = [each for each in playable if not each.is_sample] or playable
    groups: defaultdict[object, list[Attachment]] = defaultdict(list)
    for each in playable:
        if each.group != _MAIN:
            groups[each.group or _group_for(each, groups)].append(each)
    videos = [groups[key] for key in sorted(groups, key=lambda key: isinstance(key, str))]
    if all(isinstance(key, str) for key in groups):
        videos.insert(0, [])
    urls = {each.url for video in videos for each in video}
    videos[0] += [each for each in playable if each.group == _MAIN and each.url not in urls]
    return [
        min(video, key=lambda each: (distance(each.side, resolution), not each.is_default))
        for video in videos
        if video
    ]


def address_of(element: Any, base: str) -> str | None:
    try:
        reference = (element.get("url") or element.get("href") or "").strip()
        reference = re.sub(r"^(?=www\.[\w.-]+/)", "https://", reference)
        return clean_url(urljoin(base, reference)) if reference else None
    except ValueError:
        return None


def _read(found: list[tuple[Any, object]], base: str) -> list[Attachment]:
    return [
        Attachment(
            url=url,
            type=str(media.get("type") or media.get("medium") or "").lower(),
            side=shorter_side(media.get("width"), media.get("height")),
            bitrate=media.get("bitrate"),
            duration_s=seconds(media.get("duration")),
            is_sample=str(media.get("expression")).lower() == "sample",
            is_default="true" in (media.get("isdefault"), media.get("default")),
            group=("group", group) if isinstance(group, int) else group,
        )
        for media, group in found[:_MOST_PER_ENTRY]
        if (url := address_of(media, base))
    ]


def _group_for(loose: Attachment, groups: dict[object, list[Attachment]]) -> object:
    """Ungrouped files are different videos by the standard, but many feeds list renditions so."""
    for key, members in groups.items():
        is_listed = any(loose.url == each.url for each in members)
        if is_listed or all(_look_like_renditions(loose, each) for each in members):
            return key
    return loose


def _look_like_renditions(one: Attachment, other: Attachment) -> bool:
    if one.duration_s and other.duration_s and abs(one.duration_s - other.duration_s) > 1.5:
        return False
    sizes = ((one.side, other.side), (one.bitrate, other.bitrate))
    if any(a and b and a != b for a, b in sizes) or one.is_stream != other.is_stream:
        return True
    name, other_name = file_name(one.url), file_name(other.url)
    differ_in_kind = (name.suffix, one.type) != (other_name.suffix, other.type)
    return differ_in_kind and (one.is_stream or name.stem == other_name.stem)
