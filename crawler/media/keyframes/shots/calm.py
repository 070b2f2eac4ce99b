"""Keeps stills out of the turbulent part of a short shot, which may hide an unknown effect."""

from collections.abc import Sequence

import numpy as np

# A longer shot may show several things, and must stay open to a still of each.
LONGEST_SHOT_S = 2.5
# A shot is turbulent if some step is this large, and this many times its calmest.
TURBULENT_STEP = 0.3
TURBULENT_RATIO = 5.0
# The calm part reaches as far as steps stay within this factor of the calmest, plus some noise.
CALM_RATIO, CALM_NOISE = 1.5, 0.02
# A frame is only as calm as the steps this many samples around it, since frames may repeat.
REACH = 2


def calm_part(frames: range, time_s: Sequence[float], steps: Sequence[float]) -> range:
    """Return `frames`, or only its calmest stretch if the rest is turbulent."""
    if len(frames) <= 2 * REACH or time_s[frames[-1]] - time_s[frames[0]] > LONGEST_SHOT_S:
        return frames
    inner = np.pad(steps[frames.start + 1 : frames.stop], REACH, "edge")
    unrest = np.lib.stride_tricks.sliding_window_view(inner, 2 * REACH).max(axis=1)
    calmest = int(unrest.argmin())
    if unrest.max() < max(TURBULENT_STEP, TURBULENT_RATIO * unrest[calmest]):
        return frames
    restless = np.flatnonzero(unrest > CALM_RATIO * unrest[calmest] + CALM_NOISE)
    start = restless[restless < calmest].max(initial=-1) + 1
    stop = restless[restless > calmest].min(initial=len(frames))
    return frames[start:stop]
