"""Reduces a picture as the frames of a video are."""

from pathlib import Path

import numpy as np

from crawler.media.keyframes.bars import content_box
from crawler.media.keyframes.fingerprints.printer import lit_box, tiny
from crawler.media.keyframes.fingerprints.prints import Pictures
from crawler.vision.pictures import read_picture


def readings(image: Path | bytes) -> Pictures:
    """The picture with and without its dark margins, which may be bars or scenery."""
    picture = read_picture(image, side=640, ground="black")  # a transparent margin is then a bar
    # Videos keep black at 16 and white at 235.
    grey = np.asarray(np.asarray(picture.convert("L")) * (219 / 255) + 16.5, np.uint8)
    boxes = dict.fromkeys([(0, 0, grey.shape[1], len(grey)), content_box(grey), lit_box(grey)])
    return np.concatenate([tiny([grey], box) for box in boxes])
