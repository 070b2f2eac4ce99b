"""Reduces each frame to a thumbnail and a few numbers."""

import zlib
from dataclasses import dataclass
from math import hypot, sqrt
from typing import NamedTuple

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from crawler.media.keyframes.arrays import Image
from crawler.media.keyframes.fingerprints.printer import Printer
from crawler.media.video.decode import DecodedFrame

# Every video is squeezed to the same sizes, so a change of resolution is not a change of shot.
THUMBNAIL_SIZE = (48, 32)
# Other pixel formats are converted at this size.
DETAIL_SIZE = (384, 256)
# Reading a frame costs more than the arithmetic does, so only about this many rows are read.
THUMBNAIL_ROWS = 180
SHARPNESS_ROWS = 90
# Sharpness compares pixels that are neighbours in a picture of this size: finer is mostly noise.
SHARPNESS_SIDE = 360
# Small text barely moves the contrast, but its edges are sharp; a blank has neither.
BLANK_CONTRAST = 2.5
BLANK_SHARPNESS = 4.0
PLANAR_8_BIT = frozenset({"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"})


class Measures(NamedTuple):
    """Brightness, contrast and sharpness are in 8-bit luma levels."""

    brightness: float
    contrast: float
    sharpness: float
    checksum: int


@dataclass(frozen=True)
class Sample:
    time_s: float
    thumbnail: Image
    """Y, U and V planes, shaped (3, height, width)."""
    measures: Measures


class Sampler:
    """Measures frames straight from the decoder's planes where their format allows."""

    def __init__(self, printer: Printer | None = None) -> None:
        self._printer = printer
        self._reformatter = VideoReformatter()

    def sample(self, decoded: DecodedFrame) -> Sample:
        luma, *chroma = map(pixels, self._planar(decoded.frame).planes)
        thumbnail = np.array([_shrink_luma(luma), *map(_shrink_chroma, chroma)])
        if self._printer:
            self._printer.add(_some_rows(luma), decoded.time_s)  # they are in the cache by now
        brightness, contrast = cv2.meanStdDev(thumbnail[0])
        measures = Measures(
            brightness.item(), contrast.item(), _sharpness(luma), zlib.crc32(thumbnail.data)
        )
        return Sample(decoded.time_s, thumbnail, measures)

    def _planar(self, frame: VideoFrame) -> VideoFrame:
        if frame.format.name in PLANAR_8_BIT and frame.planes[0].line_size > 0:
            return frame
        return self._reformatter.reformat(
            frame, *DETAIL_SIZE, "yuv420p", dst_colorspace=None, dst_color_range="MPEG", threads=1
        )


def pixels(plane: VideoPlane) -> Image:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, plane.line_size)
    return rows[:, : plane.width]


def _some_rows(plane: Image) -> Image:
    return plane[:: max(1, len(plane) // THUMBNAIL_ROWS)]


def _shrink_luma(plane: Image) -> Image:
    rows = _some_rows(plane)
    height, width = rows.shape
    # Averaging is fast only at whole ratios, and fastest at two.
    if min(height, width) >= THUMBNAIL_ROWS:
        even = rows[: height // 2 * 2, : width // 2 * 2]
        rows = cv2.resize(even, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        return _shrink(rows, across=4, down=2)
    return _shrink(rows, across=4, down=4)


def _shrink_chroma(plane: Image) -> Image:
    return _shrink(plane, across=2, down=2, method=cv2.INTER_NEAREST)


def _shrink(plane: Image, *, across: int, down: int, method: int = cv2.INTER_LINEAR) -> Image:
    """Average `across` by `down` points for each pixel of a thumbnail."""
    width, height = THUMBNAIL_SIZE
    points = cv2.resize(plane, (across * width, down * height), interpolation=method)
    return cv2.resize(points, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA)


def _sharpness(luma: Image) -> float:
    """The root mean square of the gradient."""
    reach = max(1, round(min(luma.shape) / SHARPNESS_SIDE))
    stride = max(1, len(luma) // SHARPNESS_ROWS)
    here = luma[:-reach:stride, :-reach]
    if not here.size:
        return 0.0
    right, below = luma[:-reach:stride, reach:], luma[reach::stride, :-reach]
    return hypot(cv2.norm(here, right), cv2.norm(here, below)) / sqrt(here.size)
