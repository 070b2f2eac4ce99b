"""Lasting changes: the picture moves, and comes to rest as something else."""

from typing import NamedTuple

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.keyframes.moments.stage import CELLS, Stage

# All areas are shares of the picture. A pointer or a ticking digit moves less than this.
MOVING = 0.003
SHORTEST_REST_S = 0.9
# A line of text is about this large. Before a camera, what arrives slowly must be a solid thing.
LEAST_CHANGE, LEAST_THING = 0.005, 0.01
# The sun going in changes the ground by less than this.
THING_LEVELS = 32
# A change is sudden, as a new slide is, if one tick holds this much of it.
SUDDEN_SHARE = 0.7
# A mark is a step of this many levels. A build adds marks, and loses under this many of its own.
MARK_LEVELS = 24
MOST_LOST = 0.002
_SQUARE = np.ones((3, 3), np.uint8)


class Rest(NamedTuple):
    """Its first and last tick."""

    first: int
    last: int


def find_rests(stage: Stage, end_s: float) -> list[Rest]:
    pictures, until_s = stage.pictures, [*stage.time_s[1:].tolist(), end_s]
    rests, first = [], 0
    for tick in range(1, len(stage) + 1):
        if (
            tick == len(stage)
            or stage.share_changed(pictures[tick - 1], pictures[tick]) > MOVING
            # Writing and typing add up, where in a filmed picture the light does.
            or (stage.is_drawn and stage.share_changed(pictures[first], pictures[tick]) > MOVING)
        ):
            if until_s[tick - 1] - stage.time_s[first] >= SHORTEST_REST_S:
                rests.append(Rest(first, tick - 1))
            first = tick
    return rests


def holds_still(stage: Stage) -> bool:
    return stage.share_changed(stage.pictures[0], stage.pictures[-1]) <= MOVING


def is_sudden(stage: Stage, before: Rest, after: Rest) -> bool:
    """Whether one picture gives way to another at a stroke."""
    pictures = stage.pictures[before.last : after.first + 1]
    if (
        len(pictures) > 3
        or (whole := stage.share_changed(pictures[0], pictures[-1])) < LEAST_CHANGE
    ):
        return False
    return max(map(stage.share_changed, pictures, pictures[1:])) > SUDDEN_SHARE * whole


def largest_thing(changed: Image) -> tuple[float, tuple[int, int, int, int]]:
    """The area and the box of the largest solid patch. Shifted edges and leaves are not solid."""
    solid = cv2.medianBlur(changed, 3)
    count, _, stats, _ = cv2.connectedComponentsWithStats(solid)
    if count == 1:
        return 0.0, (0, 0, 0, 0)
    left, top, width, height, area = stats[1 + stats[1:, cv2.CC_STAT_AREA].argmax()].tolist()
    return area / CELLS, (left, top, width, height)


def largest_swap(one: Image, other: Image) -> float:
    """The area of the largest thing that only one picture has, even where it is restless."""
    apart = cv2.absdiff(one.reshape(3, -1), other.reshape(3, -1)).max(axis=0).reshape(one.shape[1:])
    return largest_thing(np.asarray(apart > THING_LEVELS, np.uint8))[0]


def is_part_of(stage: Stage, part: Image, whole: Image) -> bool:
    """Whether `whole` shows every mark of `part`, as a slide does those of its earlier states."""
    before, after = (cv2.morphologyEx(p[0], cv2.MORPH_GRADIENT, _SQUARE) for p in (part, whole))
    # An old mark's own cell changes only if it goes. Its neighbours may be written on.
    ground = cv2.medianBlur(part[0], 7)
    is_mark = (cv2.absdiff(part[0], ground) > MARK_LEVELS // 2) | (before // 2 > after)
    lost = stage.changed(part, whole) & is_mark & (before > MARK_LEVELS)
    return bool(lost.sum() < MOST_LOST * CELLS)
