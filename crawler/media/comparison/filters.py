"""Small image operations for comparing stills. Sizes are in pixels."""

import math

import cv2
import numpy as np

from crawler.media.arrays import Image

SKETCH_SIDE = 160


def side_of(image: Image) -> float:
    """That of a square of the same area."""
    return math.sqrt(image.shape[0] * image.shape[1])


def resized(image: Image, size: tuple[int, int]) -> Image:
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def sketch(image: Image) -> Image:
    """At the one scale at which colour and motion are judged. A mask gives shares."""
    height, width = (round(n * SKETCH_SIDE / side_of(image)) for n in image.shape[:2])
    levels = image.astype(np.float32) if image.dtype == bool else image
    return resized(levels, (max(32, width), max(32, height)))


def blurred(image: Image, sigma: float) -> Image:
    return cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma)


def mean_around(image: Image, size: int) -> Image:
    return cv2.blur(image.astype(np.float32), (size, size))


def most_around(image: Image, size: float) -> Image:
    return cv2.dilate(image.astype(np.float32), _square(size))


def least_around(image: Image, size: float) -> Image:
    return cv2.erode(image.astype(np.float32), _square(size))


def edges(image: Image, size: int) -> Image:
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _square(size))


def flow(grey: Image, other: Image) -> Image:
    """For each pixel, the step to where it is in the other picture."""
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    greys = np.ascontiguousarray(grey), np.ascontiguousarray(other)
    return finder.calc(*greys, np.zeros((*grey.shape, 2), np.float32))


def followed(image: Image, steps: Image) -> Image:
    """The other picture of `flow`, moved onto the first."""
    down, across = np.indices(steps.shape[:2], np.float32)
    places = across + steps[..., 0], down + steps[..., 1]
    return cv2.remap(image, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _square(size: float) -> Image:
    return np.ones((int(size) | 1, int(size) | 1), np.uint8)
