"""A stretch of one shot, seen a few times a second: what moves in it, and what always does."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from crawler.media.arrays import Image, Series
from crawler.media.keyframes.bars import lit_box
from crawler.media.keyframes.measure import SKETCH_SIZE
from crawler.media.keyframes.selection.candidate import CandidateFrame

WIDTH, HEIGHT = SKETCH_SIZE
CELLS = WIDTH * HEIGHT
TICK_S = 0.19
# A cell has changed if it is off by this many levels. A drawing has no noise, and may be faint.
DRAWN_LEVELS, FILMED_LEVELS = 12, 20
# In a drawing, this share of cells are exactly like their neighbours.
FLAT_SHARE = 0.5
# A film fills this share of the rows or columns, and leaves less of them flat than text does.
FILM_SHARE, FILM_FLATNESS = 0.2, 0.42
# Activity is judged over steps of this length, by this many levels.
BEAT_S, STIR_LEVELS = 0.7, 8
FEWEST_BEATS = 3
# A speaker, a clock or a tree stirs, give or take this many cells, in this share of the beats.
RESTLESS_REACH, RESTLESS_SHARE = 7, 0.6
# A screen that stirs in more than an inset is being worked on, except where it never stops.
LARGEST_INSET, CEASELESS_SHARE = 0.15, 0.85
# The background is still if no more of the picture than this changes in a usual beat.
MOST_STIRRING = 0.2


class Stage:
    def __init__(self, candidates: Sequence[CandidateFrame]) -> None:
        time_s = np.array([c.time_s for c in candidates])
        self.candidates = candidates
        self.places = _spaced(time_s, TICK_S)
        """Where each tick is among the candidates."""
        self.time_s: Series = time_s[self.places]
        self._beats = [candidates[place] for place in _spaced(time_s, BEAT_S)]

    def __len__(self) -> int:
        return len(self.places)

    def between(self, first: int, last: int) -> Sequence[CandidateFrame]:
        """The candidates from one tick to another."""
        return self.candidates[self.places[first] : self.places[last] + 1]

    @cached_property
    def pictures(self) -> Image:
        """The Y, U and V of each tick."""
        return planes_of([self.candidates[place] for place in self.places])

    @cached_property
    def is_drawn(self) -> bool:
        """Whether it shows slides or a screen, and not what a camera saw."""
        lumas = np.array([beat.sketch[:HEIGHT] for beat in self._beats])
        left, top, width, height = lit_box(lumas.max(axis=0))  # black bars are flat too
        inside = lumas[:, top : top + height, left : left + width]
        steps = (inside[..., 1:] != inside[..., :-1]).sum(axis=(1, 2))
        return bool(1 - np.median(steps) / (width * height) >= FLAT_SHARE)

    @cached_property
    def frames_a_film(self) -> bool:
        """Whether its flat parts are only bars or a card, with a picture from edge to edge."""
        luma = self._beats[len(self._beats) // 2].sketch[:HEIGHT]
        flat = luma[:, 1:] == luma[:, :-1]
        return any((flat.mean(axis) < FILM_FLATNESS).mean() > FILM_SHARE for axis in (0, 1))

    @cached_property
    def is_still(self) -> bool:
        if len(self._stirs) < FEWEST_BEATS:
            return self.is_drawn
        shares = [cv2.countNonZero(stir) / CELLS for stir in self._stirs]
        return bool(np.median(shares) <= MOST_STIRRING)

    @cached_property
    def is_frozen(self) -> bool:
        """Whether nothing at all stirs, as on a slide that is too full to look drawn."""
        return not any(stir.any() for stir in self._stirs)

    @cached_property
    def restless(self) -> Image:
        """1 where something is always moving, which makes no change there a moment."""
        if len(self._stirs) < FEWEST_BEATS:
            return np.zeros((HEIGHT, WIDTH), np.uint8)
        reach = np.ones((RESTLESS_REACH, RESTLESS_REACH), np.uint8)
        share = np.mean([cv2.dilate(stir, reach) for stir in self._stirs], axis=0)
        is_in_use = self.is_drawn and (share >= RESTLESS_SHARE).mean() > LARGEST_INSET
        least = CEASELESS_SHARE if is_in_use else RESTLESS_SHARE
        return cv2.dilate((share >= least).view(np.uint8), reach)

    @cached_property
    def _stirs(self) -> list[Image]:
        """1 where the luma changes in each beat."""
        stirs = []
        for before, after in zip(self._beats, self._beats[1:], strict=False):
            apart = cv2.absdiff(before.sketch[:HEIGHT], after.sketch[:HEIGHT])
            stirs.append((apart > STIR_LEVELS).view(np.uint8))
            # A frame that was held stood still all that time. Of a lull, only the ends are seen.
            held = 0 if after.after_lull else int((after.time_s - before.time_s) / BEAT_S) - 1
            stirs += [np.zeros_like(apart)] * min(held, FEWEST_BEATS)
        return stirs

    def changed(self, one: Image, other: Image) -> Image:
        """1 where two pictures differ, other than in exposure or where it is restless."""
        if not self.is_drawn:
            lift = np.sort((one[0, ::8, ::8] - other[0, ::8, ::8].astype(np.int16)).ravel())
            other = other.copy()
            other[0] = cv2.add(other[0], np.array([float(lift[len(lift) // 2])]))
        apart = cv2.absdiff(one.reshape(3, -1), other.reshape(3, -1)).max(axis=0)
        levels = DRAWN_LEVELS if self.is_drawn else FILMED_LEVELS
        return np.asarray((apart.reshape(HEIGHT, WIDTH) > levels) > self.restless, np.uint8)

    def share_changed(self, one: Image, other: Image) -> float:
        return cv2.countNonZero(self.changed(one, other)) / CELLS


def planes_of(candidates: Sequence[CandidateFrame]) -> Image:
    planes = np.empty((len(candidates), 3, HEIGHT, WIDTH), np.uint8)
    for picture, candidate in zip(planes, candidates, strict=True):
        colours = cv2.resize(candidate.sketch[HEIGHT:], (2 * WIDTH, HEIGHT))
        picture[0] = candidate.sketch[:HEIGHT]
        picture[1], picture[2] = colours[:, :WIDTH], colours[:, WIDTH:]
    return planes


def _spaced(time_s: Series, gap_s: float) -> list[int]:
    """Places at least `gap_s` apart, and those just before a longer wait, and the last."""
    places, times = [0], [*time_s.tolist(), np.inf]
    for place in range(1, len(time_s)):
        if times[place] - times[places[-1]] >= gap_s or times[place + 1] - times[place] > 2 * gap_s:
            places.append(place)
    return places
