"""Takes motion out of the difference between two thumbnails."""

from typing import Any

import cv2
import numpy as np

from crawler.media.keyframes.arrays import Image

PATCH_SIZE, PATCH_STRIDE = 8, 4
ITERATIONS = 8
# Optical flow wants bytes, and normalized luma lies within about 2.5 of zero.
BYTE_GAIN, BYTE_ZERO = 50, 128


class Aligner:
    """Compares normalized Y, U and V planes of one size through dense optical flow."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setPatchSize(PATCH_SIZE)
        self._flow.setPatchStride(PATCH_STRIDE)
        self._flow.setGradientDescentIterations(ITERATIONS)
        self._grid = np.dstack(list(np.indices(shape, np.float32))[::-1])

    def residual(self, source: Image, target: Image) -> Image:
        """Return how far each pixel of `target` is from its match in `source`."""
        # OpenCV takes `None` for an absent array, though its annotations do not say so.
        absent: Any = None
        positions = self._flow.calc(_bytes(target[0]), _bytes(source[0]), absent) + self._grid
        moved = [
            cv2.remap(plane, positions, absent, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for plane in source
        ]
        return np.asarray(np.abs(np.array(moved) - target).sum(axis=0))


def _bytes(plane: Image) -> Image:
    return cv2.addWeighted(plane, BYTE_GAIN, plane, 0, BYTE_ZERO, dtype=cv2.CV_8U)
