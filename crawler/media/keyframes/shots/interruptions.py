"""Tells flashes, lamps, glitches and passing hands from edits: the picture stays or returns."""

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.keyframes.shots.window import DETAIL_BLUR, Transition, Window, likeness

# Light moves every pixel the same way: this share of the change is in one direction.
ONE_SIDED = 0.9
# A lamp moves the mean luma by at least this many levels, and leaves the edges where they were.
LAMP_LEVELS = 10.0
LAMP_LIKENESS = 0.6
# Edges weaker than this many levels are mostly noise.
EDGE_FLOOR = 1.5
# A damaged frame or a passing object is gone within this many frames.
GLITCH_FRAMES = 2.5
# A flash lifts the mean luma by this many levels, and the brighter it is the longer it may last.
FLASH_LEVELS, LONGEST_FLASH_S = 15.0, 0.25
GLARE_LEVELS, LONGEST_GLARE_S = 80.0, 1.2
# Glare washes the picture out to this mean luma, which few bright shots reach.
WASHED_OUT = 195.0
# What crosses the lens is gone within this time, and leaves the picture within this distance.
LONGEST_PASSING_S, PASSED_DISTANCE = 0.6, 0.4
# The picture is back once its distance is this share of the distance to the intruder.
RETURN_SHARE = 0.55
# The shot has moved on meanwhile, so after light it is enough that the two are this alike.
RETURN_LIKENESS = 0.7
RETURN_UNEXPLAINED = 0.45


def is_disturbance(window: Window, index: int) -> bool:
    """Whether the step at `index` is a lamp, or either end of a flash or glitch."""
    return (
        _is_relit(window, index - 1, index)
        or _comes_back(window, index - 1, index)
        or _comes_back(window, index, index - 1)
    )


def is_same_scene(window: Window, a: int, b: int) -> bool:
    """Whether two frames on either side of a spell of light or dark show the same thing."""
    return (
        likeness(window.luma[a], window.luma[b]) > RETURN_LIKENESS
        and window.unexplained(a, b) < RETURN_UNEXPLAINED
    )


def is_passing(window: Window, found: Transition) -> bool:
    """Whether a transition is only a flash, a hand or a passer-by arriving or leaving."""
    before, after = found.start - 1, found.stop
    if before < 0 or after >= len(window):
        return False
    near = RETURN_SHARE * window.distance(before, after)
    return any(
        _comes_back(window, home, away)
        or any(
            window.distance(home, later) < min(near, PASSED_DISTANCE)
            for later in window.beyond(away, 1 if away > home else -1, LONGEST_PASSING_S)
        )
        for home, away in ((before, after), (after, before))
    )


def _is_relit(window: Window, a: int, b: int) -> bool:
    return bool(
        abs(window.brightness[a] - window.brightness[b]) > LAMP_LEVELS
        and _is_one_sided(window, a, b)
        and likeness(_edges(window.detail[a]), _edges(window.detail[b])) > LAMP_LIKENESS
    )


def _is_one_sided(window: Window, a: int, b: int) -> bool:
    change = window.luma[b] - window.luma[a]
    return bool(abs(change.sum()) > ONE_SIDED * np.abs(change).sum())


def _edges(detail: Image) -> Image:
    """Detail at an even strength, since a lamp lights some parts more than others."""
    return np.asarray(detail / (cv2.blur(np.abs(detail), DETAIL_BLUR) + EDGE_FLOOR))


def _comes_back(window: Window, home: int, away: int) -> bool:
    """Whether the picture at `home` returns soon after giving way to the one at `away`."""
    departure = window.distance(home, away)
    lifts = window.brightness - window.brightness[home]
    headroom = WASHED_OUT - window.brightness[home]
    peak = float(lifts[away])
    brightens = peak > GLARE_LEVELS or (peak > 0 and _is_one_sided(window, home, away))
    for later in window.beyond(away, 1 if away > home else -1, LONGEST_GLARE_S):
        elapsed_s = abs(window.time_s[later] - window.time_s[away])
        brief = elapsed_s < LONGEST_FLASH_S
        lit = brightens and peak > (FLASH_LEVELS if brief else max(GLARE_LEVELS, headroom))
        if not lit and not brief:
            break
        if (lit or elapsed_s < GLITCH_FRAMES * window.frame_s) and (
            window.distance(home, later) < RETURN_SHARE * departure
        ):
            return True
        if lit and lifts[later] < peak / 2 and is_same_scene(window, home, later):
            return True
        peak = max(peak, float(lifts[later]))
    return False
