"""Finds the flaws and the look-alikes among one video's stills, from their files alone."""

import cv2
import numpy as np

from crawler.media.assessing.flaws import Examination, Flaw, examine, flaws_of
from crawler.media.assessing.looks import Floats, Grouper, look_of
from crawler.media.keyframes.bars import Box, crop
from crawler.media.keyframes.output.describe import LONGEST_SIDE, shrunk

# Where most of a video's pictures are graphics, as slides are, they are what it shows.
MOSTLY, FEWEST_SLIDES = 0.6, 4
_READINGS = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}


class Assessor:
    def __init__(self) -> None:
        self._examined: list[Examination] = []
        self._grouper = Grouper()

    def add(self, content: bytes, content_box: Box, vector: Floats | None = None) -> bool:
        """Take the next still in time, and return whether its file could be read."""
        ratio = max(n for n in _READINGS if n == 1 or max(content_box[2:]) >= 2 * n * LONGEST_SIDE)
        image = cv2.imdecode(np.frombuffer(content, np.uint8), _READINGS[ratio])
        left, top, width, height = (side // ratio for side in content_box)
        if image is None or not (picture := crop(image, (left, top, width, height))).size:
            return False
        picture = shrunk(picture, LONGEST_SIDE)
        self._examined.append(examined := examine(picture))
        self._grouper.add(look_of(picture, is_graphic=examined.kind.is_graphic, vector=vector))
        return True

    def looks(self) -> list[int]:
        """Look-alikes have the same number."""
        return self._grouper.groups

    def flaws(self) -> list[Flaw | None]:
        pairs = zip(self.looks(), self._examined, strict=True)
        pictures = {look: kind.is_graphic for look, (kind, _) in pairs if not kind.is_blank}
        is_deck = sum(pictures.values()) >= max(FEWEST_SLIDES, MOSTLY * len(pictures))
        return flaws_of(self._examined, keep_cards=is_deck)
