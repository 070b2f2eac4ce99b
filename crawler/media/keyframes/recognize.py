"""Tells whether a file is the video that some stills came from, in any encoding or size."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.keyframes.bars import content_box, crop
from crawler.media.keyframes.output.render import render
from crawler.media.video.container import open_video
from crawler.media.video.decode import FrameDecoder
from crawler.media.video.geometry import display_geometry

_SIDE = 32
_REACH_S = 0.1  # formats differ in frame rate, and by a frame or two in where they start
# Levels of 255. Colour may differ more, since small and large formats assume different matrices.
_DETAIL, _COLOUR = 12, 40
_LEAST_SHARE = 0.9


def shows_stills(file: Path, stills: Mapping[float, Path], duration_s: float) -> bool:
    """Whether `file` lasts `duration_s`, and shows each still at its time."""
    images = {time_s: cv2.imread(str(path)) for time_s, path in stills.items()}
    unseen = {time_s: _small(image) for time_s, image in images.items() if image is not None}
    with open_video(file) as video:
        for decoded in FrameDecoder(video).frames():
            end_s = decoded.time_s + decoded.duration_s
            if due := [t for t in unseen if decoded.time_s - _REACH_S <= t < end_s + _REACH_S]:
                image = render(decoded.frame, display_geometry(video.stream, decoded.frame))
                barless = crop(image, content_box(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)))
                views = _small(image), _small(barless)
                for time_s in due:
                    if any(_are_alike(unseen[time_s], view) for view in views):
                        del unseen[time_s]
    seen = len(stills) - len(unseen)
    return abs(end_s - duration_s) <= 0.5 and seen >= _LEAST_SHARE * len(stills)


def _small(image: Image) -> Image:
    """Blurred on the way, or a shift of one pixel in a small format would count as a change."""
    image = cv2.resize(image, (3 * _SIDE, 3 * _SIDE), interpolation=cv2.INTER_AREA)
    image = cv2.GaussianBlur(image, (0, 0), 1.5)
    return cv2.resize(image, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def _are_alike(one: Image, other: Image) -> bool:
    difference = one.astype(np.float32) - other
    broad = cv2.blur(difference, (3, 3))
    detail = np.abs((difference - broad).mean(axis=2)).max()
    return bool(detail <= _DETAIL and np.abs(broad).max() <= _COLOUR)
