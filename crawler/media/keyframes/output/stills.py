"""Crops, measures, encodes and writes stills and their contact sheet, and checks them on disk."""

import math
import os
from pathlib import Path

import cv2
import numpy as np
from av.video.frame import VideoFrame

from crawler.errors import PermanentError, TransientError
from crawler.media.arrays import Image
from crawler.media.keyframes import SHEET_NAME
from crawler.media.keyframes.bars import Box, content_box, crop
from crawler.media.keyframes.output.describe import describe, shrunk
from crawler.media.keyframes.output.render import render, resize
from crawler.media.video.geometry import Geometry
from crawler.models.keyframes import Extraction, KeyframeOptions, Still
from crawler.util.text import clock

QUALITY_FLAGS = {".jpg": cv2.IMWRITE_JPEG_QUALITY, ".webp": cv2.IMWRITE_WEBP_QUALITY}
SHEET_QUALITY = 88

JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"

TILE_SIDE = 320
MOST_TILES = 240
SHEET_WIDTH = 1700
GAP, CAPTION = 8, 24
BACKGROUND, INK, FAINT_INK = (26, 24, 22), (240, 240, 240), (150, 150, 150)


class StillWriter:
    """Saves the chosen frames of one video. Raises `OSError` if a file cannot be written."""

    def __init__(self, out_dir: Path, options: KeyframeOptions) -> None:
        self._out_dir = out_dir
        self._options = options
        self._stills: list[Still] = []
        self._sheet = ContactSheet() if options.sheet else None

    def add(self, frame: VideoFrame, geometry: Geometry, *, time_s: float, shot: int) -> None:
        """Frames must arrive in order of time."""
        options = self._options
        image = render(frame, geometry)
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        box = content_box(grey)
        description = describe(crop(grey, box))
        if options.crop_bars:
            image, box = crop(image, box), (0, 0, box[2], box[3])
        if options.max_side is not None:
            image, box = _limited(image, box, options.max_side)
        path = self._out_dir / f"{len(self._stills):05d}_{time_s:09.3f}s.{options.format}"
        write_image(image, path, options.quality)
        height, width = image.shape[:2]
        self._stills.append(
            Still(
                path=str(path),
                time_s=time_s,
                shot=shot,
                width=width,
                height=height,
                content_box=box,
                **description,
            )
        )
        if self._sheet:
            self._sheet.add(image, time_s=time_s, shot=shot)

    def finish(self) -> list[Still]:
        if self._sheet:
            write_image(self._sheet.draw(), self._out_dir / SHEET_NAME, SHEET_QUALITY)
        return self._stills


def _limited(image: Image, box: Box, max_side: int) -> tuple[Image, Box]:
    scale = min(1, max_side / max(image.shape[:2]))
    height, width = (max(1, round(side * scale)) for side in image.shape[:2])
    left, top = min(round(box[0] * scale), width - 1), min(round(box[1] * scale), height - 1)
    box_width = max(1, min(round(box[2] * scale), width - left))
    box_height = max(1, min(round(box[3] * scale), height - top))
    return resize(image, width, height), (left, top, box_width, box_height)


def write_image(image: Image, path: Path, quality: int) -> None:
    """Write `image` whole or not at all."""
    data = _encode(image, path.suffix, quality)
    path.parent.mkdir(parents=True, exist_ok=True)
    # `cv2.imwrite` would hide the reason for a failure, and sometimes the failure too.
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _encode(image: Image, suffix: str, quality: int) -> bytes:
    flag = QUALITY_FLAGS.get(suffix)
    encoded, data = cv2.imencode(suffix, image, [] if flag is None else [flag, quality])
    if not encoded:
        height, width = image.shape[:2]
        raise PermanentError(
            f"A {width}x{height} still does not fit in {suffix[1:]}; set max_side or use png.",
            error_type="still_too_large",
        )
    return data.tobytes()


def validate_stills(extraction: Extraction) -> None:
    """Raise `TransientError` unless every still exists, decodes and has its stated size."""
    for still in extraction.keyframes:
        if fault := _fault(still):
            raise TransientError(
                f"The still {still.path} {fault}; extract the video again.",
                error_type="invalid_still",
            )


def _fault(still: Still) -> str | None:
    try:
        data = Path(still.path).read_bytes()
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    # A JPEG decoder may fill in a missing end with grey and report success.
    if not data or (data.startswith(JPEG_START) and not data.endswith(JPEG_END)):
        return "is incomplete"
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    if image is None:
        return "does not decode"
    height, width = image.shape
    if (width, height) != (still.width, still.height):
        return f"is {width}x{height} instead of {still.width}x{still.height}"
    return None


class ContactSheet:
    """A video's stills side by side, each with its time and shot.

    Past `MOST_TILES`, it thins them out evenly, which also bounds its memory.
    """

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
            _put_text(sheet, clock(time_s, 2), left, baseline, INK)
            label = f"shot {shot}"
            label_width = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)[0][0]
            _put_text(sheet, label, left + width - label_width, baseline, FAINT_INK)
        return sheet


def _put_text(sheet: Image, text: str, x: int, y: int, ink: tuple[int, int, int]) -> None:
    cv2.putText(sheet, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, ink, 1, cv2.LINE_AA)
