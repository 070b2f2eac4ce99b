"""Decides which frames become stills, as the shots become known.

A shot is divided into views, each a stretch that shows much the same thing. Every view gives
its best frame, unless the shot already has a still like it.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence

import numpy as np

from crawler.media.keyframes.selection.candidate import Candidate, layouts, unlikeness
from crawler.media.keyframes.selection.merit import is_usable, ranked
from crawler.media.keyframes.shots.finder import ShotSpan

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


class Chooser:
    """Takes every sample in order, and forgets each once it is decided."""

    def __init__(self) -> None:
        self._waiting: list[Candidate] = []
        self._recent: deque[Candidate] = deque(maxlen=REMEMBERED_PICKS)

    def add(self, candidate: Candidate) -> None:
        self._waiting.append(candidate)

    def settle(self, shots: Sequence[ShotSpan], horizon: int) -> list[Candidate]:
        """Return the next picks in order, trusting `shots` only before the sample `horizon`."""
        first = self._waiting[0].index
        picks: list[Candidate] = []
        decided = max(horizon, first)
        for shot in shots[shot_of(shots, first) : shot_of(shots, horizon) + 1]:
            start, stop = (
                max(0, min(i, horizon) - first) for i in (shot.clean.start, shot.clean.stop)
            )
            views = _views(self._waiting[start:stop])
            is_over = shot.clean.stop <= horizon
            if views and not is_over:
                unfinished = views.pop()
                decided = unfinished[0].index
                _thin_shortlist(unfinished)
            picks += self._pick(views, shot, is_over=is_over)
        chosen = {pick.index for pick in picks}
        done, self._waiting = self._waiting[: decided - first], self._waiting[decided - first :]
        return [c for c in done if c.regular or c.index in chosen]

    def finish(self, shots: Sequence[ShotSpan]) -> list[Candidate]:
        """Return the remaining picks, and one at least if there has been none."""
        rest = self._waiting
        picks = self.settle(shots, rest[-1].index + 1)
        return picks if picks or self._recent else ranked(rest)[:1]

    def waiting(self) -> list[Candidate]:
        return self._waiting

    def _pick(
        self, views: list[list[Candidate]], shot: ShotSpan, *, is_over: bool
    ) -> list[Candidate]:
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


def spread(picks: list[Candidate], count: int, duration_s: float) -> list[Candidate]:
    """Keep at most `count` picks, each near the middle of an equal share of the video."""
    if len(picks) <= count:
        return picks
    time_s = np.array([pick.time_s for pick in picks])
    kept: list[int] = []
    for share in range(count):
        target_s = (share + 0.5) * duration_s / count
        # Leave enough picks for the shares still to come.
        first, stop = kept[-1] + 1 if kept else 0, len(picks) - (count - share - 1)
        kept.append(first + int(np.argmin(np.abs(time_s[first:stop] - target_s))))
    return [picks[position] for position in kept]


def _views(candidates: list[Candidate]) -> list[list[Candidate]]:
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


def _regular_twin(best: Candidate, view: list[Candidate]) -> Candidate | None:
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


def _is_new(candidate: Candidate, earlier: list[Candidate]) -> bool:
    rows = layouts([candidate, *earlier])
    return bool((unlikeness(rows[1:], rows[0]) > NEW_CONTENT).all())


def _thin_shortlist(view: list[Candidate]) -> None:
    for candidate in [c for c in ranked(view) if c.shortlisted][FRONT_RUNNERS:]:
        candidate.shortlisted = False
