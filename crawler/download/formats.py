"""Chooses the format of a video that is downloaded, and that of its sound."""

import re
from collections.abc import Iterator

from crawler.platforms.base import Info
from crawler.platforms.shared.renditions import distance, shorter_side
from crawler.storage.folders import VIDEO_SUFFIXES

# The others are storyboards, or need a program whose connections the guard would not see.
_PROTOCOLS = re.compile(
    r"https?|m3u8(_native)?|http_dash_segments(_generator)?|f4m|ism|bunnycdn|soopvod"
)
SOUND_EXTENSION = "m4a"  # whatever it holds, so that it cannot take the picture's name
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


def picture_and_sound(resolution: int, offer: Info) -> Iterator[Info]:
    """The same picture, and after it a format for the sound if the picture may have none."""
    for picture in nearest_picture(resolution, offer):
        yield picture
        usable = [each for each in offer["formats"] if _PROTOCOLS.fullmatch(each["protocol"])]
        heard = [each for each in usable if each.get("acodec") != "none"]
        alone = [each for each in heard if each.get("vcodec") == "none"]
        if picture.get("acodec") == "none":
            alone = alone or sorted(heard, key=side_of)[:1]
        if alone and picture.get("acodec") in ("none", None):
            best = max(reversed(alone), key=_fit_of_sound)
            yield best | {"ext": SOUND_EXTENSION, "is_sound": True}


def _fit_of_sound(offered: Info) -> tuple[float, bool]:
    """The original language, then AAC, which plays wherever H.264 does."""
    is_aac = str(offered.get("acodec")).startswith(("mp4a", "aac"))
    return offered.get("language_preference") or -1, is_aac


def side_of(offered: Info) -> int:
    return shorter_side(offered.get("width"), offered.get("height"))
