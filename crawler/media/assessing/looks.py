"""Groups the stills of a video that look alike: one view of one subject, whatever has moved."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from crawler.media.arrays import Image

Floats = NDArray[np.float32]

SIDE, LAYOUT_SIDE, EDGE_CELLS, DIRECTIONS = 64, 16, 4, 8
COLOUR_BINS, COLOUR_RANGES = [8, 16, 16], [0, 256, 64, 192, 64, 192]
# What stands out from the usual colour by this much counts in full, and the backdrop far less.
SUBJECT_LEVELS, BACKDROP_WEIGHT = 20, 0.1

EDGES, LAYOUT = 0.4, 0.6
"""Their weights in a distance, where that of the colours is 1."""
FARTHEST = 0.43
# A model's cosine above this draws two stills together, and one below it keeps them apart.
NEUTRAL_COSINE, COSINE = 0.9, 2.0

# Two slides on a template differ in a few words, so graphics have to agree in detail.
DETAIL_SIDE, DETAIL_LEVELS, MOST_CHANGED = 128, 32, 0.0005
# A still is compared with this many before it, which bounds the time and the memory.
REACH = 400
# A large group is stood for by its first members and its latest.
MOST_OF_A_GROUP = 16


class Look(NamedTuple):
    colours: Floats
    edges: Floats
    layout: Floats
    weights: Floats
    contrast: float
    detail: Image
    is_graphic: bool
    vector: Floats | None


def look_of(picture: Image, *, is_graphic: bool, vector: Floats | None = None) -> Look:
    """`picture` is in BGR and has no bars. `vector` is an image model's, of length one."""
    lab = cv2.cvtColor(_squeezed(picture, SIDE), cv2.COLOR_BGR2LAB).astype(np.float32)
    layout = _squeezed(lab, LAYOUT_SIDE).reshape(-1, 3) * np.array([1, 2, 2], np.float32)
    usual = np.median(lab.reshape(-1, 3), axis=0)
    weights = (np.linalg.norm(lab - usual, axis=2) / SUBJECT_LEVELS).clip(BACKDROP_WEIGHT, 1)
    counts = np.histogramdd(
        lab.reshape(-1, 3).clip(COLOUR_RANGES[::2], COLOUR_RANGES[1::2]),
        COLOUR_BINS,
        list(zip(COLOUR_RANGES[::2], COLOUR_RANGES[1::2], strict=True)),
        weights=weights.ravel(),
    )[0]
    return Look(
        colours=_unit(np.sqrt(counts)),
        edges=_edges(lab[..., 0]),
        layout=layout,
        weights=_squeezed(weights, LAYOUT_SIDE).ravel(),
        contrast=float(layout.std(axis=0).sum() + 5),
        detail=_squeezed(picture, DETAIL_SIDE),
        is_graphic=is_graphic,
        vector=vector,
    )


class Grouper:
    """Takes a video's stills in order of time, and puts each with the group that it is most like.

    The mean distance to a group's members decides, so a slow pan does not become one group.
    """

    def __init__(self) -> None:
        self._recent: list[Look] = []
        self._recent_groups: list[int] = []
        self.groups: list[int] = []
        """For each still so far, the number of the first in its group."""

    def add(self, look: Look) -> None:
        group = len(self.groups)
        if self._recent:
            names, members = np.unique(self._recent_groups, return_inverse=True)
            means = np.bincount(members, self._distances(look)) / np.bincount(members)
            if means.min() <= FARTHEST:
                group = int(names[means.argmin()])
        self.groups.append(group)
        self._recent.append(look)
        self._recent_groups.append(group)
        own = [n for n, other in enumerate(self._recent_groups) if other == group]
        if len(own) > MOST_OF_A_GROUP or len(self._recent) > REACH:
            spare = own[len(own) // 2] if len(own) > MOST_OF_A_GROUP else 0
            del self._recent[spare], self._recent_groups[spare]

    def _distances(self, look: Look) -> Floats:
        distances = np.array([_rough_distance(look, other) for other in self._recent], np.float32)
        # The rest only adds, and is too slow to work out for those that are far off anyway.
        is_near = distances < 2 * FARTHEST
        distances[~is_near] += FARTHEST
        if near := [other for other, kept in zip(self._recent, is_near, strict=True) if kept]:
            distances[is_near] += LAYOUT * _layout_distances(look, near)
            distances[is_near] += [_differ_in_detail(look, other) * REACH for other in near]
        return distances


def _rough_distance(look: Look, other: Look) -> float:
    distance = 1 - look.colours @ other.colours + EDGES * (1 - look.edges @ other.edges)
    if look.vector is not None and other.vector is not None:
        distance += COSINE * (NEUTRAL_COSINE - look.vector @ other.vector)
    return float(distance)


def _layout_distances(look: Look, others: list[Look]) -> Floats:
    """The weighted median of the change in colour, which a hand or a caption does not move."""
    changes = np.linalg.norm(np.array([other.layout for other in others]) - look.layout, axis=2)
    weights = np.maximum([other.weights for other in others], look.weights)
    order = changes.argsort(axis=1)
    sums = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    rows, middles = np.arange(len(others)), (sums < sums[:, -1:] / 2).sum(axis=1)
    contrasts = (np.array([other.contrast for other in others]) + look.contrast) / 2
    return np.asarray(changes[rows, order[rows, middles]] / contrasts)


def _differ_in_detail(look: Look, other: Look) -> bool:
    if not (look.is_graphic or other.is_graphic):
        return False
    return bool((cv2.absdiff(look.detail, other.detail) > DETAIL_LEVELS).mean() > MOST_CHANGED)


def _edges(lightness: Floats) -> Floats:
    """How strongly edges run in each direction, in a few large cells."""
    levels = np.sqrt(lightness + 10)  # or the shadows would count for nothing
    strength, angle = cv2.cartToPolar(cv2.Sobel(levels, -1, 1, 0), cv2.Sobel(levels, -1, 0, 1))
    directions = np.arange(DIRECTIONS, dtype=np.float32) * np.float32(2 * np.pi / DIRECTIONS)
    votes = np.sqrt(strength)[..., None] * np.cos(angle[..., None] - directions).clip(0) ** 3
    step = SIDE // EDGE_CELLS
    cells = votes.reshape(EDGE_CELLS, step, EDGE_CELLS, step, DIRECTIONS).mean(axis=(1, 3))
    cells -= cells.mean(axis=(0, 1))
    return _unit(cells + 1e-4)  # two pictures with no edges agree


def _squeezed(image: Image, side: int) -> Image:
    return cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)


def _unit(values: Image) -> Floats:
    return np.asarray(values.ravel() / np.linalg.norm(values), np.float32)
