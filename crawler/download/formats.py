"""Chooses the one format of a video that is downloaded."""

import re
from collections.abc import Iterator

from crawler.platforms.base import Info
from crawler.platforms.shared.renditions import distance, shorter_side
from crawler.storage.folders import VIDEO_SUFFIXES

# The others are storyboards, or need a program whose connections the guard would not see.
_PROTOCOLS = re.compile(
    r"https?|m3u8(_native)?|http_dash_segments(_generator)?|f4m|ism|bunnycdn|soopvod"
)
_UPSCALED = re.compile(r"-sr(-|$)")


def nearest_picture(resolution: int, offer: Info) -> Iterator[Info]:
    """A format selector for yt-dlp, which offers its formats with the best one last."""

    def rank(each: Info) -> tuple[float, ...]:
        # Extractors mark down what is damaged or watermarked. To yt-dlp, no mark is -1.
        preference = -1 if each.get("preference") is None else each["preference"]
        is_upscaled = bool(_UPSCALED.search(each["format_id"]))
        return -preference, is_upscaled, *distance(side_of(each), resolution)

    pictures = [
        each
        for each in reversed(offer["formats"])
        if each.get("vcodec") != "none" and _PROTOCOLS.fullmatch(each["protocol"])
    ]
    if chosen := min(pictures, key=rank, default=None):
        # yt-dlp takes it from the address, and then refuses to write a file such as video.php.
        is_named = f".{chosen['ext']}".lower() in VIDEO_SUFFIXES
        yield chosen if is_named else chosen | {"ext": "unknown_video"}


def side_of(offered: Info) -> int:
    return shorter_side(offered.get("width"), offered.get("height"))
