"""Whips, zooms, pushes and other effects: a moment of turmoil between two unrelated, calm shots."""

import numpy as np

from crawler.media.keyframes.shots.interruptions import is_passing
from crawler.media.keyframes.shots.spans import changes_scene_gradually, prominence, spans
from crawler.media.keyframes.shots.window import Transition, Window, likeness

SPANS_S = (0.13, 0.25, 0.4, 0.6)
MIN_DISTANCE = 0.8
# A real pan gathers speed; an effect changes this many times faster than the calm on both sides.
PROMINENCE = 4.0
# A step belongs to the turmoil if it is this share of the mean step in the span.
BUSY_SHARE = 0.4
# Animation and converted frame rates pause for this many frames even in an effect.
REPEATED_FRAMES = 1
# Turmoil is weak evidence, so its ends must be more unlike than a dissolve's.
MAX_LAYOUT_LIKENESS = 0.5
CAUTION = 1.8


def find_bursts(window: Window, strictness: float) -> list[Transition]:
    found: list[Transition] = []
    for a, b in _turmoils(window, strictness):
        if (
            not any(Transition(a, b).touches(other) for other in found)
            and window.distance(a, b) > MIN_DISTANCE * strictness
            and likeness(window.luma[a], window.luma[b]) < MAX_LAYOUT_LIKENESS
            and (burst := _unbroken(window, a, b))
            and changes_scene_gradually(window, a, b, CAUTION * strictness)
        ):
            found.append(burst)
    return [burst for burst in found if not is_passing(window, burst)]


def _turmoils(window: Window, strictness: float) -> list[list[int]]:
    """Return the ends of each span that changes far faster than its surroundings, largest first."""
    rows = spans(window, SPANS_S)
    first, _, last = np.cumsum(window.steps)[rows].T
    ratios = prominence(window, rows)
    wanted = (ratios > PROMINENCE * strictness**0.5) & (last - first > MIN_DISTANCE * strictness)
    order = np.argsort((first - last)[wanted])
    return list(rows[wanted][order, ::2].tolist())


def _unbroken(window: Window, a: int, b: int) -> Transition | None:
    """Return the turmoil in a span, unless it pauses, as it would for a short shot."""
    steps = window.steps[a + 1 : b + 1]
    busy = np.flatnonzero(steps > BUSY_SHARE * steps.mean())
    if np.diff(busy).max(initial=0) > 1 + REPEATED_FRAMES:
        return None
    return Transition(a + 1 + int(busy[0]), a + 1 + int(busy[-1]))
