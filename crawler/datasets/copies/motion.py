"""Finds what moved between two stills, since a copy often has another frame of the shot."""

import numpy as np

from crawler.datasets.copies.filters import (
    blurred,
    edges,
    flow,
    followed,
    mean_around,
    most_around,
)
from crawler.keyframes.arrays import Image

# In grey levels.
CHANGE, FLAT_STEP = 4, 3
# A change is motion if following the flow leaves less than this share of it.
LEFT_BY_MOTION, LEAST_STEP = 0.75, 0.3
# Shares of the picture: what makes it a slide or the like, and what puts all of it in motion.
PLAIN_SHARE, CHANGED_SHARE, MOVED_SHARE = 0.5, 0.15, 0.02
# Shares of a neighbourhood that moved: enough to be sure, and enough once something else is sure.
NEIGHBOURHOOD, SURE_SHARE, LIKELY_SHARE = 25, 0.1, 0.02
# On a slide, only a part that is less flat than this can be footage, such as a speaker.
FOOTAGE_FLAT_SHARE = 0.2
REACH, REACH_ON_SLIDE = 41, 9


class Motion:
    """Between two grey sketches."""

    def __init__(self, own: Image, other: Image) -> None:
        self.steps = flow(own, other)
        self._own, self._other = blurred(own, 0.8), blurred(other, 0.8)
        self._own_moved = followed(self._own, flow(other, own))
        self._other_moved = followed(self._other, self.steps)
        self._change = np.abs(self._own - self._other)
        # Both ways, since a flow can hide an object that only one has, but cannot make it up.
        self._left = np.maximum(
            np.abs(self._own - self._other_moved), np.abs(self._other - self._own_moved)
        )
        is_smooth = np.maximum(edges(own, 3), edges(other, 3)) <= FLAT_STEP
        self._flat = is_smooth & (self._change < CHANGE)
        self.is_plain = bool(self._flat.mean() > PLAIN_SHARE)

    def likeness(self) -> float:
        """Near 0 for pictures that no motion turns into each other, and 1 at most."""
        return min(
            _correlation(self._own, self._other_moved), _correlation(self._other, self._own_moved)
        )

    def is_followed(self) -> Image:
        """Where `steps` lead to the same thing."""
        own, other = self._own, self._other_moved

        def covariance(a: Image, b: Image) -> Image:
            return np.asarray(mean_around(a * b, 15) - mean_around(a, 15) * mean_around(b, 15) + 10)

        alike = covariance(own, other) / np.sqrt(covariance(own, own) * covariance(other, other))
        return np.asarray((alike > 0.8) | (mean_around(self._left, 15) < 2 * CHANGE))

    def is_at_rest(self) -> Image:
        """Where nothing moved nearby, so that every difference is a real one."""
        changed = self._change > CHANGE
        moved = changed & (np.linalg.norm(self.steps, axis=2) > LEAST_STEP)
        moved &= mean_around(self._left, 7) < LEFT_BY_MOTION * mean_around(self._change, 7)
        if changed.mean() > CHANGED_SHARE or (moved.mean() > MOVED_SHARE and not self.is_plain):
            return np.zeros_like(moved)
        if self.is_plain:
            moved &= mean_around(self._flat, NEIGHBOURHOOD) < FOOTAGE_FLAT_SHARE
        share = mean_around(moved, NEIGHBOURHOOD)
        if self.is_plain or share.max() <= SURE_SHARE:
            return np.asarray(most_around(share, REACH_ON_SLIDE) <= SURE_SHARE)
        return np.asarray(most_around(share, REACH) <= LIKELY_SHARE)


def _correlation(own: Image, other: Image) -> float:
    """Without the broad shading that unrelated pictures share. Two blanks give 1."""
    a, b = own - blurred(own, 12), other - blurred(other, 12)
    return float(((a * b).mean() + 4) / np.sqrt(((a * a).mean() + 4) * ((b * b).mean() + 4)))
