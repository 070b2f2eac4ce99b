"""Dissolves: frames that are a mix of two unrelated pictures on either side."""

import cv2
import numpy as np

from crawler.media.arrays import Series
from crawler.media.keyframes.shots.interruptions import is_passing
from crawler.media.keyframes.shots.spans import changes_scene_gradually, extent, is_gradual, spans
from crawler.media.keyframes.shots.window import Transition, Window, dots, likeness

SPANS_S = (0.13, 0.25, 0.4, 0.65, 1.0, 1.6)
MIN_CHANGE_LEVELS = 8.0
# Motion leaves the middle frame about 0.8 of the total change away from the average of the ends.
MAX_BLEND_ERROR = 0.36
# Given time, drifting light and slow zooms come as close, so longer spans must do better.
LONG_SPAN_S, MAX_LONG_BLEND_ERROR = 0.45, 0.27
# A blend rougher than this needs ends that are more unlike, in proportion.
CLEAN_BLEND_ERROR = 0.2
# The ends share a logo or a horizon at most.
MAX_DETAIL_LIKENESS = 0.5
# Losing focus changes every edge, but leaves light and dark where they were.
MAX_LAYOUT_LIKENESS = 0.85
# Two overlaid pictures have less detail than either; a slow pan keeps all of it.
MAX_DETAIL_KEPT = 0.72
# A blend this exact, of pictures whose detail is this unlike, needs no other evidence.
EXACT_BLEND_ERROR, UNRELATED_DETAIL = 0.11, 0.3


def find_dissolves(window: Window, strictness: float) -> list[Transition]:
    found: list[Transition] = []
    for error, a, middle, b in sorted(_blends(window, strictness)):
        if any(Transition(a, b).touches(other) for other in found):
            continue
        caution = strictness * max(1, error / CLEAN_BLEND_ERROR)
        if _is_exact(window, a, b, error * strictness) or (
            likeness(window.luma[a], window.luma[b]) < MAX_LAYOUT_LIKENESS
            and changes_scene_gradually(window, a, b, caution)
        ):
            found.append(extent(window, a, middle, b))
    return [dissolve for dissolve in found if not is_passing(window, dissolve)]


def _is_exact(window: Window, a: int, b: int, error: float) -> bool:
    return (
        error < EXACT_BLEND_ERROR
        and likeness(window.detail[a], window.detail[b]) < UNRELATED_DETAIL
        and is_gradual(window, a, b)
    )


def _blends(window: Window, strictness: float) -> list[tuple[float, int, int, int]]:
    """Return the error and the samples of each span whose middle frame looks like a blend."""
    luma, detail = window.luma, window.detail
    rows = spans(window, SPANS_S)
    energy = dots(detail, detail) + 1
    dulled = _dips(energy[rows]) | _dips(window.sharpness[rows] ** 2)
    blends = []
    for a, middle, b in rows[dulled].tolist():
        change = cv2.norm(luma[a], luma[b], cv2.NORM_L1)
        if change < MIN_CHANGE_LEVELS * luma[a].size:
            continue
        error = cv2.norm(luma[middle], (luma[a] + luma[b]) / 2, cv2.NORM_L1) / change
        is_long = window.time_s[b] - window.time_s[a] > LONG_SPAN_S
        if error < (MAX_LONG_BLEND_ERROR if is_long else MAX_BLEND_ERROR) / strictness**0.5 and (
            dots(detail[a], detail[b]) < MAX_DETAIL_LIKENESS * np.sqrt(energy[a] * energy[b])
        ):
            blends.append((error, a, middle, b))
    return blends


def _dips(energies: Series) -> Series:
    """Whether the middle of each row of three has lost detail as a blend of the others would."""
    before, between, after = energies.T
    return np.asarray(2 * between < MAX_DETAIL_KEPT * (before + after))
