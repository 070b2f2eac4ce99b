"""Passes over the frames that show nothing new, before they cost a measurement."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2

from crawler.media.arrays import Image
from crawler.media.video.clock import holds_tick
from crawler.media.video.decode import DecodedFrame
from crawler.media.video.planes import glance, has_alpha

# A frame within this many levels a pixel of the last one kept is the same picture.
SAME_LEVELS = 1.2
# However still the picture, it is measured this often, or less often if it is frozen.
LONGEST_GAP_S = 0.4
FROZEN_LEVELS, LONGEST_FROZEN_GAP_S = 0.02, 1.2
# A cut is judged against the frames around it, so after a jump all are kept for a moment, and
# for a while longer all but repeats.
SUDDEN_LEVELS, REPEAT_LEVELS = 2.5, 0.15
ALERT_S, WATCHFUL_S = 0.4, 1.5
# Where the last step is under this share of the change since the kept frame, the picture drifted.
DRIFTED_SHARE = 0.7
# A packet that claims to repeat its frame is believed for this long.
LONGEST_REPEAT_S = 0.2


def thinned(frames: Iterable[DecodedFrame], every_s: float | None) -> Iterator[DecodedFrame]:
    """Keep the first and last, both sides of each jump, and those on screen at `every_s`."""
    passed: DecodedFrame | None = None
    kept: Image | None = None
    previous: Image | None = None
    kept_s = jump_s = glanced_s = drift = 0.0
    for decoded in frames:
        time_s = decoded.time_s
        is_due = time_s - kept_s >= LONGEST_GAP_S
        if previous is not None and decoded.is_repeat and time_s - glanced_s < LONGEST_REPEAT_S:
            picture, step = previous, 0.0
        else:
            picture, glanced_s = glance(decoded.frame), time_s
            step = _levels_apart(previous, picture)
        if step > SUDDEN_LEVELS:
            jump_s = time_s
        if kept is previous:
            drift = step
        elif step:
            drift = _levels_apart(kept, picture)
        if step < min(SUDDEN_LEVELS, DRIFTED_SHARE * drift):
            decoded = replace(decoded, has_drifted=True)
        is_wanted = (
            time_s - jump_s < ALERT_S
            or drift > (REPEAT_LEVELS if time_s - jump_s < WATCHFUL_S else SAME_LEVELS)
            or (is_due and (drift > FROZEN_LEVELS or time_s - kept_s >= LONGEST_FROZEN_GAP_S))
            or has_alpha(decoded.frame)  # a glance does not see it change
        )
        if passed and (
            step > SUDDEN_LEVELS
            or (is_wanted and drift > FROZEN_LEVELS and passed.time_s - kept_s >= LONGEST_GAP_S)
            or time_s - passed.time_s > LONGEST_GAP_S
            or (every_s and holds_tick(passed.time_s, time_s, every_s))
        ):
            yield passed
        passed, previous = decoded, picture
        if is_wanted:
            passed, kept, kept_s = None, picture, time_s
            yield decoded
    if passed:
        yield passed


def _levels_apart(one: Image | None, other: Image) -> float:
    return 255 if one is None else cv2.norm(one, other, cv2.NORM_L1) / other.size
