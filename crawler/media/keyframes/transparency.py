"""Lays a picture with transparent parts on a plain ground."""

import cv2
import numpy as np
from av.video.frame import VideoFrame

from crawler.media.arrays import Image

BLACK, GREY, WHITE = 0, 128, 255
# What is lighter than this on average would be lost on white.
LIGHTEST_ON_WHITE = 190


def flattened(bgra: Image) -> Image:
    """BGR on white, or on black if what shows is itself nearly white."""
    alpha = bgra[..., 3]
    shown = cv2.mean(cv2.cvtColor(bgra, cv2.COLOR_BGRA2GRAY), (alpha > alpha.max() // 2).view("u1"))
    return _laid_on(BLACK if shown[0] > LIGHTEST_ON_WHITE else WHITE, bgra)


def on_grey(bgra: VideoFrame) -> VideoFrame:
    """For measuring: a ground that changed with the picture would look like a cut."""
    return VideoFrame.from_ndarray(_laid_on(GREY, bgra.to_ndarray()), "bgr24")


def _laid_on(level: int, bgra: Image) -> Image:
    colours, alpha = cv2.cvtColor(bgra, cv2.COLOR_BGRA2BGR), cv2.extractChannel(bgra, 3)
    if alpha.min() == 255:
        return colours
    weights = alpha.astype(np.float32) / 255
    return cv2.blendLinear(colours, np.full_like(colours, level), weights, 1 - weights)
