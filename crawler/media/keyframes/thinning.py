"""Passes over the frames that show nothing new, before they cost a measurement."""

from collections.abc import Iterable, Iterator

import cv2

from crawler.media.keyframes.arrays import Image
from crawler.media.video.clock import holds_tick
from crawler.media.video.decode import DecodedFrame
from crawler.media.video.planes import glance, has_alpha

# A frame within this many levels a pixel of the last one kept is the same picture.
SAME_LEVELS = 1.2
# However still the picture, it is measured this often.
LONGEST_GAP_S = 0.4
# A cut is judged against the frames around it, so after a jump all are kept for a moment, and
# for a while longer all but repeats.
SUDDEN_LEVELS, REPEAT_LEVELS = 2.5, 0.15
ALERT_S, WATCHFUL_S = 0.4, 1.5


def thinned(frames: Iterable[DecodedFrame], every_s: float | None) -> Iterator[DecodedFrame]:
    """Keep the first and last, both sides of each jump, and those on screen at `every_s`."""
    passed: DecodedFrame | None = None
    kept: Image | None = None
    previous: Image | None = None
    kept_s = jump_s = 0.0
    for decoded in frames:
        time_s, picture = decoded.time_s, glance(decoded.frame)
        if jumps := _levels_apart(previous, picture) > SUDDEN_LEVELS:
            jump_s = time_s
        if passed and (
            jumps
            or time_s - passed.time_s > LONGEST_GAP_S
            or (every_s and holds_tick(passed.time_s, time_s, every_s))
        ):
            yield passed
        passed, previous = decoded, picture
        same = REPEAT_LEVELS if time_s - jump_s < WATCHFUL_S else SAME_LEVELS
        if (
            time_s - jump_s < ALERT_S
            or time_s - kept_s >= LONGEST_GAP_S
            or _levels_apart(kept, picture) > same
            or has_alpha(decoded.frame)  # a glance does not see it change
        ):
            passed, kept, kept_s = None, picture, time_s
            yield decoded
    if passed:
        yield passed


def _levels_apart(one: Image | None, other: Image) -> float:
    return 255 if one is None else cv2.norm(one, other, cv2.NORM_L1) / other.size
