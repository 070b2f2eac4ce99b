"""Reads a decoded frame's pixels in place."""

from typing import Any

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

PLANAR_8_BIT = frozenset({"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"})
GLANCE_SIZE = (160, 60)


def is_planar(frame: VideoFrame) -> bool:
    """Whether `pixels` can read its Y, U and V."""
    return frame.format.name in PLANAR_8_BIT and VideoPlane(frame, 0).line_size > 0


def pixels(plane: VideoPlane) -> NDArray[Any]:
    shape, strides = (plane.height, plane.width), (plane.line_size, 1)
    return np.ndarray(shape, np.uint8, memoryview(plane), strides=strides)


def glance(frame: VideoFrame) -> NDArray[Any]:
    """The luma at a grid of points: the cheapest way to see whether anything has changed."""
    if not is_planar(frame):
        frame = VideoReformatter().reformat(
            frame, *GLANCE_SIZE, "yuv420p", interpolation="POINT", threads=1
        )
    return cv2.resize(pixels(VideoPlane(frame, 0)), GLANCE_SIZE, interpolation=cv2.INTER_NEAREST)


def has_alpha(frame: VideoFrame) -> bool:
    layout = frame.format
    if layout.name in PLANAR_8_BIT:
        return False
    return layout.has_palette or any(part.is_alpha for part in layout.components)
