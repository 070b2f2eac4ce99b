"""Fingerprints: tiny grey pictures that outlast re-encoding, and how alike two of them are.

Stored prints are compared with new ones, so `picture` and `hash` have to keep their meaning.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pictures = NDArray[np.uint8]
Textures = NDArray[np.float32]
Prints = NDArray[Any]
"""An array of `PRINT`, in order of time. Each stands for the video until the next."""

SIDE = 16
PRINT = np.dtype([("time_s", "<f4"), ("hash", "<i8"), ("picture", "u1", (SIDE, SIDE))])
PRINTS_PER_S = 8
NO_HASH = -1

# Detail, in grey levels, below which there is only noise.
_NOISE = 1.0
_LEAST_DETAIL = 1.5
# A title or a logo leaves most of the picture at one level.
_PLAIN_SHARE, _PLAIN_LEVELS = 0.7, 2
_HASH_SIDE = 8

_PLACES = np.arange(SIDE)
_BLUR = np.exp(-((_PLACES[:, None] - _PLACES) ** 2) / 8).astype(np.float32)
_BLUR /= _BLUR.sum(axis=1, keepdims=True)
_COSINES = np.cos(np.pi * np.outer(range(_HASH_SIDE), _PLACES + 0.5) / SIDE).astype(np.float32)


def textures(pictures: Pictures) -> Textures:
    """Unit vectors, whose dot product is 1 for the same picture and near 0 for unrelated ones."""
    detail = _detail(pictures)
    # Strong marks are flattened, so that a watermark counts for no more than its area.
    rows = np.tanh(detail / (np.abs(detail).mean(axis=1, keepdims=True) + _NOISE))
    rows -= rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-3), np.float32)


def hashes(pictures: Pictures) -> NDArray[np.int64]:
    """The signs of the 63 lowest frequencies, or `NO_HASH` for a picture too plain to tell."""
    spectra = _COSINES @ textures(pictures).reshape(-1, SIDE, SIDE) @ _COSINES.T
    signs = spectra.reshape(-1, _HASH_SIDE**2)[:, 1:] > 0
    # Neighbouring frequencies are dealt to different thirds, since each third is an index key.
    dealt = signs.reshape(-1, 21, 3).transpose(0, 2, 1).reshape(-1, 63)
    return np.where(are_plain(pictures), NO_HASH, dealt @ (1 << np.arange(63)))


def are_plain(pictures: Pictures) -> NDArray[np.bool_]:
    levels = pictures.reshape(-1, SIDE * SIDE).astype(np.int16)
    usual = np.sort(levels, axis=1)[:, SIDE * SIDE // 2, None]
    is_card = (np.abs(levels - usual) <= _PLAIN_LEVELS).mean(axis=1) > _PLAIN_SHARE
    return np.asarray(is_card | (np.abs(_detail(pictures)).mean(axis=1) < _LEAST_DETAIL))


def _detail(pictures: Pictures) -> Textures:
    """Without the broad shading, such as sky over ground, that unrelated pictures share."""
    levels = pictures.astype(np.float32)
    return (levels - _BLUR @ levels @ _BLUR.T).reshape(-1, SIDE * SIDE)
