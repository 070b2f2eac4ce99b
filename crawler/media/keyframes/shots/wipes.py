"""Wipes: every pixel is cut once, each at its own moment, as an edge crosses the frame."""

import cv2
import numpy as np

from crawler.media.arrays import Image, Series
from crawler.media.keyframes.shots.interruptions import is_passing
from crawler.media.keyframes.shots.spans import changes_scene_gradually, spans
from crawler.media.keyframes.shots.window import Transition, Window, likeness

SPANS_S = (0.25, 0.45, 0.8, 1.3)
MIN_DISTANCE = 0.7
# A wipe goes straight from one picture to the other, where motion wanders.
MAX_DETOUR = 4.0
# Half-way through, the frame is at least this share of the distance from either end.
MIN_PROGRESS = 0.25
# Each pixel of the middle frame is one picture or the other, to within this share of the change.
MAX_PATCHWORK_ERROR = 0.25
MAX_LAYOUT_LIKENESS = 0.8
# The edge passes a pixel within two steps, which hold this share of all that happens to it.
MIN_SUDDEN_SHARE = 0.4
# This share of the frame changes by this many levels: a hand or a passer-by covers less.
MIN_COVERAGE, COVERAGE_LEVELS = 0.65, 8.0
# The moments lie on a smooth surface, to within this share of their spread, unlike a pan's.
MAX_DISORDER = 0.25
# The edge is in the frame while it cuts pixels at this share of its mean pace.
EDGE_PACE = 0.2


def find_wipes(window: Window, strictness: float) -> list[Transition]:
    found: list[Transition] = []
    for _, a, b in sorted(_patchworks(window, strictness), reverse=True):
        if any(Transition(a, b).touches(other) for other in found):
            continue
        if (wipe := _swept(window, a, b)) and changes_scene_gradually(window, a, b, strictness):
            found.append(wipe)
    return [wipe for wipe in found if not is_passing(window, wipe)]


def _patchworks(window: Window, strictness: float) -> list[tuple[float, int, int]]:
    """Return the distance and the ends of each span whose middle is a patchwork of its ends."""
    luma = window.luma
    rows = spans(window, SPANS_S)
    before, between, after = np.cumsum(window.steps)[rows].T
    least = MIN_DISTANCE * strictness
    patchworks = []
    for a, middle, b in rows[np.minimum(between - before, after - between) > least / 4].tolist():
        distance = window.distance(a, b)
        steps = window.steps[a + 1 : b + 1]
        if distance < least or steps.sum() > MAX_DETOUR * distance or steps.max() > distance / 2:
            continue
        change = cv2.norm(luma[a], luma[b], cv2.NORM_L1)
        old, new = cv2.absdiff(luma[middle], luma[a]), cv2.absdiff(luma[middle], luma[b])
        if (
            np.minimum(old, new).sum() < MAX_PATCHWORK_ERROR * change
            and min(old.sum(), new.sum()) > MIN_PROGRESS * change
            and likeness(luma[a], luma[b]) < MAX_LAYOUT_LIKENESS
        ):
            patchworks.append((distance, a, b))
    return patchworks


def _swept(window: Window, a: int, b: int) -> Transition | None:
    """Return the samples that an edge crosses, if one crosses most of the frame."""
    luma = window.luma[a : b + 1]
    changed = np.abs(luma[-1] - luma[0]) > COVERAGE_LEVELS
    if changed.mean() < MIN_COVERAGE:
        return None
    steps = np.abs(np.diff(luma, axis=0))[:, changed]
    if (steps[1:] + steps[:-1]).max(axis=0).sum() < MIN_SUDDEN_SHARE * steps.sum():
        return None
    moments = steps.argmax(axis=0)
    if _disorder(moments, changed) > MAX_DISORDER:
        return None
    cut = np.bincount(moments)
    busy = np.flatnonzero(cut > EDGE_PACE * cut.mean())
    return Transition(a + 1 + int(busy[0]), a + 1 + int(busy[-1]))


def _disorder(moments: Series, where: Image) -> float:
    """How badly a quadratic surface fits the moments; one fits a line, a barn door or an iris."""
    y, x = np.nonzero(where)
    terms = np.column_stack([np.ones_like(x), x, y, x * x, y * y, x * y]).astype(float)
    weights = np.linalg.lstsq(terms.T @ terms, terms.T @ moments)[0]
    spread = np.abs(moments - moments.mean()).mean()
    return float(np.median(np.abs(terms @ weights - moments)) / spread) if spread else np.inf
