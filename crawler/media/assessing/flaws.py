"""Tells blanks, title cards and blurred pictures from those worth keeping.

Pictures are in BGR or grey, without bars, and no larger than `describe` measures them.
"""

from functools import reduce
from typing import Literal, NamedTuple

import cv2
import numpy as np

from crawler.media.arrays import Image

Flaw = Literal["blank", "title_card", "blurred"]

# Levels by which a pixel differs from the ground: up to the first it is ground, beyond the
# second it is ink.
GROUND_LEVELS, INK_LEVELS = 20, 40
LEAST_GROUND = 0.62
SAMPLES_ACROSS = 32

# Watermarks keep out of the middle, which leaves this share at each side.
MARGIN = 0.22
MOST_WATERMARK, MOST_SPECKS = 0.05, 0.0005
BLANK_LEVELS, BLACK = 10, 24

# An edge is crisp if most of its height is climbed within three pixels.
CRISP_STEP, LEAST_STEP, FLAT_STEP = 0.55, 30, 3
# A graphic may have a photo or a gradient in it, but little beside its lines and letters.
MOST_SHADED_AREA, MOST_SHADED_PER_EDGE = 0.25, 2.5
LEAST_CRISP_OUTLINE = 0.7
MOST_SHADING = 0.28
MOST_INK_ON_PATTERN, LARGEST_LETTER = 0.1, 0.4
# Strokes are thin, so little of their ink lies deep inside them.
MOST_DEEP_INK = 0.25

FEWEST_LETTERS, MOST_LETTERS, LEAST_IN_ROWS = 3.5, 300, 0.7
SMALLEST_LETTER, SMALL_LETTER, GLOW_REACH = 4, 24, 31  # pixels
# Shares of the strongest mark's level, at one of which letters come apart from their glow.
LETTER_CORES = (0.4, 0.7)
MOST_BESIDE_WRITING = 0.005

FINE_BLUR, COARSE_BLUR = 0.8, 2.5
NOISE_ENERGY = 0.002
# Below the first, any picture is blurred. Below the second, one is if its video is much sharper.
LEAST_FOCUS, DOUBTFUL_FOCUS, SHARE_OF_USUAL_FOCUS = 1.9, 2.5, 0.65


class Kind(NamedTuple):
    is_blank: bool
    is_graphic: bool
    """Crisp marks with nothing between them: a card, but also a slide or a screen."""
    is_card: bool


class Examination(NamedTuple):
    kind: Kind
    focus: float


def kind_of(picture: Image, grey: Image) -> Kind:
    steps, lift = _steps(picture, 3), _off_the_ground(picture)
    is_blank = lift is not None and _is_blank(grey, lift)
    is_card = lift is not None and not is_blank and (_is_inked(steps, lift) or _is_written(lift))
    return Kind(is_blank, is_card or _is_graphic(picture, steps), is_card)


def examine(picture: Image) -> Examination:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return Examination(kind_of(picture, grey), _focus(grey))


def flaws_of(examined: list[Examination], *, keep_cards: bool = False) -> list[Flaw | None]:
    """For the stills of one video, since soft footage is judged against itself."""
    footage = [focus for kind, focus in examined if not (kind.is_blank or kind.is_graphic)]
    usual = float(np.median(footage)) if footage else 0
    least = min(max(SHARE_OF_USUAL_FOCUS * usual, LEAST_FOCUS), DOUBTFUL_FOCUS)

    def flaw_of(kind: Kind, focus: float) -> Flaw | None:
        if kind.is_blank:
            return "blank"
        if kind.is_card and not keep_cards:
            return "title_card"
        return "blurred" if focus < least and not kind.is_graphic else None

    return [flaw_of(*each) for each in examined]


def _off_the_ground(picture: Image) -> Image | None:
    """How far each pixel is from one colour or gradient, if that fills most of the picture."""
    size = SAMPLES_ACROSS, SAMPLES_ACROSS
    samples = cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)
    samples = samples.reshape(SAMPLES_ACROSS**2, -1)
    y, x = np.mgrid[-1 : 1 : SAMPLES_ACROSS * 1j, -1 : 1 : SAMPLES_ACROSS * 1j].reshape(2, -1)
    terms = np.stack([np.ones_like(x), x, y, x * x, y * y], axis=1)
    fitted = np.median(samples, axis=0)
    for _ in range(3):
        is_ground = np.abs(samples - fitted).max(axis=1) < GROUND_LEVELS
        if is_ground.mean() < LEAST_GROUND / 3:
            return None
        fitted = terms @ np.linalg.lstsq(terms[is_ground], samples[is_ground], rcond=None)[0]
    if is_ground.mean() < LEAST_GROUND * 0.8:
        return None
    ground = fitted.round().clip(0, 255).astype(np.uint8).reshape(*size, -1)
    lift = _largest(cv2.absdiff(picture, cv2.resize(ground, picture.shape[1::-1])))
    return lift if (lift < GROUND_LEVELS).mean() >= LEAST_GROUND else None


def _is_blank(grey: Image, lift: Image) -> bool:
    is_seen = lift > BLANK_LEVELS
    if np.median(grey) < BLACK:
        is_seen &= grey > BLACK
    rows, columns = (slice(int(MARGIN * side), side - int(MARGIN * side)) for side in grey.shape)
    in_the_middle = (lift[rows, columns] > INK_LEVELS).mean()
    return bool(in_the_middle <= MOST_SPECKS and is_seen.mean() <= MOST_WATERMARK)


