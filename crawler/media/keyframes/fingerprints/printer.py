"""Takes a video's fingerprints from the frames that are decoded anyway."""

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.keyframes.bars import Box, crop, lit_box
from crawler.media.keyframes.fingerprints.prints import (
    PRINT,
    PRINTS_PER_S,
    SIDE,
    Pictures,
    Prints,
    hashes,
    textures,
)
from crawler.media.video.geometry import Geometry

# Large enough to place the bars of a wide picture in an upright video.
GLIMPSE_SIZE = (128, 128)
# Bars are judged over this many glimpses, so that a dark scene is not taken for one.
BATCH = 20 * PRINTS_PER_S
# A glimpse this much like the last print adds nothing, until that print is this old.
UNCHANGED, LONGEST_PRINT_S = 0.93, 4.0
HELD_STEP_S = 0.5


class Printer:
    def __init__(self) -> None:
        self._tick = -1
        self._times_s: list[float] = []
        self._glimpses: list[Image] = []
        self._batches: list[Prints] = []

    def add(self, luma: Image, time_s: float) -> None:
        if (tick := int(time_s * PRINTS_PER_S + 0.01)) <= self._tick:
            return
        self._tick = tick
        self._keep(cv2.resize(luma, GLIMPSE_SIZE, interpolation=cv2.INTER_NEAREST_EXACT), time_s)

    def hold(self, until_s: float) -> None:
        """The last frame stays on screen, or a lull follows. Both are printed as usual."""
        while self._times_s and until_s - self._times_s[-1] > 2 * HELD_STEP_S:
            self._keep(self._glimpses[-1], self._times_s[-1] + HELD_STEP_S)

    def _keep(self, glimpse: Image, time_s: float) -> None:
        self._times_s.append(time_s)
        self._glimpses.append(glimpse)
        if len(self._glimpses) == 2 * BATCH:  # so that the last batch is never a short one
            self._print(BATCH)

    def finish(self, geometry: Geometry) -> Prints:
        """The prints, turned as a player shows the video. There must have been a frame."""
        self._print(len(self._glimpses))
        prints = np.concatenate(self._batches)
        pictures = prints["picture"].transpose(0, 2, 1) if geometry.transpose else prints["picture"]
        down, across = (-1 if flip else 1 for flip in (geometry.flip_y, geometry.flip_x))
        prints["picture"] = pictures[:, ::down, ::across].copy()
        for start in range(0, len(prints), BATCH):
            batch = prints[start : start + BATCH]
            batch["hash"] = hashes(batch["picture"])
        return prints

    def _print(self, count: int) -> None:
        glimpses, times_s = self._glimpses[:count], self._times_s[:count]
        del self._glimpses[:count], self._times_s[:count]
        brightest = glimpses[0].copy()
        for glimpse in glimpses:
            np.maximum(brightest, glimpse, out=brightest)
        box = lit_box(brightest)
        pictures = tiny(glimpses, box)
        rows, kept = textures(pictures), [0]
        for place in range(1, count):
            is_due = times_s[place] - times_s[kept[-1]] >= LONGEST_PRINT_S
            step = rows[place] - rows[kept[-1]]
            if is_due or step @ step > 2 * (1 - UNCHANGED):
                kept.append(place)
        prints = np.zeros(len(kept), PRINT)
        prints["time_s"], prints["picture"] = np.take(times_s, kept), pictures[kept]
        self._batches.append(prints)


def tiny(greys: list[Image], box: Box) -> Pictures:
    """Average the box of each down to a print. OpenCV is slow at this unless ratios are whole."""
    across, down = _averaging(box[2]).T.copy(), _averaging(box[3])
    levels = np.array([down @ crop(grey, box).astype(np.float32) @ across for grey in greys])
    return np.asarray(levels + 0.5, np.uint8)


def _averaging(length: int) -> Image:
    """How much each pixel of a line counts for in each pixel of a print."""
    edges = np.linspace(0, length, SIDE + 1)[:, None]
    covered = np.diff(np.clip(edges - np.arange(length), 0, 1), axis=0)
    return np.asarray(covered * SIDE / length, np.float32)
