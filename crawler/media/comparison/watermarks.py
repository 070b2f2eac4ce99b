"""Finds light lettering that one of two pictures has in a corner."""

from itertools import product

import numpy as np

from crawler.media.arrays import Image
from crawler.media.comparison.filters import edges, least_around, most_around, side_of

# Shares of the picture's size.
CORNER_HEIGHT, CORNER_WIDTH = 0.22, 0.4
SHORTEST_NAME, THICKEST_STROKE = 0.06, 0.08
VISIBLE_LEVELS = 12
# A slide's own text may reach a corner, so beyond this margin a mark has to be faint.
MARGIN, MOST_OPACITY = 0.12, 0.6


def watermarks(own: Image, other: Image) -> Image:
    """How many levels of the difference between two grey pictures a watermark accounts for."""
    levels, side = np.zeros_like(own), side_of(own)
    height, width = round(len(own) * CORNER_HEIGHT), round(own.shape[1] * CORNER_WIDTH)
    for down, across in product((1, -1), repeat=2):
        marked, bare, found = (i[::down, ::across][:height, :width] for i in (own, other, levels))
        # Only one of the two may add, so that a word which replaces another still counts.
        if ((marked - bare) ** 3).sum() < 0:
            marked, bare = bare, marked
        light = np.maximum(marked - bare, 0)
        if _is_lettering(marked, bare, light > VISIBLE_LEVELS, side):
            stroke = max(7, THICKEST_STROKE * side)
            found[:] = light - most_around(least_around(light, stroke), stroke)
            inner = round(len(own) * MARGIN)
            found[inner:][(light > MOST_OPACITY * (255 - bare))[inner:]] = 0
    return levels


def _is_lettering(marked: Image, bare: Image, lit: Image, side: float) -> bool:
    """Neither one sign, such as a page number, nor the ground where the other has dark text."""
    if lit.any(axis=0).sum() < SHORTEST_NAME * side:
        return False
    with_mark, without = (edges(np.ascontiguousarray(i), 3)[lit].sum() for i in (marked, bare))
    return bool(with_mark > without / 2)
