"""Hard cuts and jump cuts: one step that motion does not explain, among steps that it does."""

from collections.abc import Callable
from functools import partial

import numpy as np

from crawler.media.keyframes.shots.interruptions import is_disturbance
from crawler.media.keyframes.shots.window import Transition, Window, likeness

# Optical flow is costly, so only steps this large, and this far above their neighbours, get it.
MIN_STEP = 0.1
MIN_STEP_PROMINENCE = 1.15
UNRELATED_STEP = 0.7
# A new keyframe may shift the colours of a starved encode, but leaves its edges this alike.
SAME_DETAIL = 0.95
# A step is compared with this many on each side, no further away than this.
NEIGHBOURS = 3
NEIGHBOURHOOD_S = 0.3
# Animation and screen recordings repeat frames, which says nothing about their motion.
REPEAT_STEP = 0.05
REPEAT_SHARE = 0.12
# Change grows more slowly than the time between two samples, and stops growing altogether.
GAP_EXPONENT = 0.6
# Nor does it shrink much: one frame of animation can hold all the change of several.
SMALLEST_GAP_RATIO, LARGEST_GAP_RATIO = 0.7, 4.0
# A cut leaves this many times the usual unexplained change, plus a margin for calm footage.
PROMINENCE = 2.2
MARGIN = 0.07
# A jump of the camera is explained by motion, so this share of the plain step counts too.
STEP_SHARE = 0.2
# Pictures this unlike are a cut even among other cuts, if both hold for a moment. Those that
# share a layout may be two drawings of one animation, and need up to three times as much.
UNRELATED = 0.45
UNRELATED_PROMINENCE = 2.5
# They are a cut into or out of turmoil too, if one side is this much calmer for this long.
CALM_PROMINENCE, CALM_S = 6.0, 0.14
# Before a fixed camera a jump cut changes little, but this much more than anything near it.
STATIC_PROMINENCE, STATIC_S = 3.5, 0.4
MIN_STATIC_CHANGE = 0.02


def find_cuts(window: Window, strictness: float) -> list[Transition]:
    steps = window.steps
    rates = steps / window.gaps_s**GAP_EXPONENT
    calmer = np.minimum(np.roll(rates, 1), np.roll(rates, -1))
    candidates = (steps > MIN_STEP * strictness) & (rates > MIN_STEP_PROMINENCE * calmer)
    candidates &= ~window.has_drifted
    return [
        Transition(index, index)
        for index in np.flatnonzero(candidates).tolist()
        if _stands_out(window, index, strictness) and not is_disturbance(window, index)
    ]


def _stands_out(window: Window, index: int, strictness: float) -> bool:
    step = window.steps[index]
    usual_step = _usual(window, index, window.steps.item)
    if step < min(MIN_STEP_PROMINENCE * usual_step, UNRELATED_STEP):
        return False
    if likeness(window.detail[index - 1], window.detail[index]) > SAME_DETAIL**strictness:
        return False
    return (
        _replaces_picture(window, index, strictness)
        or _breaks_motion(window, index, strictness)
        or _breaks_stillness(window, index, strictness)
    )


def _replaces_picture(window: Window, index: int, strictness: float) -> bool:
    change = _change(window, index)
    related = max(0.0, likeness(window.luma[index - 1], window.luma[index]))
    if change < UNRELATED * (1 + 2 * related) * strictness:
        return False
    adjacent = [i for i in (index - 1, index + 1) if 0 < i < len(window)]
    if all(change > UNRELATED_PROMINENCE * _change(window, i) for i in adjacent):
        return True
    sides = [window.beyond(index, direction, CALM_S) for direction in (-1, 1)]
    return any(
        len(side) > 1 and all(change > CALM_PROMINENCE * _change(window, i) for i in side)
        for side in sides
    )


def _breaks_motion(window: Window, index: int, strictness: float) -> bool:
    change = _change(window, index)
    if change < MARGIN * strictness:
        return False
    usual = _usual(window, index, partial(_change, window))
    return change > usual + ((PROMINENCE - 1) * usual + MARGIN) * strictness


def _breaks_stillness(window: Window, index: int, strictness: float) -> bool:
    near = [*window.beyond(index, -1, STATIC_S), *window.beyond(index, 1, STATIC_S)]
    # The largest may be a subtitle that changes a moment later.
    runner_up = sorted([0.0, 0.0, *window.steps[near].tolist()])[-2]
    return bool(
        window.picture_distance(index - 1, index) > STATIC_PROMINENCE * strictness * runner_up
        and window.unexplained(index - 1, index) > MIN_STATIC_CHANGE * strictness
    )


def _change(window: Window, index: int) -> float:
    if index == 0:
        return 0.0
    return window.unexplained(index - 1, index) + STEP_SHARE * window.picture_distance(
        index - 1, index
    )


def _usual(window: Window, index: int, measure: Callable[[int], float]) -> float:
    """What `measure` would give for the step at `index` if the shot went on."""
    repeat = min(REPEAT_STEP, REPEAT_SHARE * window.steps[index])
    sides = []
    for direction in (-1, 1):
        near = [i for i in window.beyond(index, direction, NEIGHBOURHOOD_S) if i > 0]
        moving = [i for i in near if window.steps[i] > repeat] or near[:1]
        sides.append([measure(i) * _gap_factor(window, index, i) for i in moving[:NEIGHBOURS]])
    nearest = [side[0] for side in sides if side]
    # The largest may be the other end of a short shot.
    runner_up = sorted([0.0, 0.0, *sides[0], *sides[1]])[-2]
    return (sum(nearest) / max(1, len(nearest)) + runner_up) / 2


def _gap_factor(window: Window, index: int, neighbour: int) -> float:
    ratio = window.gaps_s[index] / window.gaps_s[neighbour]
    return float(min(max(ratio, SMALLEST_GAP_RATIO), LARGEST_GAP_RATIO) ** GAP_EXPONENT)
