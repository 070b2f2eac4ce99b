"""Finds the part of the frame that holds the picture, inside bars or a static captioned card."""

import cv2
import numpy as np

from crawler.media.keyframes.arrays import Image, Series

# Looking at this many frames, evenly spread, is enough to see what changes.
LOOKS = 48
# A line belongs to the surround if its typical pixel strays by less than this many levels...
STILL_LEVELS = 1.0
# ...while the liveliest line strays by this many. Less is a static camera, not a surround.
LIVELY_LEVELS = 8.0
# Anything narrower is a moving object or a ticker, not a picture.
NARROWEST_SHARE = 0.25


def crop_to_picture(thumbnails: Image) -> Image:
    """Return the thumbnails at their own size, with any unchanging surround cut away."""
    count, planes, height, width = thumbnails.shape
    looks = thumbnails[:: max(1, count // LOOKS), 0].astype(np.float32)
    strays = np.abs(looks - looks.mean(axis=0)).mean(axis=0)
    rows = _lively(np.median(strays, axis=1))
    columns = _lively(np.median(strays[rows], axis=0))
    band = thumbnails[:, :, rows, columns]
    if band.shape == thumbnails.shape:
        return thumbnails
    flat = band.reshape(count * planes, *band.shape[2:])
    stretched = [cv2.resize(plane, (width, height)) for plane in flat]
    return np.array(stretched).reshape(thumbnails.shape)


def _lively(strays: Series) -> slice:
    """The longest run of lines that change; a caption that changes is a shorter one."""
    if strays.max() < LIVELY_LEVELS:
        return slice(None)
    edges = np.flatnonzero(np.diff(strays > STILL_LEVELS, prepend=False, append=False))
    start, stop = max(edges.reshape(-1, 2).tolist(), key=lambda run: run[1] - run[0])
    if stop - start < NARROWEST_SHARE * len(strays):
        return slice(None)
    # The line at a border is part surround.
    return slice(start + (start > 0), stop - (stop < len(strays)))
