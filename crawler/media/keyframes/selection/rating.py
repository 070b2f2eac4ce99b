"""Rates frames that show the same thing."""

from collections.abc import Sequence

import numpy as np

from crawler.media.arrays import Series
from crawler.media.keyframes.measure import BLANK_CONTRAST, BLANK_SHARPNESS
from crawler.media.keyframes.selection.candidate import CandidateFrame, layouts, unlikeness

# Lets the other factors decide among frames with no detail at all.
SHARPNESS_FLOOR = 0.01
# Frames under this share of the sharpness of the view's sharper ones are blurred, faded or washed
# out, and have no say in what is usual for it, however many they are.
SOFT_SHARE = 0.5
SHARP_QUANTILE = 0.75
# A frame this many luma levels from the usual brightness is worth half as much.
EXPOSURE_TOLERANCE = 25.0
# And so is one that strays this much further from the usual picture than most frames do.
STRAY_TOLERANCE = 0.4
# A picture that is changing fast is likely to be blurred or blended. Speeds are in levels a second.
MOTION_PENALTY = 0.7
CALM_SPEED = 5.0
# The ends of a shot may hold the rest of a transition, so they must be sharper to win.
END_PENALTY = 0.2
END_REACH_S = 0.5
# A frame that was not shortlisted must be decoded again from its keyframe, so it has to be
# better by a margin that grows with that distance, in packets.
REFETCH_PACKETS = (0, 30, 120)
REFETCH_WORTH = (0.93, 0.55, 0.35)


def is_usable(candidate: CandidateFrame) -> bool:
    measures = candidate.measures
    blank = measures.contrast < BLANK_CONTRAST and measures.sharpness < BLANK_SHARPNESS
    return not (blank or candidate.damaged)


def ranked(view: Sequence[CandidateFrame]) -> list[CandidateFrame]:
    """Return the best first. Blank, damaged and soft frames are left out if there are others."""
    rivals = _without_soft([c for c in view if is_usable(c)] or list(view))
    merit = np.array([c.measures.sharpness for c in rivals]) + SHARPNESS_FLOOR
    usual = _evenly(rivals)
    merit *= _exposure(rivals, usual) * _typicality(rivals, usual) * _ease(rivals)
    places = np.array([c.index for c in rivals]) - view[0].index
    merit *= (_centrality(view) * _steadiness(view))[places]
    return [rivals[position] for position in np.argsort(-merit, kind="stable")]


def _without_soft(rivals: list[CandidateFrame]) -> list[CandidateFrame]:
    sharpness = sorted(c.measures.sharpness for c in rivals)
    least = SOFT_SHARE * sharpness[int(SHARP_QUANTILE * len(sharpness))]
    return [c for c in rivals if c.measures.sharpness >= least]


def _evenly(rivals: list[CandidateFrame]) -> Series:
    """Places at even times. Calm stretches have fewer frames, but as much say in what is usual."""
    time_s = np.array([c.time_s for c in rivals])
    return time_s.searchsorted(np.linspace(time_s[0], time_s[-1], len(rivals)) + 1e-3, "right") - 1


def _exposure(rivals: list[CandidateFrame], usual: Series) -> Series:
    brightness = np.array([c.measures.brightness for c in rivals])
    return _halved_at(EXPOSURE_TOLERANCE, brightness - np.median(brightness[usual]))


def _typicality(rivals: list[CandidateFrame], usual: Series) -> Series:
    rows = layouts(rivals)
    stray = unlikeness(rows, np.median(rows[usual], axis=0))
    return _halved_at(STRAY_TOLERANCE, np.maximum(stray - np.median(stray[usual]), 0))


def _steadiness(view: Sequence[CandidateFrame]) -> Series:
    if len(view) == 1:
        return np.ones(1)
    looks = np.array([c.look for c in view], np.float32)
    speeds = np.abs(np.diff(looks, axis=0)).mean(axis=(1, 2)) / np.diff([c.time_s for c in view])
    either_side = np.pad(speeds, 1, "edge")
    speed = (either_side[:-1] + either_side[1:]) / 2
    return np.asarray(1 - MOTION_PENALTY * speed / (speed + np.median(speed) + CALM_SPEED))


def _centrality(view: Sequence[CandidateFrame]) -> Series:
    time_s = np.array([c.time_s for c in view])
    inside_s = np.minimum(time_s - time_s[0], time_s[-1] - time_s)
    reach_s = min(END_REACH_S, inside_s.max()) or END_REACH_S
    return np.asarray(1 - END_PENALTY * np.maximum(1 - inside_s / reach_s, 0) ** 2)


def _ease(rivals: list[CandidateFrame]) -> Series:
    packets = [c.address.packet - c.address.entry for c in rivals]
    worth = np.interp(packets, REFETCH_PACKETS, REFETCH_WORTH)
    return np.where([c.shortlisted for c in rivals], 1, worth)


def _halved_at(tolerance: float, deviation: Series) -> Series:
    return np.asarray(1 / (1 + (deviation / tolerance) ** 2))
