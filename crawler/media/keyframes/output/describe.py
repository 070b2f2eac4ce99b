"""The measures stored with each still, so that users can filter without decoding it."""

from typing import TypedDict

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.assessing.flaws import kind_of

# Measured at one size, so that stills of any resolution can be compared.
LONGEST_SIDE = 480
HASH_INPUT, HASH_SIDE = 32, 8

# Steps between neighbouring pixels, as shares of the picture's range of levels.
FLAT_STEP = 0.012
MARK_STEP = 0.25
SMALLEST_RANGE = 40
MARK_REACH = 7
# Each measure rises from 0 at its first value to 1 at its second.
FLAT_SHARE_RAMP = (0.55, 0.95)
BACKGROUND_SHARE_RAMP = (0.35, 0.7)
BACKGROUND_LEVELS = 24
PERHAPS_A_CARD, SURELY_A_CARD = 0.7, 0.9


class Description(TypedDict):
    sharpness: float
    brightness: float
    text_card: float
    phash: str


def describe(grey: Image) -> Description:
    """Measure a picture that has no bars around it."""
    small = shrunk(grey, LONGEST_SIDE)
    return {
        "sharpness": round(cv2.meanStdDev(cv2.Laplacian(small, cv2.CV_16S))[1].item(), 2),
        "brightness": round(cv2.mean(small)[0] / 255, 3),
        "text_card": round(_cardness(small), 3),
        "phash": perceptual_hash(small),
    }


def shrunk(image: Image, longest_side: int) -> Image:
    """Scale down, by halves first: averaging is quick only at whole ratios."""
    height, width = image.shape[:2]
    scale = longest_side / max(width, height)
    if scale >= 1:
        return image
    while max(image.shape[:2]) >= 2 * longest_side and min(image.shape[:2]) >= 2:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def perceptual_hash(grey: Image) -> str:
    """64 bits in hex: which of the lowest frequencies are above their median."""
    tiny = cv2.resize(
        grey.astype(np.float32), (HASH_INPUT, HASH_INPUT), interpolation=cv2.INTER_AREA
    )
    lowest = cv2.dct(tiny)[:HASH_SIDE, :HASH_SIDE].round(1)  # a blank has no bits of noise
    return np.packbits(lowest > np.median(lowest)).tobytes().hex()


def _cardness(grey: Image) -> float:
    """Plainness alone misses a title on a pattern, and takes a flame in the dark for a logo."""
    plainness, seen = _plainness(grey), kind_of(grey, grey)
    if seen.is_card or seen.is_blank:
        return max(plainness, SURELY_A_CARD)
    return plainness if seen.is_graphic else min(plainness, PERHAPS_A_CARD)


def _plainness(grey: Image) -> float:
    """A card is one plain background with crisp marks, and has no shading between the two."""
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    darkest, lightest, _, _ = cv2.minMaxLoc(grey)
    levels = max(lightest - darkest, SMALLEST_RANGE)
    marks = (steps > MARK_STEP * levels).view(np.uint8)
    open_ground = cv2.dilate(marks, np.ones((MARK_REACH, MARK_REACH), np.uint8)) == 0
    if not (area := np.count_nonzero(open_ground)):
        return 0.0
    flat = np.count_nonzero(open_ground & (steps <= max(FLAT_STEP * levels, 1))) / area
    histogram = cv2.calcHist([grey], [0], open_ground.view(np.uint8), [256], [0, 256]).ravel()
    width = max(2, round(BACKGROUND_LEVELS * levels / 255))
    background = np.convolve(histogram, np.ones(width)).max() / area
    return float(
        np.interp(flat, FLAT_SHARE_RAMP, (0, 1))
        * np.interp(background, BACKGROUND_SHARE_RAMP, (0, 1))
    )
