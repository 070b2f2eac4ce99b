"""What a detector is given, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from crawler.media.arrays import Image, Series
from crawler.media.keyframes.measure import Sample

# Added to a frame's contrast before dividing by it, so that noise in a dark frame stays small.
CONTRAST_FLOOR = 8.0
# This many levels of chroma count as much as the whole contrast of the luma.
CHROMA_SCALE = 32.0
# Flat cards differ in nothing but brightness, so a little of it is left in.
EXPOSURE_KEPT = 0.1
MID_GREY = 128
# Every pixel shifts a little when the encoder starts afresh at a keyframe.
CODING_NOISE = 0.1
# A subtitle changes a strip of this many rows entirely, so the worst strip is not counted.
CAPTION_ROWS = 5
# Detail is what a blur of this many thumbnail pixels removes.
DETAIL_BLUR = (5, 5)
# Samples may skip frames, so the frame period is read from the shorter gaps.
FRAME_GAP_PERCENTILE = 10
SHORTEST_GAP_S = 1e-3
# A frame that stays this long, and for this many frames' time, was held.
HELD_S, HELD_FRAMES = 0.6, 4

# Looking at this many frames, evenly spread, is enough to see what changes.
LOOKS = 48
# A line belongs to the surround if its typical pixel strays by less than this many levels...
STATIC_LEVELS = 1.0
# ...while the liveliest line strays by this many. Less is a static camera, not a surround.
LIVELY_LEVELS = 8.0
# Anything narrower is a moving object or a ticker, not a picture.
NARROWEST_SHARE = 0.25

PATCH_SIZE, PATCH_STRIDE = 8, 4
ITERATIONS = 8
# Optical flow wants bytes, and normalized luma lies within about 2.5 of zero.
BYTE_GAIN, BYTE_ZERO = 50, 128


@dataclass(frozen=True, order=True)
class Transition:
    """Frames `start` up to but excluding `stop` belong to neither shot; a cut has none."""

    start: int
    stop: int

    def touches(self, other: "Transition") -> bool:
        return self.start <= other.stop and other.start <= self.stop


class Window:
    """A run of samples as arrays, with the sample on the first axis. Their spacing may vary."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        thumbnails = crop_to_picture(np.stack([s.thumbnail for s in samples]))
        self.time_s: Series = np.array([s.time_s for s in samples])
        self.sharpness: Series = np.array([s.measures.sharpness for s in samples])
        self.has_drifted: Series = np.array([s.has_drifted for s in samples])
        self.luma: Image = thumbnails[:, 0].astype(np.float32)
        self.brightness: Series = self.luma.mean(axis=(1, 2))
        centred = self.luma - self.brightness[:, None, None]
        self.contrast: Series = np.sqrt(dots(centred, centred) / centred[0].size)
        centred += EXPOSURE_KEPT * (self.brightness - MID_GREY)[:, None, None]
        # Exposure is taken out, so that a change of light counts for little.
        self._normalized = thumbnails.astype(np.float32)
        self._normalized[:, 0] = centred / (self.contrast + CONTRAST_FLOOR)[:, None, None]
        self._normalized[:, 1:] -= MID_GREY
        self._normalized[:, 1:] /= CHROMA_SCALE
        self._flow = _optical_flow()
        self._grid = np.dstack(list(np.indices(centred[0].shape, np.float32))[::-1])
        self._unexplained: dict[tuple[int, int], float] = {}

    def __len__(self) -> int:
        return len(self.time_s)

    @cached_property
    def gaps_s(self) -> Series:
        """The time in which each sample came about. A held frame does not change as it waits."""
        gaps_s = np.maximum(np.diff(self.time_s, prepend=-np.inf), SHORTEST_GAP_S)
        gaps_s[1:][gaps_s[1:] > max(HELD_S, HELD_FRAMES * self.frame_s)] = self.frame_s
        return np.asarray(gaps_s)

    @cached_property
    def frame_s(self) -> float:
        """How long one frame of the video lasts."""
        gaps_s = np.maximum(np.diff(self.time_s), SHORTEST_GAP_S)
        return float(np.percentile(gaps_s, FRAME_GAP_PERCENTILE)) if len(gaps_s) else 1.0

    def beyond(self, index: int, direction: int, duration_s: float) -> range:
        """The samples up to `duration_s` before (-1) or after (1) one, nearest first.

        The adjacent sample is always among them, unless the window ends there.
        """
        edge = int(self.time_s.searchsorted(self.time_s[index] + direction * duration_s))
        if direction > 0:
            return range(index + 1, min(len(self), max(edge, index + 2)))
        return range(index - 1, max(0, min(edge, index - 1)) - 1, -1)

    @cached_property
    def detail(self) -> Image:
        """Luma without its broad areas of light and dark."""
        return np.array([plane - cv2.blur(plane, DETAIL_BLUR) for plane in self.luma])

    @cached_property
    def steps(self) -> Series:
        """Each sample's distance from the one before it."""
        return np.array([0.0, *(self.distance(i - 1, i) for i in range(1, len(self)))])

    def distance(self, a: int, b: int) -> float:
        """How unlike two frames are: 0 for the same picture, above 1 for unrelated ones."""
        first, second = self._normalized[a], self._normalized[b]
        return cv2.norm(first.ravel(), second.ravel(), cv2.NORM_L1) / int(first[0].size)

    def picture_distance(self, a: int, b: int) -> float:
        """The distance outside any subtitle."""
        return _without_caption(np.abs(self._normalized[a] - self._normalized[b]).sum(axis=0))

    def unexplained(self, a: int, b: int) -> float:
        """The `picture_distance` that is left once `a` has been moved to match `b`."""
        if (a, b) not in self._unexplained:
            self._unexplained[a, b] = _without_caption(self.residual(a, b))
        return self._unexplained[a, b]

    def residual(self, a: int, b: int) -> Image:
        """What dense optical flow leaves unexplained, pixel by pixel."""
        source, target = self._normalized[a], self._normalized[b]
        # OpenCV takes `None` for an absent array, though its annotations do not say so.
        absent: Any = None
        positions = self._flow.calc(_bytes(target[0]), _bytes(source[0]), absent) + self._grid
        moved = [
            cv2.remap(plane, positions, absent, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for plane in source
        ]
        residual = np.abs(np.array(moved) - target).sum(axis=0)
        return np.asarray(np.maximum(residual - CODING_NOISE, 0))


def _without_caption(differences: Image) -> float:
    rows = differences.sum(axis=1) / differences.shape[1]
    caption = np.convolve(rows, np.ones(CAPTION_ROWS), "valid").max()
    return float(rows.sum() - caption) / (len(rows) - CAPTION_ROWS)


def dots(first: Image, second: Image) -> Series:
    """The dot product of each pair of planes."""
    return np.asarray(np.einsum("...ij,...ij->...", first, second))


def likeness(first: Image, second: Image) -> float:
    """The correlation of two planes: 1 for the same picture in any light, 0 for unrelated ones."""
    first, second = first - first.mean(), second - second.mean()
    return float(dots(first, second) / (np.sqrt(dots(first, first) * dots(second, second)) + 1))


def crop_to_picture(thumbnails: Image) -> Image:
    """Return the thumbnails at their own size, without bars or a static captioned card around."""
    count, planes, height, width = thumbnails.shape
    looks = thumbnails[:: max(1, count // LOOKS), 0].astype(np.float32)
    strays = np.abs(looks - looks.mean(axis=0)).mean(axis=0)
    rows = _lively(np.median(strays, axis=1))
    columns = _lively(np.median(strays[rows], axis=0))
    band = thumbnails[:, :, rows, columns]
    if band.shape == thumbnails.shape:
        return thumbnails
    flat = band.reshape(count * planes, *band.shape[2:])
    stretched = [cv2.resize(plane, (width, height)) for plane in flat]
    return np.array(stretched).reshape(thumbnails.shape)


def _lively(strays: Series) -> slice:
    """The longest run of lines that change; a caption that changes is a shorter one."""
    if strays.max() < LIVELY_LEVELS:
        return slice(None)
    edges = np.flatnonzero(np.diff(strays > STATIC_LEVELS, prepend=False, append=False))
    start, stop = max(edges.reshape(-1, 2).tolist(), key=lambda run: run[1] - run[0])
    if stop - start < NARROWEST_SHARE * len(strays):
        return slice(None)
    # The line at a border is part surround.
    return slice(start + (start > 0), stop - (stop < len(strays)))


def _optical_flow() -> cv2.DISOpticalFlow:
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(0)
    flow.setPatchSize(PATCH_SIZE)
    flow.setPatchStride(PATCH_STRIDE)
    flow.setGradientDescentIterations(ITERATIONS)
    return flow


def _bytes(plane: Image) -> Image:
    return cv2.addWeighted(plane, BYTE_GAIN, plane, 0, BYTE_ZERO, dtype=cv2.CV_8U)
