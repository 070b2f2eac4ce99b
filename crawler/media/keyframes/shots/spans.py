"""The stretches of a window in which gradual transitions are looked for."""

from collections.abc import Iterable

import numpy as np

from crawler.media.arrays import Series
from crawler.media.keyframes.shots.window import Transition, Window, dots

# Spans of one length start this many times per length: closer ones would say the same.
STARTS_PER_SPAN = 8
# A span that changes mostly in one step holds a cut.
MAX_STEP_SHARE = 0.7
# In a fast effect every step is that large, and none exceeds their median by this factor.
EVEN_STEPS = 1.25
# Light, focus and titles change the edges, but leave most of the picture where it was.
MIN_UNEXPLAINED = 0.32
# A span is compared with this much time before and after it.
SURROUND_S = 0.3
# Keeps repeated timestamps and frozen pictures from dividing by zero.
EPSILON = 1e-9
# The mix is followed outwards, looking this far ahead, until it slows to this share of its pace.
RAMP_STEP_S = 0.09
RAMP_PACE = 0.25
LONGEST_RAMP_S = 1.5
# A step this many times the largest inside the span is a cut, where the ramp must end.
CUT_STEP = 2.0


def spans(window: Window, lengths_s: Iterable[float]) -> Series:
    """Return rows of first, middle and last sample, for spans of about each length."""
    time_s = window.time_s
    rows = []
    for length_s in lengths_s:
        _, middle = np.unique(time_s // (length_s / STARTS_PER_SPAN), return_index=True)
        reach_s = (length_s + window.frame_s) / 2
        first = np.minimum(time_s.searchsorted(time_s[middle] - reach_s), middle - 1)
        last = np.maximum(time_s.searchsorted(time_s[middle] + reach_s) - 1, middle + 1)
        rows.append(np.column_stack([first, middle, last])[(first >= 0) & (last < len(window))])
    return np.unique(np.concatenate(rows), axis=0)


def prominence(window: Window, rows: Series) -> Series:
    """How many times faster each span changes than the busier of the moments around it."""
    time_s = window.time_s
    first_s, _, last_s = time_s[rows].T
    marks_s = np.array([first_s - SURROUND_S, first_s, last_s, last_s + SURROUND_S])
    travelled = np.interp(marks_s, time_s, np.cumsum(window.steps))
    before, during, after = np.diff(travelled, axis=0) / (np.diff(marks_s, axis=0) + EPSILON)
    surrounded = (marks_s[0] >= time_s[0]) & (marks_s[-1] <= time_s[-1])
    return np.where(surrounded, during / (np.maximum(before, after) + EPSILON), 0)


def changes_scene_gradually(window: Window, a: int, b: int, strictness: float) -> bool:
    """Whether most of the picture is replaced between two samples, and not in a single step."""
    return is_gradual(window, a, b) and bool(
        np.median(window.residual(a, b)) > MIN_UNEXPLAINED * strictness
    )


def is_gradual(window: Window, a: int, b: int) -> bool:
    steps = window.steps[a + 1 : b + 1]
    largest = max(MAX_STEP_SHARE * window.distance(a, b), EVEN_STEPS * np.median(steps))
    return bool(steps.max() <= largest)


def extent(window: Window, a: int, middle: int, b: int) -> Transition:
    """Follow the mix outwards from the middle of a span to where it stops changing."""
    time_s = window.time_s
    mix = dots(window.luma, window.luma[b] - window.luma[a])
    slowest = RAMP_PACE * (mix[b] - mix[a]) / (time_s[b] - time_s[a] + EPSILON)

    cut_step = CUT_STEP * window.steps[a + 1 : b + 1].max()

    def end(direction: int) -> int:
        index = middle
        for index in window.beyond(middle, direction, LONGEST_RAMP_S):
            ahead = window.beyond(index, direction, RAMP_STEP_S)
            if not ahead or max(window.steps[i + (direction < 0)] for i in ahead) > cut_step:
                break
            if (mix[ahead[-1]] - mix[index]) / (
                time_s[ahead[-1]] - time_s[index] + EPSILON
            ) < slowest:
                break
        return index

    return Transition(end(-1) + 1, end(1))
