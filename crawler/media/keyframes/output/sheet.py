"""A contact sheet: a video's stills side by side, each with its time and shot."""

import math

import cv2
import numpy as np

from crawler.media.keyframes.arrays import Image
from crawler.media.keyframes.output.describe import shrunk
from crawler.util.text import clock

TILE_SIDE = 320
MOST_TILES = 240
SHEET_WIDTH = 1700
GAP, CAPTION = 8, 24
BACKGROUND, INK, FAINT_INK = (26, 24, 22), (240, 240, 240), (150, 150, 150)


class ContactSheet:
    """Past `MOST_TILES`, it thins its stills out evenly, which also bounds its memory."""

    def __init__(self) -> None:
        self._tiles: list[tuple[Image, float, int]] = []
        self._seen = 0
        self._stride = 1

    def add(self, image: Image, *, time_s: float, shot: int) -> None:
        if self._seen % self._stride == 0:
            self._tiles.append((shrunk(image, TILE_SIDE).copy(), time_s, shot))
        self._seen += 1
        if len(self._tiles) > MOST_TILES:
            self._tiles, self._stride = self._tiles[::2], 2 * self._stride

    def draw(self) -> Image:
        height = max(tile.shape[0] for tile, _, _ in self._tiles)
        width = max(TILE_SIDE // 2, *(tile.shape[1] for tile, _, _ in self._tiles))
        across, down = width + GAP, height + CAPTION + GAP
        columns = min(len(self._tiles), SHEET_WIDTH // across)
        rows = math.ceil(len(self._tiles) / columns)
        sheet = np.full((rows * down + GAP, columns * across + GAP, 3), BACKGROUND, np.uint8)
        for place, (tile, time_s, shot) in enumerate(self._tiles):
            left, top = GAP + place % columns * across, GAP + place // columns * down
            y, x = top + (height - tile.shape[0]) // 2, left + (width - tile.shape[1]) // 2
            sheet[y : y + tile.shape[0], x : x + tile.shape[1]] = tile
            baseline = top + height + CAPTION - 7
            _write(sheet, clock(time_s, 2), left, baseline, INK)
            label = f"shot {shot}"
            _write(sheet, label, left + width - _text_width(label), baseline, FAINT_INK)
        return sheet


def _write(sheet: Image, text: str, x: int, y: int, ink: tuple[int, int, int]) -> None:
    cv2.putText(sheet, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, ink, 1, cv2.LINE_AA)


def _text_width(text: str) -> int:
    return cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)[0][0]
