"""Draws slides of one template."""

import random
import string
from collections.abc import Sequence

import cv2
import numpy as np

from tests.support.clips import Frame, scene


def slide(seed: int, size: tuple[int, int], *, lines: int = 4) -> Frame:
    """A title and the first `lines` of its text."""
    rng, (width, height) = random.Random(seed), size
    picture = np.full((height, width, 3), 250, np.uint8)
    picture[: height // 6] = (30, 60, 120)
    for line in range(lines + 1):
        text = " ".join("".join(rng.choices(string.ascii_lowercase, k=5)) for _ in range(4))
        place = (width // 16, height * (2 + 3 * line) // 18)
        ink = (30, 30, 30) if line else (255, 255, 255)
        cv2.putText(picture, text, place, 0, height / 400, ink, max(1, height // 180))
    return picture


def with_speaker(frames: Sequence[Frame]) -> list[Frame]:
    """Put a picture that never holds still in a corner."""
    height, width = (side // 5 for side in frames[0].shape[:2])
    speaker, dressed = scene(7, (width, height)), [frame.copy() for frame in frames]
    for index, frame in enumerate(dressed):
        frame[-height:, -width:] = np.roll(speaker, round(4 * np.sin(index / 4)), axis=1)
    return dressed
