"""The subtitles that a site offers, and fetching one track."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from yt_dlp.networking import Request
from yt_dlp.networking.impersonate import ImpersonateTarget

from crawler.download.network import read_up_to
from crawler.download.session import WebSession
from crawler.media.subtitles import LARGEST_TRACK_BYTES
from crawler.models.speech import UNDETERMINED, Offer, language_tag
from crawler.platforms.base import Info

# The first repeats no line. None is a format that only its content shows.
_FORMATS = ("json3", "vtt", "srt", "ass", "ssa", "ttml", "dfxp", None)
_NOT_SPEECH = ("live_chat", "rechat", "danmaku")
# How YouTube and Vimeo mark what they heard, and the id of a YouTube track that has a name.
_HEARD = ("-orig", "-x-autogen")
_NOT_LANGUAGE = re.compile(r"^ai-|-x-autogen$|-[\w-]{11}$")
_MOST_SEGMENTS = 2000


def offers_in(info: Info) -> list[Offer]:
    return [*_offers(info, "subtitles"), *_offers(info, "automatic_captions")]


def _offers(info: Info, kind: str) -> Iterator[Offer]:
    spoken = language_tag(info.get("language") or _language_of_sound(info))
    tracks = info.get(kind) or {}
    # A dubbed video has an automatic track for each dub.
    is_dubbed = sum(str(name).endswith(_HEARD) for name in tracks) > 1
    for name, formats in tracks.items():
        usable = [each for each in formats if _is_usable(each)]
        if name in _NOT_SPEECH or not usable or f"{name}-orig" in tracks:
            continue
        best = min(usable, key=lambda each: _FORMATS.index(each.get("ext")))
        is_heard = str(name).endswith(_HEARD)
        is_automatic = kind != "subtitles" or is_heard or str(name).startswith("ai-")
        language = language_tag(_NOT_LANGUAGE.sub("", str(name or "")))
        is_spoken = UNDETERMINED != spoken.partition("-")[0] == language.partition("-")[0]
        yield Offer(
            language=language,
            automatic=is_automatic,
            spoken=is_spoken or (is_heard and not is_dubbed),
            url=None if best.get("data") else best["url"],
            text=best.get("data"),
            headers=best.get("http_headers") or info.get("http_headers") or {},
            impersonate=bool(best.get("impersonate")),
        )


def _language_of_sound(info: Info) -> Any:
    named = [each for each in info.get("formats") or () if each.get("language")]
    best: Info = max(named, key=lambda each: each.get("language_preference") or -1, default={})
    return best.get("language")


def _is_usable(track: Info) -> bool:
    """YouTube answers for its machine translations with a 429."""
    url = str(track.get("url") or "")
    is_fetchable = url.startswith(("http://", "https://")) and not track.get("fragments")
    is_translated = "tlang" in parse_qs(urlsplit(url).query) if is_fetchable else False
    return (
        track.get("ext") in _FORMATS
        and bool(track.get("data") or is_fetchable)
        and not is_translated
    )


def fetch_track(session: WebSession, offer: Offer) -> bytes:
    """A track of an HLS stream is a playlist of WebVTT files, which read well one after another."""
    session.ydl.served = set()
    url, content = _get(session, offer, offer.url or "")
    if not content.startswith(b"#EXTM3U"):
        return content
    lines = (line.strip() for line in content.decode(errors="replace").splitlines())
    # One file may be listed many times, each for a range of its bytes.
    names = dict.fromkeys(line for line in lines if line and line[0] != "#")
    if len(names) > _MOST_SEGMENTS:
        raise ValueError(f"it comes in over {_MOST_SEGMENTS:,} parts")
    joined = bytearray()
    for name in names:
        if len(joined) <= LARGEST_TRACK_BYTES:
            joined += _get(session, offer, urljoin(url, name))[1] + b"\n\n"
    return bytes(joined)


def _get(session: WebSession, offer: Offer, url: str) -> tuple[str, bytes]:
    disguise = {"impersonate": ImpersonateTarget()} if offer.impersonate else {}
    request = Request(url, headers=offer.headers, extensions=disguise)
    with session.classified(), session.ydl.urlopen(request) as response:
        return response.url, read_up_to(response.read, LARGEST_TRACK_BYTES + 1)
