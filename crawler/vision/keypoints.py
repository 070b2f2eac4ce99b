"""Locates the object of a photo in a still. Vectors only say that two pictures are alike."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]

_SMALLEST_SIDE = 320  # a small photo is enlarged, since keypoints near its rim are otherwise lost
_MOST_KEYPOINTS = 1200
_RATIO = 0.8
_SLACK_PIXELS = 5
_SCALES = (0.04, 6)
_LEAST_BOX = 24
# Pairs that agree on one placement. Fewer do if the pictures correlate there too.
_SURE_PAIRS, _LEAST_PAIRS = 10, 4
_LEAST_SUPPORT = 1.1


class Location(NamedTuple):
    pairs: int
    box: tuple[float, float, float, float]
    """Left, top, width and height, as fractions of the still."""

    @property
    def score(self) -> float:
        """From 0.5 to 1, and so above any still that is only alike."""
        return 0.5 + 0.5 * self.pairs / (self.pairs + 20)

    def in_pixels(self, width: int, height: int) -> list[int]:
        return [
            int(share * side) for share, side in zip(self.box, 2 * (width, height), strict=True)
        ]


class Features:
    def __init__(self, picture: Image.Image) -> None:
        grey = np.asarray(picture.convert("L"))
        if (longest := max(grey.shape)) < _SMALLEST_SIDE:
            zoom = min(_SMALLEST_SIDE / longest, 2)
            grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        self.grey: Array = grey
        sift = cv2.SIFT.create(_MOST_KEYPOINTS, contrastThreshold=0.015)
        keypoints, found = sift.detectAndCompute(grey, None)
        self.points = np.array([(*k.pt, k.size, k.angle) for k in keypoints], np.float32)
        found = np.asarray(found if keypoints else np.zeros((0, 128)), np.float32)
        self.descriptors = np.sqrt(found / found.sum(axis=1, keepdims=True).clip(1))


def locate(photo: Features, still: Features) -> Location | None:
    own, theirs = _pairs(photo, still)
    if len(own) < _LEAST_PAIRS:
        return None
    placement, _ = cv2.estimateAffinePartial2D(
        own[:, :2].copy(), theirs[:, :2].copy(), ransacReprojThreshold=_SLACK_PIXELS
    )
    if placement is None:
        return None
    agreeing = _agreeing(placement, own, theirs)
    # A corner can be a keypoint several times over.
    pairs = min(len(np.unique(side[agreeing, :2] // 3, axis=0)) for side in (own, theirs))
    if pairs < _LEAST_PAIRS:
        return None
    height, width = photo.grey.shape
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ placement.T
    size = np.array(still.grey.shape[::-1])
    first, last = corners.min(axis=0).clip(0, size), corners.max(axis=0).clip(0, size)
    if (last - first).max() < _LEAST_BOX:
        return None
    support = pairs * _correlation(photo.grey, still.grey, placement)
    if pairs < _SURE_PAIRS and support < _LEAST_SUPPORT:
        return None
    return Location(pairs, (*(first / size).tolist(), *((last - first) / size).tolist()))


def _pairs(photo: Features, still: Features) -> tuple[Array, Array]:
    """The keypoints that are clearly each other's best match."""
    if min(len(photo.points), len(still.points)) < _LEAST_PAIRS:
        return photo.points[:0], still.points[:0]
    squared = (2 - 2 * photo.descriptors @ still.descriptors.T).clip(0)
    rows, nearest = np.arange(len(squared)), squared.argmin(axis=1)
    is_mutual = squared.argmin(axis=0)[nearest] == rows
    best, second = np.partition(squared, 1, axis=1)[:, :2].T
    kept = is_mutual & (best < _RATIO**2 * second)
    return photo.points[kept], still.points[nearest[kept]]


def _agreeing(placement: Array, own: Array, theirs: Array) -> Array:
    """In position, and also in size and direction, which chance pairs seldom do."""
    turn = complex(placement[0, 0], placement[1, 0])
    if not _SCALES[0] < abs(turn) < _SCALES[1]:
        return np.zeros(len(own), bool)
    moved = own[:, :2] @ placement[:, :2].T + placement[:, 2]
    turned = (theirs[:, 3] - own[:, 3] - np.angle(turn, deg=True) + 180) % 360 - 180
    return np.asarray(
        (np.linalg.norm(moved - theirs[:, :2], axis=1) < _SLACK_PIXELS)
        & (np.abs(np.log2(theirs[:, 2] / own[:, 2] / abs(turn))) < 0.7)
        & (np.abs(turned) < 25)
    )


def _correlation(photo: Array, still: Array, placement: Array) -> float:
    """Of the two pictures' detail, where the photo is placed."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen = cv2.warpAffine(still, placement, photo.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
    zoom = 64 / max(photo.shape)
    size = [max(4, round(n * zoom)) for n in photo.shape[::-1]]
    small = (cv2.resize(p, size, interpolation=cv2.INTER_AREA).astype("f4") for p in (photo, seen))
    own, other = (p - cv2.GaussianBlur(p, (0, 0), 4) for p in small)
    return float((own * other).sum() / (np.linalg.norm(own) * np.linalg.norm(other) + 1e-6))
