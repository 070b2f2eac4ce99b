"""Decides which frames become stills, as the shots become known.

A shot is divided into views, each a stretch that shows much the same thing. Every view gives
its best frame, unless the shot already has a still like it.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence

import numpy as np

from crawler.media.keyframes.arrays import Series
from crawler.media.keyframes.measure import BLANK_CONTRAST, BLANK_SHARPNESS
from crawler.media.keyframes.selection.candidate import CandidateFrame, layouts, unlikeness
from crawler.media.keyframes.shots.settle import ShotSpan

# Shorter changes are action within a view, such as a passing hand.
SHORTEST_VIEW_S = 3.0
# Bounds what waits in memory. The limit in frames is for timestamps that barely advance.
LONGEST_VIEW_S = 20.0
LONGEST_VIEW_FRAMES = 1500
# Pictures this unlike each other show different things.
NEW_CONTENT = 0.55
# A camera that swings between a few subjects gets one still of each.
REMEMBERED_PICKS = 8
# The frames of an unfinished view that are worth their memory.
FRONT_RUNNERS = 2
# A still that `every_s` asks for replaces a view's best if it is this near, alike and sharp.
MOMENT_S, SAME_CONTENT, AS_SHARP = 0.5, 0.25, 0.9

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


class Chooser:
    """Takes every sample in order, and forgets each once it is decided."""

    def __init__(self) -> None:
        self.waiting: list[CandidateFrame] = []
        self._recent: deque[CandidateFrame] = deque(maxlen=REMEMBERED_PICKS)

    def add(self, candidate: CandidateFrame) -> None:
        self.waiting.append(candidate)

    def settle(self, shots: Sequence[ShotSpan], horizon: int) -> list[CandidateFrame]:
        """Return the next picks in order, trusting `shots` only before the sample `horizon`."""
        first = self.waiting[0].index
        picks: list[CandidateFrame] = []
        decided = max(horizon, first)
        for shot in shots[shot_of(shots, first) : shot_of(shots, horizon) + 1]:
            start, stop = (
                max(0, min(i, horizon) - first) for i in (shot.clean.start, shot.clean.stop)
            )
            views = _views(self.waiting[start:stop])
            is_over = shot.clean.stop <= horizon
            if views and not is_over:
                unfinished = views.pop()
                decided = unfinished[0].index
                _thin_shortlist(unfinished)
            picks += self._pick(views, shot, is_over=is_over)
        chosen = {pick.index for pick in picks}
        done, self.waiting = self.waiting[: decided - first], self.waiting[decided - first :]
        return [c for c in done if c.regular or c.index in chosen]

    def finish(self, shots: Sequence[ShotSpan]) -> list[CandidateFrame]:
        """Return the remaining picks, and one at least if there has been none."""
        rest = self.waiting
        picks = self.settle(shots, rest[-1].index + 1)
        return picks if picks or self._recent else ranked(rest)[:1]

    def _pick(
        self, views: list[list[CandidateFrame]], shot: ShotSpan, *, is_over: bool
    ) -> list[CandidateFrame]:
        picks = []
        for view in views:
            best = ranked(view)[0]
            earlier = [pick for pick in self._recent if pick.index in shot.frames]
            last_chance = is_over and view is views[-1] and not earlier
            if last_chance or (is_usable(best) and _is_new(best, earlier)):
                picks.append(_regular_twin(best, view) or best)
                self._recent.append(best)
        return picks


def shot_of(shots: Sequence[ShotSpan], index: int) -> int:
    return bisect_right(shots, index, key=lambda shot: shot.frames.start) - 1


def spread(
    picks: list[CandidateFrame], count: int, start_s: float, end_s: float
) -> list[CandidateFrame]:
    """Keep at most `count` picks, each near the middle of an equal share of the video."""
    if len(picks) <= count:
        return picks
    time_s = np.array([pick.time_s for pick in picks])
    kept: list[int] = []
    for share in range(count):
        target_s = start_s + (share + 0.5) * (end_s - start_s) / count
        # Leave enough picks for the shares still to come.
        first, stop = kept[-1] + 1 if kept else 0, len(picks) - (count - share - 1)
        kept.append(first + int(np.argmin(np.abs(time_s[first:stop] - target_s))))
    return [picks[position] for position in kept]


def _views(candidates: list[CandidateFrame]) -> list[list[CandidateFrame]]:
    if not candidates:
        return []
    rows, time_s = layouts(candidates), np.array([c.time_s for c in candidates])
    views, start = [], 0
    while start < len(candidates):
        span = slice(start, start + LONGEST_VIEW_FRAMES)
        age_s = time_s[span] - time_s[start]
        opening = np.median(rows[span][age_s < SHORTEST_VIEW_S], axis=0)
        has_changed = (unlikeness(rows[span], opening) > NEW_CONTENT) | (age_s > LONGEST_VIEW_S)
        has_space = np.minimum(age_s, time_s[-1] - time_s[span]) >= SHORTEST_VIEW_S
        ends = np.flatnonzero(has_changed & has_space)
        stop = start + int(ends[0]) if len(ends) else span.stop
        views.append(candidates[start:stop])
        start = stop
    return views


def _regular_twin(best: CandidateFrame, view: list[CandidateFrame]) -> CandidateFrame | None:
    for other in view:
        if other.regular and abs(other.time_s - best.time_s) <= MOMENT_S:
            rows = layouts([best, other])
            if (
                is_usable(other)
                and not other.damaged
                and other.measures.sharpness >= AS_SHARP * best.measures.sharpness
                and unlikeness(rows[1:], rows[0])[0] <= SAME_CONTENT
            ):
                return other
    return None


def _is_new(candidate: CandidateFrame, earlier: list[CandidateFrame]) -> bool:
    rows = layouts([candidate, *earlier])
    return bool((unlikeness(rows[1:], rows[0]) > NEW_CONTENT).all())


def _thin_shortlist(view: list[CandidateFrame]) -> None:
    for candidate in [c for c in ranked(view) if c.shortlisted][FRONT_RUNNERS:]:
        candidate.shortlisted = False


def is_usable(candidate: CandidateFrame) -> bool:
    measures = candidate.measures
    blank = measures.contrast < BLANK_CONTRAST and measures.sharpness < BLANK_SHARPNESS
    return not (blank or candidate.damaged)


def ranked(view: list[CandidateFrame]) -> list[CandidateFrame]:
    """Return the best first. Blank, damaged and soft frames are left out if there are others."""
    rivals = _without_soft([c for c in view if is_usable(c)] or view)
    merit = np.array([c.measures.sharpness for c in rivals]) + SHARPNESS_FLOOR
    merit *= _exposure(rivals) * _typicality(rivals) * _ease(rivals)
    places = np.array([c.index for c in rivals]) - view[0].index
    merit *= (_centrality(view) * _steadiness(view))[places]
    return [rivals[position] for position in np.argsort(-merit, kind="stable")]


def _without_soft(rivals: list[CandidateFrame]) -> list[CandidateFrame]:
    sharpness = sorted(c.measures.sharpness for c in rivals)
    least = SOFT_SHARE * sharpness[int(SHARP_QUANTILE * len(sharpness))]
    return [c for c in rivals if c.measures.sharpness >= least]


def _exposure(rivals: list[CandidateFrame]) -> Series:
    brightness = np.array([c.measures.brightness for c in rivals])
    return _halved_at(EXPOSURE_TOLERANCE, brightness - np.median(brightness))


def _typicality(rivals: list[CandidateFrame]) -> Series:
    rows = layouts(rivals)
    stray = unlikeness(rows, np.median(rows, axis=0))
    return _halved_at(STRAY_TOLERANCE, np.maximum(stray - np.median(stray), 0))


def _steadiness(view: list[CandidateFrame]) -> Series:
    if len(view) == 1:
        return np.ones(1)
    looks = np.array([c.look for c in view], np.float32)
    speeds = np.abs(np.diff(looks, axis=0)).mean(axis=(1, 2)) / np.diff([c.time_s for c in view])
    either_side = np.pad(speeds, 1, "edge")
    speed = (either_side[:-1] + either_side[1:]) / 2
    return np.asarray(1 - MOTION_PENALTY * speed / (speed + np.median(speed) + CALM_SPEED))


def _centrality(view: list[CandidateFrame]) -> Series:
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
