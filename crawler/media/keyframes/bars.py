"""Finds the picture between black bars."""

import cv2
import numpy as np

from crawler.media.arrays import Image

Box = tuple[int, int, int, int]
"""Left, top, width and height, in pixels."""

# Bars encoded in the wrong range are dark grey.
LIGHTEST_BAR = 24
# A line with less light than this share of the fullest is a bar, perhaps with a logo in it.
LIT_SHARE = 0.3
BAR_TOLERANCE = 9
# Compression leaves a few brighter pixels in a bar.
BAR_NOISE_SHARE = 0.02
SMALLEST_CONTENT_SHARE = 0.25
# A picture meets its bar along a line; text or an object on black does not.
SMALLEST_EDGE_SHARE = 0.4
EDGE_DEPTH = 3
RINGING_SHARE = 0.4


def content_box(grey: Image) -> Box:
    corners = grey[[0, 0, -1, -1], [0, -1, 0, -1]]
    level = min(int(np.median(corners)), LIGHTEST_BAR) + BAR_TOLERANCE
    lit = cv2.threshold(grey, level, 1, cv2.THRESH_BINARY)[1]
    lit_rows, lit_columns = _lit_span(lit, axis=1), _lit_span(lit, axis=0)
    # With bars all round, each edge spans only what the other pair of bars leaves.
    rows = _between_bars(lit[:, lit_columns], lit_rows)
    columns = _between_bars(lit[rows].T, lit_columns)
    rows = _between_bars(lit[:, columns], lit_rows)
    rows = _without_ringing(grey[:, columns], rows)
    columns = _without_ringing(grey[rows].T, columns)
    return columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start


def crop(image: Image, box: Box) -> Image:
    left, top, width, height = box
    return image[top : top + height, left : left + width]


def _lit_span(lit: Image, *, axis: int) -> slice:
    counts = cv2.reduce(lit, axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
    lines = np.flatnonzero(counts > BAR_NOISE_SHARE * lit.shape[axis])
    return slice(int(lines[0]), int(lines[-1]) + 1) if len(lines) else slice(0, len(counts))


def _between_bars(lit: Image, span: slice) -> slice:
    """The rows left once a pair of bars is taken off, given the rows that are lit."""
    count = len(lit)
    before, after = span.start, count - span.stop
    # Bars come in equal pairs, so whatever one side has beyond the other is dark scenery.
    slack = min(before, after, max(2, count // 100))
    before, after = min(before, after + slack), min(after, before + slack)
    inside = lit[before : count - after]
    if len(inside) < max(SMALLEST_CONTENT_SHARE * count, 2 * EDGE_DEPTH):
        return slice(0, count)
    edge = max(inside[EDGE_DEPTH - 1].mean(), inside[-EDGE_DEPTH].mean())
    is_picture = edge >= SMALLEST_EDGE_SHARE
    return slice(before, count - after) if is_picture else slice(0, count)


def _without_ringing(grey: Image, span: slice) -> slice:
    """Compression smears a picture faintly into the first lines of its bars."""
    start, stop = span.start, span.stop
    if not 4 * EDGE_DEPTH <= stop - start < len(grey):
        return span
    for _ in range(EDGE_DEPTH - 1):
        start += int(grey[start].mean() < RINGING_SHARE * grey[start + EDGE_DEPTH].mean())
        stop -= int(grey[stop - 1].mean() < RINGING_SHARE * grey[stop - 1 - EDGE_DEPTH].mean())
    return slice(start, stop)


def lit_box(grey: Image) -> Box:
    """What equal dark margins leave. Adding bars to a picture does not change what this holds."""
    lit = grey > min(int(np.percentile(grey, 2)), LIGHTEST_BAR) + BAR_TOLERANCE
    top, left = _dark_margin(lit.sum(axis=1)), _dark_margin(lit.sum(axis=0))
    return left, top, grey.shape[1] - 2 * left, grey.shape[0] - 2 * top


def _dark_margin(counts: Image) -> int:
    lines = np.flatnonzero(counts >= LIT_SHARE * counts.max())
    return int(min(lines[0], len(counts) - 1 - lines[-1]))
