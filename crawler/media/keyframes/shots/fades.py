"""Fades: the picture drains into black, white or another plain colour, or emerges from it."""

from collections.abc import Iterator

import numpy as np

from crawler.media.arrays import Series
from crawler.media.keyframes.measure import BLANK_CONTRAST, BLANK_SHARPNESS
from crawler.media.keyframes.shots.interruptions import is_same_scene
from crawler.media.keyframes.shots.window import Transition, Window, likeness

# Between these, a plain frame is a colour card, which is a shot unless it is faded through.
DARKEST_COLOUR, LIGHTEST_COLOUR = 32, 215
# A watermark keeps within this share of an edge, and covers less than this share of the picture.
WATERMARK_MARGIN, LARGEST_WATERMARK = 0.3, 0.06
# Subtitles and logos outlast a fade, so a dip to this share of the contrast around it counts.
DIP_SHARE = 0.45
DIP_REACH_S = 0.6
# The floor of a dip holds the frames within this factor of its lowest contrast.
FLOOR_FACTOR = 1.15
LONGEST_FLOOR_S = 0.5
# Half-way down a fade the picture is still the same; under a passing hand it is not.
DRAINED_LIKENESS = 0.6
# A fade also moves the mean luma by this many levels; a pan onto a bare wall does not.
DRAINED_LEVELS = 15.0
LONGEST_RAMP_S = 2.0
# A ramp is over when contrast grows by less than this factor in `RAMP_STEP_S`...
RAMP_GROWTH = 1.03
RAMP_STEP_S = 0.11
# ...or at a cut between two frames that both have something to see.
CUT_LIKENESS = 0.5
VISIBLE_CONTRAST = 8.0
# The same picture after a blank this short was interrupted by a flash or a lamp, not edited.
LONGEST_INTERRUPTION_S = 1.0


def find_fades(window: Window, strictness: float) -> list[Transition]:
    """Return each blank run or dip with its ramps; one may reach the edge of the window."""
    flat = (window.contrast < BLANK_CONTRAST) & (window.sharpness < BLANK_SHARPNESS)
    flat |= _briefly_bare(window)
    extreme = (window.brightness < DARKEST_COLOUR) | (window.brightness > LIGHTEST_COLOUR)
    fades = [(run, _with_ramps(window, run)) for run in _runs(flat & extreme)]
    for floor in _dips(window, strictness):
        if not any(floor.touches(fade) for _, fade in fades):
            fade = _with_ramps(window, floor)
            if _is_faded_through(window, floor, fade, strictness):
                fades.append((floor, fade))
    return [fade for floor, fade in fades if not _is_interruption(window, floor, fade)]


def _briefly_bare(window: Window) -> Series:
    """Where the picture is blank for a moment, but for a watermark near its edge."""
    luma = window.luma
    dim = np.flatnonzero(window.brightness < DARKEST_COLOUR)
    down, across = (round(WATERMARK_MARGIN * side) for side in luma.shape[1:])
    middles = luma[dim, down:-down, across:-across]
    darkest = middles.min(axis=(1, 2), keepdims=True)
    marked = (luma[dim] > darkest + BLANK_CONTRAST).mean(axis=(1, 2))
    bare = np.zeros(len(window), bool)
    bare[dim] = (np.ptp(middles, axis=(1, 2)) < BLANK_CONTRAST) & (marked < LARGEST_WATERMARK)
    for run in _runs(bare):
        until_s = window.time_s[run.stop] if run.stop < len(window) else np.inf
        bare[run.start : run.stop] = until_s - window.time_s[run.start] < LONGEST_RAMP_S
    return bare


def _runs(mask: Series) -> list[Transition]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [Transition(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def _dips(window: Window, strictness: float) -> Iterator[Transition]:
    """Yield the floor of each brief, deep dip in contrast, lowest first."""
    contrast = window.contrast
    inner = contrast[1:-1]
    minima = 1 + np.flatnonzero((inner < contrast[:-2]) & (inner <= contrast[2:]))
    for index in sorted(minima.tolist(), key=contrast.item):
        rim = min(contrast[window.beyond(index, side, DIP_REACH_S)].max() for side in (-1, 1))
        if contrast[index] * strictness < DIP_SHARE * rim:
            low = contrast <= max(BLANK_CONTRAST, contrast[index] * FLOOR_FACTOR)
            floor = next(run for run in _runs(low) if run.start <= index < run.stop)
            if window.time_s[floor.stop - 1] - window.time_s[floor.start] < LONGEST_FLOOR_S:
                yield floor


def _is_faded_through(
    window: Window, floor: Transition, fade: Transition, strictness: float
) -> bool:
    if fade.start == 0 or fade.stop == len(window):
        return False
    rim = min(window.contrast[fade.start - 1], window.contrast[fade.stop])
    lowest = window.contrast[floor.start : floor.stop].min()
    return bool(lowest * strictness < DIP_SHARE * rim) and (
        _drains(window, range(fade.start - 1, floor.start))
        or _drains(window, range(fade.stop, floor.stop - 1, -1))
    )


def _drains(window: Window, ramp: range) -> bool:
    """Whether the picture that starts `ramp` loses half its contrast and is still itself."""
    faint = [i for i in ramp if window.contrast[i] < window.contrast[ramp[0]] / 2]
    return bool(
        faint
        and likeness(window.luma[ramp[0]], window.luma[faint[0]]) > DRAINED_LIKENESS
        and abs(window.brightness[ramp[0]] - window.brightness[ramp[-1]]) > DRAINED_LEVELS
    )


def _is_interruption(window: Window, floor: Transition, fade: Transition) -> bool:
    return bool(
        fade.start > 0
        and fade.stop < len(window)
        and window.time_s[floor.stop] - window.time_s[floor.start] < LONGEST_INTERRUPTION_S
        and is_same_scene(window, fade.start - 1, fade.stop)
    )


def _with_ramps(window: Window, floor: Transition) -> Transition:
    return Transition(_ramp_end(window, floor.start, -1) + 1, _ramp_end(window, floor.stop - 1, 1))


def _ramp_end(window: Window, lowest: int, direction: int) -> int:
    """Walk away from the floor of a fade to the first frame at full contrast."""
    contrast = window.contrast
    index = lowest + direction
    for index in window.beyond(lowest, direction, LONGEST_RAMP_S):
        ahead = window.beyond(index, direction, RAMP_STEP_S)
        if not ahead or contrast[ahead[-1]] < contrast[index] * RAMP_GROWTH:
            break
        if (
            contrast[index] > max(VISIBLE_CONTRAST, 2 * contrast[lowest])
            and likeness(window.luma[index], window.luma[ahead[0]]) < CUT_LIKENESS
        ):
            break
    return index
