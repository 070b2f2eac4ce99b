"""Turns what the detectors found, overlaps and all, into shots and the part of each for stills."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from crawler.media.keyframes.shots.window import HELD_S, Transition

# What lies between two cuts for less than this is a flash frame, not a shot.
SHORTEST_SHOT_S = 0.075
# The ends of a gradual transition are uncertain, so a shot beside one must be longer by a share
# of its length, up to a limit.
DOUBT_SHARE, LONGEST_DOUBT_S = 0.2, 0.12
# For the same reason, stills keep this far from one, plus a share of its length.
GUARD_S, GUARD_SHARE = 0.2, 0.5
# A cut may have a blended or badly coded frame beside it.
CUT_GUARD_S = 0.03
# However long the guards, together they take no more than this share of a shot.
LARGEST_GUARD_SHARE = 0.8

# A longer shot may show several things, and must stay open to a still of each.
LONGEST_CALMED_S = 2.5
# A shot is turbulent if some step is this large, and this many times its calmest.
TURBULENT_STEP = 0.3
TURBULENT_RATIO = 5.0
# The calm part reaches as far as steps stay within this factor of the calmest, plus some noise.
CALM_RATIO, CALM_NOISE = 1.5, 0.02
# A frame is only as calm as the steps this many samples around it, since frames may repeat.
REACH = 2


@dataclass(frozen=True)
class ShotSpan:
    frames: range
    clean: range
    """The frames well clear of any transition; never empty."""


def shots_between(transitions: Sequence[Transition], time_s: Sequence[float]) -> list[ShotSpan]:
    """Return shots that cover every sample, split in the middle of each transition."""
    count = len(time_s)
    # The ends of the video count as cuts, since a fade there has no shot on its far side.
    merged = _merged([Transition(0, 0), *transitions, Transition(count, count)], time_s)
    if len(merged) == 1:
        return [ShotSpan(range(count), range(count))]
    cuts = {t.start for t in transitions if t.start == t.stop}
    starts = [0, *(_middle(t, time_s) for t in merged[1:-1]), count]
    return [
        ShotSpan(range(start, stop), _clean(before, after, cuts, time_s))
        for (start, stop), (before, after) in zip(pairwise(starts), pairwise(merged), strict=True)
    ]


def _merged(transitions: Sequence[Transition], time_s: Sequence[float]) -> list[Transition]:
    """Join what two detectors, or two blocks, saw of the same transition."""
    merged: list[Transition] = []
    for found in sorted(transitions):
        if merged and _are_one(merged[-1], found, time_s):
            last = merged.pop()
            found = Transition(last.start, max(last.stop, found.stop))
        merged.append(found)
    return merged


def _are_one(first: Transition, second: Transition, time_s: Sequence[float]) -> bool:
    if first.touches(second):
        return True
    longest_s = max(_duration_s(first, time_s), _duration_s(second, time_s))
    shortest_s = min(SHORTEST_SHOT_S + DOUBT_SHARE * longest_s, LONGEST_DOUBT_S)
    # How long the last sample lasts is unknown: it may be a closing slide.
    return second.start < len(time_s) and time_s[second.start] - time_s[first.stop] < shortest_s


def _middle(transition: Transition, time_s: Sequence[float]) -> int:
    middle_s = (time_s[transition.start] + time_s[transition.stop]) / 2
    return bisect_left(time_s, middle_s, transition.start, transition.stop)


def _clean(before: Transition, after: Transition, cuts: set[int], time_s: Sequence[float]) -> range:
    first, last = before.stop, after.start - 1
    # A transition that meets the shot with a cut has nothing uncertain about that end.
    lead_s = CUT_GUARD_S if before.stop in cuts else _guard_s(before, time_s)
    tail_s = CUT_GUARD_S if after.start in cuts else _guard_s(after, time_s)
    # Nor has a frame that stays on screen.
    lead_s, tail_s = (
        0 if end + 1 < len(time_s) and time_s[end + 1] - time_s[end] > HELD_S else guard_s
        for end, guard_s in ((first, lead_s), (last, tail_s))
    )
    allowed_s = LARGEST_GUARD_SHARE * (time_s[last] - time_s[first])
    scale = allowed_s / (lead_s + tail_s) if lead_s + tail_s > allowed_s else 1
    start = bisect_left(time_s, time_s[first] + scale * lead_s, first, last)
    end_s = time_s[last] - scale * tail_s
    stop = last + 1 if end_s == time_s[last] else bisect_left(time_s, end_s, start, last)
    return range(start, max(stop, start + 1))


def _guard_s(transition: Transition, time_s: Sequence[float]) -> float:
    if transition.start == transition.stop:
        return 0
    return GUARD_S + GUARD_SHARE * _duration_s(transition, time_s)


def _duration_s(transition: Transition, time_s: Sequence[float]) -> float:
    last = len(time_s) - 1
    return time_s[min(transition.stop, last)] - time_s[min(transition.start, last)]


def calm_part(frames: range, time_s: Sequence[float], steps: Sequence[float]) -> range:
    """Return `frames`, or only its calmest stretch if the rest is turbulent.

    Turbulence in a short shot may hide an unknown effect.
    """
    if len(frames) <= 2 * REACH or time_s[frames[-1]] - time_s[frames[0]] > LONGEST_CALMED_S:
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
