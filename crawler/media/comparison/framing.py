"""Decodes stills, and brings two of them to one frame, size and tone, which re-uploads change."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.comparison.filters import edges, flow, resized, sketch
from crawler.media.keyframes.bars import Box, crop

LONGEST_SIDE, SHORTEST_SIDE = 960, 32
THUMBNAIL_SIZE = (48, 48)
SHAPE_TOLERANCE = 0.04
# Scaling and bars displace a picture by no more than this share of its size.
LARGEST_SHIFT = 0.015
LEAST_EDGE, FEWEST_POINTS, MOST_POINTS = 12, 20, 500
GAINS, LARGEST_OFFSET = (0.8, 1.25), 25


class DecodedStill(NamedTuple):
    image: Image
    """In YCrCb."""
    content_box: Box
    thumbnail: Image

    @property
    def boxes(self) -> list[Box]:
        return [self.content_box, (0, 0, self.image.shape[1], len(self.image))]


def decode(content: bytes | None, content_box: Box) -> DecodedStill | None:
    """None for a file that is gone or damaged."""
    image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR) if content else None
    if image is None or not crop(image, content_box).size:
        return None
    scale = min(1, LONGEST_SIDE / max(content_box[2:]))
    left, top, width, height = (side * scale for side in content_box)
    box = int(left), int(top), math.ceil(width), math.ceil(height)
    size = math.ceil(image.shape[1] * scale), math.ceil(len(image) * scale)
    image = cv2.cvtColor(resized(image, size), cv2.COLOR_BGR2YCrCb)
    return DecodedStill(image, box, resized(crop(image, box), THUMBNAIL_SIZE))


def distance(thumbnail: Image, other: Image) -> float:
    return cv2.norm(thumbnail, other, cv2.NORM_L2)


def matched(first: DecodedStill, second: DecodedStill) -> tuple[Image, Image]:
    """Both at the size of the smaller, with the second laid over the first."""
    own_box, other_box = _common_frame(first, second)
    width, height = (max(SHORTEST_SIDE, side) for side in min(own_box[2:], other_box[2:]))
    own = resized(crop(first.image, own_box), (width, height))
    other = resized(crop(second.image, other_box), (width, height))
    return own, _toned(_aligned(other, own), own)


def _common_frame(first: DecodedStill, second: DecodedStill) -> tuple[Box, Box]:
    """Around a dark picture, bars may have been found in only one, or in the wrong place."""

    def misfit(boxes: tuple[Box, Box]) -> float:
        pairs = list(zip((first, second), boxes, strict=True))
        own, other = (resized(crop(p.image[..., 0], box), THUMBNAIL_SIZE) for p, box in pairs)
        # Bars always agree, so they must not dilute the difference.
        dilution = max(math.prod(box[2:]) / math.prod(p.content_box[2:]) for p, box in pairs)
        return float(cv2.absdiff(own, other).mean() / (own.std() + other.std() + 1) * dilution**2)

    choices = [(first.content_box, second.content_box)]
    choices += [(box, fitting) for box in first.boxes for fitting in _shaped_like(box, second)]
    choices += [(fitting, box) for box in second.boxes for fitting in _shaped_like(box, first)]
    choices = list(dict.fromkeys(choices))
    return min(choices, key=misfit) if len(choices) > 1 else choices[0]


def _shaped_like(box: Box, picture: DecodedStill) -> list[Box]:
    """The picture's own boxes of that shape, or else its middle."""
    shape = box[2] / box[3]
    if own := [b for b in picture.boxes if abs(b[2] / b[3] / shape - 1) < SHAPE_TOLERANCE]:
        return own
    rows, columns = picture.image.shape[:2]
    width, height = min(columns, math.ceil(rows * shape)), min(rows, math.ceil(columns / shape))
    return [((columns - width) // 2, (rows - height) // 2, width, height)]


def _aligned(image: Image, target: Image) -> Image:
    height, width = image.shape[:2]
    own, wanted = sketch(image[..., 0]), sketch(target[..., 0])
    points = np.argwhere(edges(wanted, 3) > LEAST_EDGE)
    if len(points) < FEWEST_POINTS:
        return image
    points = points[:: len(points) // MOST_POINTS + 1]
    scale = np.divide((width, height), own.shape[::-1])
    starts = (points[:, ::-1] + 0.5) * scale - 0.5
    ends = starts + flow(wanted, own)[tuple(points.T)] * scale
    matrix: Image | None = cv2.estimateAffine2D(starts, ends, method=cv2.LMEDS)[0]
    corners = [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]]
    largest = LARGEST_SHIFT * math.sqrt(width * height)
    if matrix is None or np.abs((matrix - np.eye(2, 3)) @ corners).max() > largest:
        return image
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moved = cv2.warpAffine(image, matrix, (width, height), None, flags, cv2.BORDER_REPLICATE)
    before, after = (cv2.norm(wanted, grey, cv2.NORM_L1) for grey in (own, sketch(moved[..., 0])))
    return moved if after < 0.95 * before else image


def _toned(image: Image, target: Image) -> Image:
    """With the target's brightness and contrast, as fitted to the pixels that agree."""
    own, wanted = (sketch(i[..., 0])[::2, ::2].ravel().astype(float) for i in (image, target))
    gain, offset = 1.0, np.median(wanted - own)
    for _ in range(3):
        weights = 1 / (9 + (wanted - gain * own - offset) ** 2)
        own_mean, wanted_mean = np.average([own, wanted], axis=1, weights=weights)
        spread, shared = np.cov(own, wanted, aweights=weights, bias=True)[0] + 10
        gain = np.clip(shared / spread, *GAINS)
        lift = np.clip(wanted_mean - own_mean, -LARGEST_OFFSET, LARGEST_OFFSET)
        offset = own_mean + lift - gain * own_mean
    toned = image.copy()
    toned[..., 0] = (np.arange(256) * gain + offset).round().clip(0, 255)[image[..., 0]]
    return toned