def _is_graphic(picture: Image, steps: Image) -> bool:
    is_crisp = (steps > CRISP_STEP * _steps(picture, 9)) & (steps > LEAST_STEP)
    between = steps[cv2.dilate(is_crisp.view(np.uint8), _square(7)) == 0]
    allowed = min(MOST_SHADED_AREA * between.size, MOST_SHADED_PER_EDGE * is_crisp.sum())
    return bool((between >= FLAT_STEP).sum() < allowed)


def _is_inked(steps: Image, lift: Image) -> bool:
    """A thing that was filmed against a backdrop has shading or a glow, and ink has neither."""
    if not (ink := (lift > INK_LEVELS).view(np.uint8)).any():
        return False
    is_crisp = (steps > CRISP_STEP * cv2.dilate(lift, _square(9))) & (steps > LEAST_STEP)
    outline = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, _square(3)) > 0
    if not outline.any() or is_crisp[outline].mean() < LEAST_CRISP_OUTLINE:
        return False
    is_shaded = (cv2.dilate(is_crisp.view(np.uint8), _square(5)) == 0) & (steps > FLAT_STEP)
    if is_shaded[lift > GROUND_LEVELS].mean() > MOST_SHADING:
        return False
    if not _is_flat(steps[cv2.dilate(ink, _square(7)) == 0], percentile=90):
        return bool(ink.mean() <= MOST_INK_ON_PATTERN) and _stands_in_rows(ink)
    # One large piece is a logo if it is filled evenly, and otherwise a thing on a backdrop.
    pieces = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
    is_lettering = pieces.max() <= LARGEST_LETTER * pieces.sum()
    deep = steps[cv2.erode(ink, _square(7)) > 0]
    is_thin = deep.size <= MOST_DEEP_INK * pieces.sum()
    return bool(is_lettering or is_thin or _is_flat(deep // 2, percentile=75))


def _is_written(lift: Image) -> bool:
    """For letters that glow or are soft. The rest has to be empty, or they are only a caption."""
    for share in LETTER_CORES:
        cores = (lift > max(share * lift.max(), INK_LEVELS)).view(np.uint8)
        beside = lift[cv2.dilate(cores, _square(GLOW_REACH)) == 0] > GROUND_LEVELS
        if beside.sum() <= MOST_BESIDE_WRITING * lift.size and _stands_in_rows(cores):
            return True
    return False


def _stands_in_rows(marks: Image) -> bool:
    """Letters do, unlike lights in the dark or players on a pitch."""
    pieces = cv2.connectedComponentsWithStats(marks)[2][1:]
    left, top, width, height, area = pieces[pieces[:, -1].argsort()[-MOST_LETTERS:]].T
    taller = np.maximum.outer(height, height)
    is_beside = (
        (np.abs(np.subtract.outer(top + height, top + height)) <= 0.3 * taller)
        & (np.minimum.outer(height, height) >= np.maximum(0.55 * taller, SMALLEST_LETTER))
        & (np.abs(np.subtract.outer(left + width, left)) <= taller)
        & np.not_equal.outer(left, left)
    )
    # Small letters run together.
    is_word = (width >= 3 * height) & (height >= SMALLEST_LETTER) & (height <= SMALL_LETTER)
    is_word &= area >= 0.45 * width * height
    in_a_row = is_beside.any(axis=0) | is_beside.any(axis=1) | is_word
    if not in_a_row.any() or (ink := area[in_a_row].sum()) < LEAST_IN_ROWS * marks.sum():
        return False
    # Counted in letters of the size that holds the ink, so that specks add nothing.
    letter_areas = area / np.where(is_word, width / height, 1)
    return bool(ink / np.average(letter_areas[in_a_row], weights=area[in_a_row]) >= FEWEST_LETTERS)


def _focus(grey: Image) -> float:
    """How much edges lose when they are blurred further, in the direction where they lose least.

    Unlike `sharpness`, this ratio does not depend on contrast, or on how much there is to see.
    """
    levels = grey.astype(np.float32)
    # The rim is left out, where captions and watermarks stay sharp whatever happens.
    rows, columns = (slice(side // 8, side - side // 8) for side in grey.shape)
    fine, coarse = (
        cv2.GaussianBlur(levels, (0, 0), sigma)[rows, columns] for sigma in (FINE_BLUR, COARSE_BLUR)
    )
    if min(fine.shape) < 3:
        return DOUBTFUL_FOCUS
    pairs = list(zip(_bends(fine), _bends(coarse), strict=True))
    # Stripes and horizons have nothing along them, blurred or not.
    least = max(coarse for _, coarse in pairs) / 200
    ratios = [fine / (coarse + NOISE_ENERGY) for fine, coarse in pairs if coarse >= least]
    return float(np.sqrt(min(ratios)))


def _bends(levels: Image) -> list[float]:
    """The mean square of the second derivative: across, down and along both diagonals."""
    before, at, after = slice(None, -2), slice(1, -1), slice(2, None)
    neighbours = [
        (levels[at, before], levels[at, after]),
        (levels[before, at], levels[after, at]),
        (levels[before, before], levels[after, after]),
        (levels[before, after], levels[after, before]),
    ]
    twice = 2 * levels[at, at]
    return [cv2.norm(a + b, twice, cv2.NORM_L2SQR) / twice.size for a, b in neighbours]


def _is_flat(steps: Image, *, percentile: int) -> bool:
    return not steps.size or bool((steps <= FLAT_STEP).mean() >= percentile / 100)


def _steps(picture: Image, reach: int) -> Image:
    return _largest(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _square(reach)))


def _largest(channels: Image) -> Image:
    return reduce(cv2.max, cv2.split(channels))


def _square(side: int) -> Image:
    return np.ones((side, side), np.uint8)
