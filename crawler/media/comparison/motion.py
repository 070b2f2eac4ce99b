"""Finds what moved between two stills, since a copy often has another frame of the shot."""

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.comparison.filters import (
    blurred,
    edges,
    flow,
    followed,
    mean_around,
    most_around,
    sketch,
)

# In grey levels.
FLAT_STEP, CHANGE, STRONG_CHANGE = 3, 4, 50
# A change is motion if following the flow leaves less than this share of it.
LEFT_BY_MOTION, LEAST_STEP = 0.75, 0.3
# A picture is plain, as a slide is, if so much of it is flat, or is of one level.
FLAT_SHARE, GROUND_SHARE = 0.5, 0.4
# Any other is in motion all over, once so much of it has changed, or has moved.
CHANGED_SHARE, MOVED_SHARE = 0.15, 0.02
# Even a plain one is, if more moved than a speaker takes up, and the flow explains nearly all.
PANNED_SHARE, EXPLAINED_BY_PAN = 0.07, 0.8
# Shares of a neighbourhood that moved: enough to be sure, and enough once something else is sure.
NEIGHBOURHOOD, SURE_SHARE, LIKELY_SHARE = 25, 0.1, 0.02
# On a slide, only a part that is less flat than this can be footage, such as a speaker.
FOOTAGE_FLAT_SHARE = 0.2
REACH, REACH_ON_SLIDE = 41, 9
# The share of all strong change that has to look like writing. A few pixels are no sample.
REWRITTEN_SHARE, FEW_PIXELS = 0.58, 500


class Motion:
    """Between two grey pictures of one size. Its maps have the size of their sketches."""

    def __init__(self, own: Image, other: Image) -> None:
        self._fine_change = cv2.absdiff(own, other)
        level = np.bincount(own.ravel()).argmax()
        ground = sketch(np.maximum(np.abs(own - level), np.abs(other - level)) <= FLAT_STEP)
        own, other = sketch(own), sketch(other)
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
        flat = is_smooth & (self._change < CHANGE)
        self.is_plain = bool(
            (flat.mean() > FLAT_SHARE or ground.mean() > GROUND_SHARE)
            and (self._fine_change <= 1).mean() > GROUND_SHARE  # unlike water or sky
        )
        self.likeness = min(
            _correlation(self._own, self._other_moved), _correlation(self._other, self._own_moved)
        )
        """Near 0 for pictures that no motion turns into each other, and 1 at most."""
        self._flat = np.maximum(flat, ground)

    def share_explained(self) -> float:
        """How much of the marked change goes when the flow is followed."""
        marked = self._change > 2 * CHANGE
        return float(1 - (self._left[marked].sum() + 1) / (self._change[marked].sum() + 1))

    def is_rewritten(self) -> bool:
        """Other text changes its strokes strongly, and the ground between them not at all."""
        strong = mean_around(sketch(self._fine_change > STRONG_CHANGE), 7) > 0.12
        between = mean_around(sketch(self._fine_change <= CHANGE), 7) > 0.25
        outlasts_blur = mean_around(self._change, 7) > CHANGE
        written = strong & between & outlasts_blur & self._is_left(0.5)
        return bool(written.sum() > REWRITTEN_SHARE * (strong.sum() + FEW_PIXELS))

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
        moved &= ~self._is_left(LEFT_BY_MOTION)
        if moved.mean() > PANNED_SHARE and self.share_explained() > EXPLAINED_BY_PAN:
            return np.zeros(moved.shape, bool)
        if self.is_plain:
            moved &= mean_around(self._flat, NEIGHBOURHOOD) < FOOTAGE_FLAT_SHARE
        elif changed.mean() > CHANGED_SHARE or moved.mean() > MOVED_SHARE:
            return np.zeros(moved.shape, bool)
        share = mean_around(moved, NEIGHBOURHOOD)
        if self.is_plain or share.max() <= SURE_SHARE:
            return np.asarray(most_around(share, REACH_ON_SLIDE) <= SURE_SHARE)
        return np.asarray(most_around(share, REACH) <= LIKELY_SHARE)

    def _is_left(self, share: float) -> Image:
        """Where following the flow leaves at least this share of the change."""
        return np.asarray(mean_around(self._left, 7) >= share * mean_around(self._change, 7))


def _correlation(own: Image, other: Image) -> float:
    """Without the broad shading that unrelated pictures share. Two blanks give 1."""
    a, b = own - blurred(own, 12), other - blurred(other, 12)
    return float(((a * b).mean() + 4) / np.sqrt(((a * a).mean() + 4) * ((b * b).mean() + 4)))
