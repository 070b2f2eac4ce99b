"""Decides which frames become stills, as the shots become known.

A shot is divided into views, each a stretch that shows much the same thing. Every view gives
its best frame, unless the shot already has a still like it. Where the background is still, so
does every moment.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence

import numpy as np

from crawler.media.keyframes.moments.finder import Moment, find_moments, is_another_page, is_shown
from crawler.media.keyframes.moments.rests import Rest, find_rests, holds_still
from crawler.media.keyframes.moments.stage import Stage
from crawler.media.keyframes.selection.candidate import CandidateFrame, layouts, unlikeness
from crawler.media.keyframes.selection.rating import is_usable, ranked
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

# A shot is searched for moments if it lasts this long, and a longer one this much at a time.
SHORTEST_STAGE_S, LONGEST_STAGE_S = 2.0, 60.0
# A shot can save up this many stills, and earns one in this time. A slide costs less than one.
MOST_SAVED, EARNING_S, SLIDE_COST = 20.0, 10.0, 0.3
# Soon after a slide that stayed for a while, a brief shot on a flat ground is an animation.
ANIMATION_REACH_S, LONGEST_ANIMATION_S, SHORTEST_SLIDE_S = 8.0, 2.0, 3.0
GLIMPSE_S = 0.3

Offer = tuple[Moment, CandidateFrame]


class Chooser:
    """Takes every sample in order, and forgets each once it is decided."""

    def __init__(self) -> None:
        self.waiting: list[CandidateFrame] = []
        self._recent: deque[CandidateFrame] = deque(maxlen=REMEMBERED_PICKS)
        self._saved, self._saved_at_s = MOST_SAVED, 0.0
        self._slide_s = -np.inf
        self._end_s = 0.0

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
            left = self.waiting[start:stop]
            is_over = shot.clean.stop <= horizon
            while left:
                stretch = _first_stretch(left)
                is_last = len(stretch) == len(left)
                found, done = self._decide(stretch, shot, is_last=is_last, is_over=is_over)
                picks += found
                left = left[done:]
                if is_last:
                    break
            if left:
                decided = left[0].index
        chosen = {pick.index for pick in picks}
        spent, self.waiting = self.waiting[: decided - first], self.waiting[decided - first :]
        return [c for c in spent if c.regular or c.index in chosen]

    def finish(self, shots: Sequence[ShotSpan], end_s: float) -> list[CandidateFrame]:
        """Return the remaining picks, and one at least if there has been none."""
        rest = self.waiting
        # A file seldom says how long its last frame is held. It may be as long as the one before.
        self._end_s = max(end_s, 2 * rest[-1].time_s - rest[-2:][0].time_s)
        picks = self.settle(shots, rest[-1].index + 1)
        return picks if picks or self._recent else ranked(rest)[:1]

    def _decide(
        self, stretch: list[CandidateFrame], shot: ShotSpan, *, is_last: bool, is_over: bool
    ) -> tuple[list[CandidateFrame], int]:
        """Return the picks of a stretch, and how many of its frames are done with."""
        ends, is_growing = is_last and is_over, is_last and not is_over
        start_s, end_s = stretch[0].time_s, self._leaves_s(stretch[-1])
        stage = Stage(stretch)
        moments: list[Moment] = []
        done = len(stretch)
        if end_s - start_s >= SHORTEST_STAGE_S and stage.is_still:
            rests = find_rests(stage, end_s)
            moments, done = find_moments(stage, rests, goes_on=not is_last)
            if is_growing:
                _thin_shortlist(stretch, [moment.frames for moment in moments] or _views(stretch))
                return [], 0
            # Between two slides there is only an animation, unless a film plays or a page scrolls.
            parts = _unrests(stage, rests, done) if stage.is_drawn and rests else [stretch[:done]]
            views = [view for part in parts for view in _views(part)]
        else:
            views = _views(stretch)
            if is_growing or (not ends and len(views) > 1):
                unfinished = views.pop()
                done -= len(unfinished)
                _thin_shortlist(unfinished, [unfinished])
        earlier = [pick for pick in self._recent if pick.index in shot.frames]
        if not earlier:
            self._saved = MOST_SAVED
            if ends and self._is_animation(stage, end_s):
                return [], done
        if end_s - start_s >= SHORTEST_SLIDE_S and any(
            moment.is_slide or stage.is_frozen for moment in moments
        ):
            self._slide_s = end_s
        offers = _offers(stage, moments, views, earlier)
        if ends and not earlier and not offers:
            offers = [(Moment(stretch, 1.0), ranked(stretch)[0])]
        offers = self._affordable(offers, end_s)
        self._recent.extend(best for _, best in offers)
        return [_regular_twin(best, moment.frames) or best for moment, best in offers], done

    def _leaves_s(self, candidate: CandidateFrame) -> float:
        """When it leaves the screen, as far as is known."""
        if candidate is self.waiting[-1]:
            return max(candidate.time_s, self._end_s)
        return self.waiting[candidate.index - self.waiting[0].index + 1].time_s

    def _is_animation(self, stage: Stage, end_s: float) -> bool:
        start_s = stage.time_s[0]
        if start_s - self._slide_s > ANIMATION_REACH_S or not stage.is_drawn:
            return False
        if end_s - start_s > LONGEST_ANIMATION_S or stage.frames_a_film or find_rests(stage, end_s):
            return False
        # A slide that is only flicked past holds still all the same.
        return end_s - start_s < GLIMPSE_S or not holds_still(stage)

    def _affordable(self, offers: list[Offer], time_s: float) -> list[Offer]:
        """The weightiest that the shot has saved up for, in order."""
        self._saved = min(MOST_SAVED, self._saved + (time_s - self._saved_at_s) / EARNING_S)
        self._saved_at_s, kept = time_s, []
        for moment, best in sorted(offers, key=lambda offer: -offer[0].weight):
            if (cost := SLIDE_COST if moment.is_slide else 1) <= self._saved:
                self._saved -= cost
                kept.append((moment, best))
        return sorted(kept, key=lambda offer: offer[1].index)


def _first_stretch(candidates: list[CandidateFrame]) -> list[CandidateFrame]:
    end_s = candidates[0].time_s + LONGEST_STAGE_S
    count = bisect_right(candidates, end_s, key=lambda candidate: candidate.time_s)
    return candidates[: min(count + 1, LONGEST_VIEW_FRAMES)]


def _offers(
    stage: Stage,
    moments: list[Moment],
    views: list[list[CandidateFrame]],
    earlier: list[CandidateFrame],
) -> list[Offer]:
    """The best frame of each moment, and of each view, that shows something new."""
    scenes = [moment for moment in moments if not (moment.is_slide or moment.is_passing)]
    if len(scenes) == 1:  # nothing came or went, so the views have more frames to choose from
        moments = [moment for moment in moments if moment is not scenes[0]]
    offers: list[Offer] = []
    for moment in moments:
        best = ranked(moment.frames)[0]
        shown = [*earlier, *(pick for _, pick in offers)][-REMEMBERED_PICKS:]
        if is_usable(best) and not any(is_shown(stage, moment, best, pick) for pick in shown):
            offers.append((moment, best))
    for view in views:
        best = ranked(view)[0]
        shown = [*earlier, *(pick for _, pick in offers)]
        is_screen = bool(moments) and stage.is_drawn
        if is_usable(best) and (
            _is_new(best, shown) or (is_screen and is_another_page(stage, best, shown))
        ):
            offers.append((Moment(view, 1.0), best))
    return offers


def _unrests(stage: Stage, rests: list[Rest], count: int) -> list[list[CandidateFrame]]:
    """The runs, among the first `count` frames, that go on moving for as long as a view."""
    starts = [0, *(stage.places[rest.last] + 1 for rest in rests)]
    stops = [*(stage.places[rest.first] for rest in rests), count]
    runs = (list(stage.candidates[a : min(b, count)]) for a, b in zip(starts, stops, strict=True))
    return [run for run in runs if run and run[-1].time_s - run[0].time_s >= SHORTEST_VIEW_S]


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


def _regular_twin(best: CandidateFrame, view: Sequence[CandidateFrame]) -> CandidateFrame | None:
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


def _thin_shortlist(
    stretch: list[CandidateFrame], contests: Sequence[Sequence[CandidateFrame]]
) -> None:
    """Let go of all but the front runners, and the newest, whose moment may be to come."""
    kept = {c.index for c in [c for c in stretch if c.shortlisted][-1:]}
    for rivals in contests:
        held = [c.index for c in ranked(rivals) if c.shortlisted]
        kept.update(held[: FRONT_RUNNERS if rivals is contests[-1] else 1])
    for candidate in stretch:
        candidate.shortlisted &= candidate.index in kept
