"""Reduces each frame to a thumbnail and a few numbers."""

import zlib
from dataclasses import dataclass
from math import hypot, sqrt
from typing import NamedTuple

import cv2
import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from crawler.media.arrays import Image
from crawler.media.keyframes.fingerprints.printer import Printer
from crawler.media.keyframes.transparency import on_grey
from crawler.media.video.decode import DecodedFrame
from crawler.media.video.planes import has_alpha, is_planar, pixels

# Every video is squeezed to the same sizes, so a change of resolution is not a change of shot.
THUMBNAIL_SIZE = (48, 32)
# Twice as fine, so that one line of text differs from another.
SKETCH_SIZE = (96, 64)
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
    sketch: Image
    """The luma at `SKETCH_SIZE`, with the thumbnail's U and V side by side below it."""
    has_drifted: bool = False


class Sampler:
    """Measures frames straight from the decoder's planes where their format allows."""

    def __init__(self, printer: Printer | None = None) -> None:
        self._printer = printer
        self._reformatter = VideoReformatter()
        self._to_bgra = VideoReformatter()

    def sample(self, decoded: DecodedFrame) -> Sample:
        luma, *chroma = map(pixels, self._planar(decoded.frame).planes)
        points, colours = _luma_points(luma), [_shrink_chroma(plane) for plane in chroma]
        thumbnail = np.array([_averaged(points, THUMBNAIL_SIZE), *colours])
        sketch = cv2.vconcat([_averaged(points, SKETCH_SIZE), cv2.hconcat(colours)])
        if self._printer:
            self._printer.add(_some_rows(luma), decoded.time_s)  # they are in the cache by now
        brightness, contrast = cv2.meanStdDev(thumbnail[0])
        measures = Measures(
            brightness.item(), contrast.item(), _sharpness(luma), zlib.crc32(thumbnail.data)
        )
        return Sample(decoded.time_s, thumbnail, measures, sketch, decoded.has_drifted)

    def _planar(self, frame: VideoFrame) -> VideoFrame:
        if is_planar(frame):
            return frame
        if has_alpha(frame):
            frame = on_grey(self._to_bgra.reformat(frame, *DETAIL_SIZE, "bgra", threads=1))
        return self._reformatter.reformat(
            frame, *DETAIL_SIZE, "yuv420p", dst_colorspace=None, dst_color_range="MPEG", threads=1
        )


def _some_rows(plane: Image) -> Image:
    return plane[:: max(1, len(plane) // THUMBNAIL_ROWS)]


def _luma_points(plane: Image) -> Image:
    rows = _some_rows(plane)
    height, width = rows.shape
    # Averaging is fast only at whole ratios, and fastest at two.
    if min(height, width) >= THUMBNAIL_ROWS:
        even = rows[: height // 2 * 2, : width // 2 * 2]
        return _points(_averaged(even, (width // 2, height // 2)), across=4, down=2)
    return _points(rows, across=4, down=4)


def _shrink_chroma(plane: Image) -> Image:
    return _averaged(_points(plane, across=2, down=2, method=cv2.INTER_NEAREST), THUMBNAIL_SIZE)


def _points(plane: Image, *, across: int, down: int, method: int = cv2.INTER_LINEAR) -> Image:
    """Take `across` by `down` points for each pixel of a thumbnail."""
    width, height = THUMBNAIL_SIZE
    return cv2.resize(plane, (across * width, down * height), interpolation=method)


def _averaged(plane: Image, size: tuple[int, int]) -> Image:
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA)


def _sharpness(luma: Image) -> float:
    """The root mean square of the gradient."""
    reach = max(1, round(min(luma.shape) / SHARPNESS_SIDE))
    stride = max(1, len(luma) // SHARPNESS_ROWS)
    here = luma[:-reach:stride, :-reach]
    if not here.size:
        return 0.0
    right, below = luma[:-reach:stride, reach:], luma[reach::stride, :-reach]
    return hypot(cv2.norm(here, right), cv2.norm(here, below)) / sqrt(here.size)
