"""Tiles, blinds, clock wipes and the like: one picture replaces another in place, in any order."""

from itertools import pairwise

import numpy as np

from crawler.media.keyframes.shots.interruptions import is_passing
from crawler.media.keyframes.shots.spans import changes_scene_gradually, extent, prominence, spans
from crawler.media.keyframes.shots.window import Transition, Window, likeness

SPANS_S = (0.4, 0.8, 1.4)
# With no pattern to go by, the ends must be far more unlike than a dissolve's.
MIN_DISTANCE = 1.0
CAUTION = 2.2
MAX_LAYOUT_LIKENESS = 0.5
# Pixels go straight from the old value to the new, where motion takes them up and down.
MAX_DETOUR = 2.4
# Neither half of the span holds less than this share of the change, nor one step more.
MIN_HALF_SHARE, MAX_STEP_SHARE = 0.3, 0.45
# A step belongs to the transition if it is this share of the mean step in the span.
BUSY_SHARE = 0.6
# Cut into this many legs, the change is still mostly not motion.
LEGS = 6
MIN_UNEXPLAINED_SHARE = 0.45


def find_mosaics(window: Window, strictness: float) -> list[Transition]:
    found: list[Transition] = []
    for _, a, middle, b in sorted(_direct_changes(window, strictness), reverse=True):
        if (
            not any(Transition(a, b).touches(other) for other in found)
            and likeness(window.luma[a], window.luma[b]) < MAX_LAYOUT_LIKENESS
            and changes_scene_gradually(window, a, b, CAUTION * strictness)
            and _stays_in_place(window, a, b)
        ):
            found.append(_extent(window, a, middle, b))
    return [mosaic for mosaic in found if not is_passing(window, mosaic)]


def _direct_changes(window: Window, strictness: float) -> list[tuple[float, int, int, int]]:
    """Return each span that goes far and nearly straight, after a score that rewards both."""
    rows = spans(window, SPANS_S)
    first, second = np.diff(np.cumsum(window.steps)[rows]).T
    path = first + second
    wanted = (path > MIN_DISTANCE * strictness) & (
        np.minimum(first, second) > MIN_HALF_SHARE * path
    )
    # A steady drift goes on outside the span as fast as inside it.
    wanted &= prominence(window, rows) > 1
    changes = []
    for (a, middle, b), length in zip(rows[wanted].tolist(), path[wanted].tolist(), strict=True):
        distance = window.distance(a, b)
        if (
            distance > max(MIN_DISTANCE * strictness, length / MAX_DETOUR)
            and window.steps[a + 1 : b + 1].max() < MAX_STEP_SHARE * distance
        ):
            changes.append((distance**2 / length, a, middle, b))
    return changes


def _extent(window: Window, a: int, middle: int, b: int) -> Transition:
    """Tiles arrive in fits and starts, so a lull inside the span does not end the transition."""
    ramp, steps = extent(window, a, middle, b), window.steps[a + 1 : b + 1]
    busy = a + 1 + np.flatnonzero(steps > BUSY_SHARE * steps.mean())
    return Transition(min(ramp.start, int(busy[0])), max(ramp.stop, int(busy[-1])))


def _stays_in_place(window: Window, a: int, b: int) -> bool:
    legs = list(pairwise(sorted({a + (b - a) * leg // LEGS for leg in range(LEGS + 1)})))
    unexplained = sum(float(window.residual(*leg).mean()) for leg in legs)
    return unexplained > MIN_UNEXPLAINED_SHARE * sum(window.distance(*leg) for leg in legs)
