"""What an HLS or DASH manifest says of the stream that it lists."""

import re
from dataclasses import dataclass
from typing import Any

from yt_dlp.utils import float_or_none, parse_duration

from crawler.platforms.base import Info

_SEGMENT = re.compile(r"(?m)^#EXTINF:\s*([0-9.]+)")
_SKIPPED_ADS = re.compile(r"#ANVATO-SEGMENT-INFO|#UPLYNK-SEGMENT")  # yt-dlp leaves these out
_MPD = re.compile(r"<(?:\w+:)?MPD\b([^>]*)>")
_PERIOD = re.compile(r"<(?:\w+:)?Period\b([^>]*)>")


@dataclass(frozen=True)
class Manifest:
    duration_s: float
    """0 where it is not stated."""
    last_segment_s: float = 0
    periods: int = 1
    is_open: bool = False
    """More segments may follow."""


def read_manifest(page: bytes) -> Manifest | None:
    if b"#EXTINF" in page:
        return _playlist(page.decode(errors="replace"))
    if b"MPD" in page[:4096] and (root := _MPD.search(text := page.decode(errors="replace"))):
        periods = _PERIOD.findall(text)
        total_s = _seconds(root[1], "mediaPresentationDuration")
        total_s = total_s or sum(_seconds(period, "duration") for period in periods)
        return Manifest(total_s, periods=len(periods))
    return None


def manifest_of(chosen: Info, read: dict[str, Manifest]) -> Manifest | None:
    """The manifest of a format, among those that were `read` from each address."""
    if playlist := chosen.get("hls_media_playlist_data"):
        return _playlist(playlist)
    manifest = read.get(chosen.get("url", "")) or read.get(chosen.get("manifest_url", ""))
    fragments: Any = chosen.get("fragments")
    if manifest and fragments and isinstance(fragments, list):
        return Manifest(manifest.duration_s, fragments[-1].get("duration") or 0, manifest.periods)
    return manifest


def _playlist(text: str) -> Manifest:
    lengths_s = [float_or_none(length) or 0 for length in _SEGMENT.findall(text)] or [0]
    is_over = "#EXT-X-ENDLIST" in text or "#EXT-X-PLAYLIST-TYPE:VOD" in text
    total_s = 0 if _SKIPPED_ADS.search(text) else sum(lengths_s)
    return Manifest(total_s, lengths_s[-1], is_open=not is_over)


def _seconds(attributes: str, name: str) -> float:
    found = re.search(rf"""\b{name}\s*=\s*["']([^"']*)""", attributes)
    return float((found and parse_duration(found[1])) or 0)
