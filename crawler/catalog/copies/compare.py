"""Decides whether two extractions show the same video, and which of their stills are copies."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crawler.media.keyframes.fingerprints.prints import PRINTS_PER_S, SIDE, are_plain, textures

Times = NDArray[np.float64]

# Likeness at which two prints are one picture, with nothing else to go by.
SAME_PICTURE = 0.9
# Less will do where the videos run in step, and for a hint at how to bring them in step.
IN_STEP = 0.7
# The share of each video that the other has to show. An intro in common is far less.
SHARED = 0.75
# Two takes on one set look alike at any offset. Copies lose likeness out of step, by at least
# this share of what each loses against itself, unless that is too little to tell from noise.
OWN_MOTION, LEAST_MOTION = 0.4, 0.02
# The further apart two stills of one shot are, the more alike they must look to be copies: not at
# all up to the first time, and as one picture from the second. The shot may hide a missed cut.
STILLS_APART_S, STILLS_LIKENESS = (4.0, 10.0, 10.1), (0.0, 0.5, SAME_PICTURE)
TEXT_CARD = 0.5
OFFSETS_TRIED = 8
MOST_MOMENTS = 2000


class Footage:
    """One extraction, as `copies.footage` gives it."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self.video_ref: int = row["video_ref"]
        self.duration_s: float = row["duration_s"]
        self.times_s: Times = np.array(row["times_s"])
        self._pictures = np.frombuffer(row["pictures"], np.uint8).reshape(-1, SIDE, SIDE)
        stills = np.array(row["stills"]).reshape(-1, 4).T
        self.stills_s, self.shot_starts_s, self.shot_ends_s, self.text_cards = stills

    def places(self, times_s: Times) -> NDArray[np.intp]:
        """The print that stands for each moment."""
        return np.maximum(np.searchsorted(self.times_s, times_s + 1e-3, side="right") - 1, 0)

    def looks(self, times_s: Times) -> NDArray[np.float32]:
        return textures(self._pictures[self.places(times_s)])

    def plain(self, times_s: Times) -> NDArray[np.bool_]:
        return are_plain(self._pictures[self.places(times_s)])

    def shot_holds(self, still: int, time_s: float) -> bool:
        return bool(self.shot_starts_s[still] <= time_s + 1e-3 < self.shot_ends_s[still])

    def moments(self) -> Times:
        """Evenly spread moments, without those at which there is nothing to see."""
        ticks = max(1, int(self.duration_s * PRINTS_PER_S))
        times_s = (np.arange(0, ticks, ticks // MOST_MOMENTS + 1) + 0.5) / PRINTS_PER_S
        return times_s[~self.plain(times_s)]


class Verdict(NamedTuple):
    same_video: bool
    stills: list[tuple[int, int]]
    """Positions in the first extraction and in the second."""


def compare(own: Footage, other: Footage, hints: list[tuple[float, float]]) -> Verdict:
    """`hints` are moments of the one and of the other that look alike."""
    if own.video_ref == other.video_ref:
        return Verdict(False, _stills_in_step(own, other, 0, is_certain=True))
    offset_s = _best_offset(own, other, hints)
    if (
        _share_shown(own, other, offset_s) >= SHARED
        and _share_shown(other, own, -offset_s) >= SHARED
        and _move_together(own, other, offset_s)
    ):
        return Verdict(True, _stills_in_step(own, other, offset_s, is_certain=False))
    return Verdict(False, _stills_alike(own, other, hints))


def _likeness(own: Footage, other: Footage, times_s: Times, offset_s: float) -> Times:
    there_s = times_s + offset_s
    alike = (own.looks(times_s) * other.looks(there_s)).sum(axis=1)
    return np.where((there_s >= 0) & (there_s <= other.duration_s), alike, 0)


def _agrees(own: Footage, other: Footage, times_s: Times, offset_s: float) -> NDArray[np.bool_]:
    """The two were not sampled at the very same frames, so a neighbouring print will do."""
    tries = [_likeness(own, other, times_s, offset_s + n / PRINTS_PER_S) for n in (-1, 0, 1)]
    return np.asarray(np.max(tries, axis=0) >= IN_STEP)


def _best_offset(own: Footage, other: Footage, hints: list[tuple[float, float]]) -> float:
    votes = Counter(round((there_s - here_s) * PRINTS_PER_S) for here_s, there_s in hints)
    ticks = dict.fromkeys([0, *(tick for tick, _ in votes.most_common(OFFSETS_TRIED))])
    moments_s = own.moments()
    best = max(ticks, key=lambda tick: _likeness(own, other, moments_s, tick / PRINTS_PER_S).sum())
    return best / PRINTS_PER_S


def _share_shown(own: Footage, other: Footage, offset_s: float) -> float:
    moments_s = own.moments()
    return float(_agrees(own, other, moments_s, offset_s).mean()) if len(moments_s) else 0.0


def _move_together(own: Footage, other: Footage, offset_s: float) -> bool:
    moments_s = own.moments()
    here, there = own.looks(moments_s), other.looks(moments_s + offset_s)
    here_later, there_later = (np.roll(rows, len(rows) // 3, axis=0) for rows in (here, there))
    motion = 1 - ((here * here_later).sum() + (there * there_later).sum()) / (2 * len(here))
    in_step = (here * there).sum() / len(here)
    if motion < LEAST_MOTION:
        return bool(in_step >= SAME_PICTURE)
    return bool(in_step - (here * there_later).sum() / len(here) >= OWN_MOTION * motion)


def _stills_in_step(
    own: Footage, other: Footage, offset_s: float, *, is_certain: bool
) -> list[tuple[int, int]]:
    """A copy often has another frame of the shot as its still, so stills are paired by shot."""
    theirs_s = other.stills_s - offset_s
    own_shown = is_certain | _is_shown(own, other, offset_s)
    other_shown = is_certain | _is_shown(other, own, -offset_s)
    pairs = []
    for first in np.flatnonzero(own_shown).tolist():
        time_s = own.stills_s[first]
        nearest = int(np.searchsorted(theirs_s, time_s))
        for second in range(max(0, nearest - 2), min(len(theirs_s), nearest + 2)):
            apart_s = abs(theirs_s[second] - time_s)
            if (
                other_shown[second]
                and own.shot_holds(first, theirs_s[second])
                and other.shot_holds(second, time_s + offset_s)
                and _still_likeness(own, first, other, second)
                >= np.interp(apart_s, STILLS_APART_S, STILLS_LIKENESS, left=-np.inf)
            ):
                pairs.append((apart_s, first, second))
    return _one_to_one(pairs)


def _is_shown(own: Footage, other: Footage, offset_s: float) -> NDArray[np.bool_]:
    """For each still, whether the other video shows that at the same point."""
    both_plain = own.plain(own.stills_s) & other.plain(own.stills_s + offset_s)
    return both_plain | _agrees(own, other, own.stills_s, offset_s)


def _stills_alike(
    own: Footage, other: Footage, hints: list[tuple[float, float]]
) -> list[tuple[int, int]]:
    """Footage that otherwise different videos share. Cards differ in words too small to see."""
    own_places, pairs = own.places(own.stills_s), []
    own_telling, other_telling = (
        (footage.text_cards < TEXT_CARD) & ~footage.plain(footage.stills_s)
        for footage in (own, other)
    )
    for here_s, there_s in hints:
        in_shot = (other.shot_starts_s <= there_s + 1e-3) & (there_s < other.shot_ends_s)
        seconds = np.flatnonzero(other_telling & in_shot)
        seconds = seconds[np.argsort(np.abs(other.stills_s[seconds] - there_s))[:4]]
        firsts = np.flatnonzero(own_telling & (own_places == own.places(np.array([here_s]))))
        alike = own.looks(own.stills_s[firsts]) @ other.looks(other.stills_s[seconds]).T
        for row, column in np.argwhere(alike >= SAME_PICTURE):
            pairs.append((-float(alike[row, column]), int(firsts[row]), int(seconds[column])))
    return _one_to_one(pairs)


def _still_likeness(own: Footage, first: int, other: Footage, second: int) -> float:
    return float(own.looks(own.stills_s[[first]])[0] @ other.looks(other.stills_s[[second]])[0])


def _one_to_one(pairs: Iterable[tuple[float, int, int]]) -> list[tuple[int, int]]:
    """The cheapest pairs first. Were a still paired twice, a slow pan would become one group."""
    chosen: dict[int, int] = {}
    taken: set[int] = set()
    for _, first, second in sorted(pairs):
        if first not in chosen and second not in taken:
            chosen[first] = second
            taken.add(second)
    return list(chosen.items())
