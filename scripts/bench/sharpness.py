"""Compares the still of each shot with the frame in the middle of the same shot."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from tools import Result

from crawler.media.arrays import Image
from crawler.media.video.container import open_video
from crawler.media.video.decode import FrameDecoder

TILE_SIZE = (320, 180)
PAIRS_ACROSS, PAIRS_DOWN = 3, 10
GUTTER = 8
# Keeps the ratio finite where the middle frame is blank.
SHARPNESS_FLOOR = 0.1


class Look(NamedTuple):
    sharpness: float
    tile: Image


class Pair(NamedTuple):
    pick: Look
    middle: Look

    @property
    def ratio(self) -> float:
        return (self.pick.sharpness + SHARPNESS_FLOOR) / (self.middle.sharpness + SHARPNESS_FLOOR)


def pairs(result: Result) -> Iterator[Pair]:
    """One for each still. Both frames are decoded afresh, so that JPEG plays no part."""
    middles_s = [(shot["start_s"] + shot["end_s"]) / 2 for shot in result["shots"]]
    times_s = [(still["time_s"], middles_s[still["shot"]]) for still in result["keyframes"]]
    looks = _looks(Path(result["file"]), sorted({t for pair in times_s for t in pair}))
    return (Pair(looks[pick_s], looks[middle_s]) for pick_s, middle_s in times_s)


def draw_sheet(found: list[Pair], path: Path) -> None:
    """Draw an even sample from the lowest ratio to the highest, each pick left of its middle."""
    ordered = sorted(found, key=lambda pair: pair.ratio)
    places = np.linspace(0, len(ordered) - 1, PAIRS_ACROSS * PAIRS_DOWN).round().astype(int)
    cells = [_cell(ordered[place]) for place in places]
    rows = [np.hstack(cells[n : n + PAIRS_ACROSS]) for n in range(0, len(cells), PAIRS_ACROSS)]
    cv2.imwrite(str(path), np.vstack(rows))


def _looks(file: Path, times_s: list[float]) -> dict[float, Look]:
    looks = {}
    with open_video(file) as video:
        for picture in FrameDecoder(video).frames():
            while times_s and times_s[0] < picture.time_s + picture.duration_s / 2:
                looks[times_s.pop(0)] = _look(picture.frame.to_ndarray(format="bgr24"))
        return looks | dict.fromkeys(times_s, _look(picture.frame.to_ndarray(format="bgr24")))


def _look(image: Image) -> Look:
    """Sobel gradients over every pixel; the extractor reads only some rows."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    across, down = cv2.spatialGradient(grey)
    sharpness = float(np.hypot(cv2.norm(across), cv2.norm(down)) / np.sqrt(grey.size))
    return Look(sharpness, cv2.resize(image, TILE_SIZE, interpolation=cv2.INTER_AREA))


def _cell(pair: Pair) -> Image:
    cell = np.hstack([pair.pick.tile, pair.middle.tile])
    cv2.putText(cell, f"{pair.ratio:.2f}", (4, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 255, 255), 2)
    return np.pad(cell, ((0, GUTTER), (0, GUTTER), (0, 0)), constant_values=255)
