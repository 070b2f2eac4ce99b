"""Deals videos to the sides of a split, so that each side gets its share of the stills."""

import random
from collections.abc import Mapping
from itertools import accumulate, pairwise

TOLERANCE = 0.03
# Videos up to this share of the stills are dealt in turn. The others are searched for a fit.
_SMALL = 0.005
_MOST_STEPS = 100_000

_Loads = tuple[int, ...]


def draws(
    sizes: Mapping[str, int], bounds: list[float], held: _Loads, earlier: _Loads
) -> dict[str, float]:
    """A draw for each of the videos whose `sizes` are given; `bounds` are where the sides begin.

    `held` stills of this export are on each side already. Where this export cannot meet the
    shares, it evens out the `earlier` ones, or a video a week would always go to the largest side.
    """
    ranges = list(pairwise([*bounds, 1.0]))
    shares = [end - start for start, end in ranges]
    names = sorted(sizes)
    random.Random(" ".join(names)).shuffle(names)  # the same videos are always dealt alike
    dealer = _Dealer({name: sizes[name] for name in names}, shares, held)
    if dealer.error() > TOLERANCE and any(earlier):
        dealer = _Dealer(dealer.sizes, shares, tuple(map(sum, zip(held, earlier, strict=True))))
    drawn = {}
    # Within a side, draws are spaced by size, so that other shares cut the stills about right too.
    for side, (start, end) in enumerate(ranges):
        widths = {name: sizes[name] or 1 for name in names if dealer.sides[name] == side}
        scale = (end - start) / (sum(widths.values()) or 1)
        for (name, width), reach in zip(widths.items(), accumulate(widths.values()), strict=True):
            drawn[name] = start + (reach - width / 2) * scale
    return drawn


class _Dealer:
    def __init__(self, sizes: dict[str, int], shares: list[float], held: _Loads) -> None:
        self.sizes, self._shares = sizes, shares
        self._total = sum(sizes.values()) + sum(held) or 1
        self._random = random.Random(self._total)
        self._count = sum(map(bool, sizes.values()))
        self._large = [name for name in sizes if sizes[name] > _SMALL * self._total]
        self._large.sort(key=lambda name: -sizes[name])
        self.sides = dict(zip(self._large, self._search(held), strict=True))
        self._loads = held
        for name, side in self.sides.items():
            self._loads = _added(self._loads, side, sizes[name])
        self._deal_the_rest()

    def error(self) -> float:
        return max(map(abs, self._gaps(self._loads))) - 1e-9

    def _gaps(self, loads: _Loads) -> list[float]:
        return [share - n / self._total for share, n in zip(self._shares, loads, strict=True)]

    def _least_cost(self, loads: _Loads, dealt: int) -> tuple[bool, int, float]:
        """If the other videos could be cut up at will. An empty side is worse than a large one."""
        gaps = self._gaps(loads)
        rest = sum(gaps)
        level = max((top - rest) / n for n, top in enumerate(accumulate(sorted(gaps)[::-1]), 1))
        misses = [abs(min(gap, level)) for gap in gaps]
        empty = max(0, loads.count(0) - (self._count - dealt))
        return max(misses) > TOLERANCE + 1e-9, empty, round(sum(m * m for m in misses), 12)

    def _search(self, held: _Loads) -> tuple[int, ...]:
        """Branch and bound. Sides are tried by chance, so none collects the long videos."""
        best: tuple[int, ...] = ()
        best_cost = True, len(held) + 1, 0.0
        seen: set[_Loads] = set()
        waiting = [(self._least_cost(held, 0), held, best)]
        while waiting and len(seen) < _MOST_STEPS and best_cost > (False, 0, _SMALL**2):
            cost, loads, sides = waiting.pop()
            if cost >= best_cost or loads in seen:
                continue
            seen.add(loads)
            if len(sides) == len(self._large):
                best, best_cost = sides, cost
                continue
            size, steps = self.sizes[self._large[len(sides)]], []
            for side in sorted(range(len(held)), key=self._priority):
                after = _added(loads, side, size)
                steps.append((self._least_cost(after, len(sides) + 1), after, (*sides, side)))
            waiting += sorted(steps, key=lambda step: step[0], reverse=True)
        return best

    def _priority(self, side: int) -> float:
        """Random, and the highest of all sides as often as this side's share says."""
        return float(self._random.random() ** (1 / self._shares[side]))

    def _deal_the_rest(self) -> None:
        """Each to the side that has the most of its gap left, so that all fill at one pace."""
        at_first = [max(gap, 1e-9) for gap in self._gaps(self._loads)]
        every_side = range(len(at_first))
        for name, size in self.sizes.items():
            if name in self.sides:
                continue
            left = [g / first for g, first in zip(self._gaps(self._loads), at_first, strict=True)]
            self.sides[name] = max(every_side, key=left.__getitem__ if size else self._priority)
            self._loads = _added(self._loads, self.sides[name], size)


def _added(loads: _Loads, side: int, size: int) -> _Loads:
    return (*loads[:side], loads[side] + size, *loads[side + 1 :])
