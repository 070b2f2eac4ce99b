"""What is remembered of a frame until it is chosen or passed over."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from crawler.media.arrays import Image, Series
from crawler.media.keyframes.measure import Measures, Sample
from crawler.media.video.decode import Address, DecodedFrame

# So coarse that a gesture or a shaky hand changes little, and a new subject much.
LOOK_WIDTH, LOOK_HEIGHT = 12, 8
# Added to the contrast before dividing by it, so that noise in a dark frame stays small.
CONTRAST_FLOOR = 10.0
CHROMA_SCALE = 48.0


@dataclass(slots=True)
class CandidateFrame:
    index: int
    """Its place among the samples."""
    time_s: float
    address: Address
    measures: Measures
    damaged: bool
    look: Image
    """Y, U and V planes of a few pixels each, one below the other."""
    sketch: Image
    after_lull: bool = False
    shortlisted: bool = False
    regular: bool = False
    """Whether `every_s` asks for it."""

    @classmethod
    def of(cls, index: int, decoded: DecodedFrame, sample: Sample) -> Self:
        planes = sample.thumbnail.reshape(-1, sample.thumbnail.shape[-1])
        look = cv2.resize(planes, (LOOK_WIDTH, 3 * LOOK_HEIGHT), interpolation=cv2.INTER_AREA)
        return cls(
            index,
            decoded.time_s,
            decoded.address,
            sample.measures,
            decoded.damaged,
            look,
            sample.sketch,
            decoded.after_lull,
        )


def layouts(candidates: list[CandidateFrame]) -> Image:
    """One row per candidate: where light, dark and colour lie, whatever the exposure."""
    planes = np.array([c.look for c in candidates], np.float32).reshape(len(candidates), 3, -1)
    luma = planes[:, 0]
    luma -= luma.mean(axis=1, keepdims=True)
    luma /= luma.std(axis=1, keepdims=True) + CONTRAST_FLOOR
    planes[:, 1:] /= CHROMA_SCALE
    return planes.reshape(len(candidates), -1)


def unlikeness(rows: Image, layout: Image) -> Series:
    """0 for each row that shows the same as `layout`, and about 1 for an unrelated one."""
    return np.asarray(np.abs(rows - layout).sum(axis=1) / (LOOK_WIDTH * LOOK_HEIGHT))
