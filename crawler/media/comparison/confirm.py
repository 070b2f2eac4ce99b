"""Decides on the stills themselves whether two that are marked as copies show one picture.

Prints are small and grey, so they cannot tell two slides on a template, or two colours of a car.
"""

import cv2
import numpy as np

from crawler.media.arrays import Image
from crawler.media.comparison.filters import (
    SKETCH_SIDE,
    blurred,
    edges,
    followed,
    least_around,
    most_around,
    side_of,
    sketch,
)
from crawler.media.comparison.framing import DecodedStill, matched
from crawler.media.comparison.motion import Motion
from crawler.media.comparison.watermarks import VISIBLE_LEVELS, watermarks

LEAST_LIKENESS = 0.3
# Below this likeness things have come into view, and bring colours of their own.
SAME_VIEW, NEW_VIEW_SLACK = 0.9, 1.5
# Limits, in levels. The first is for the mean of the picture, and the others for its worst spot.
TINT, MOVING_COLOUR, RESTING_COLOUR = 4, 30, 8
DETAIL, DETAIL_IF_CLEAN = 44, 22
# Coding errs most at strong edges and in strong colours, by up to these shares of them.
EDGE_ERROR, COLOUR_ERROR = 0.3, 0.15
LEAST_EDGE = 20
# On a card, all the edges may be those of other words. Only motion allows it more noise than this.
MOST_NOISE_ON_CARD, EXPLAINED_BY_MOTION = 3, 0.35
# In footage, what is smaller than this share of the side is a spark, a star or a raindrop.
SPECK = 0.01
# Scalers and encoders spoil this share at the rim.
RIM = 0.015
# The sharper picture is blurred by whichever of these makes the two most alike.
BLURS = (0.7, 1, 1.5, 2.2)


def same_picture(first: DecodedStill, second: DecodedStill) -> bool:
    own, other = matched(first, second)
    motion = Motion(own[..., 0], other[..., 0])
    if motion.likeness < LEAST_LIKENESS or motion.is_rewritten():
        return False
    # Video keeps colour at half size, so that of a small picture is coarse.
    grain = max(1, 2.5 * SKETCH_SIDE / side_of(own))
    own_colours, other_colours = (blurred(sketch(i)[..., 1:], grain) - 128 for i in (own, other))
    if _differ_in_motion(own_colours, other_colours, motion):
        return False
    if not (at_rest := motion.is_at_rest()).any():
        return True
    recoloured = np.maximum(*_new_colours(own_colours, other_colours, 5))
    return not _differ_at_rest(own[..., 0], other[..., 0], recoloured, at_rest, motion)


def _differ_in_motion(own: Image, other: Image, motion: Motion) -> bool:
    """Whatever moved has to keep its colour."""
    moved = np.maximum(*_new_colours(own, followed(other, motion.steps), 9))
    # The flow follows grey only, so a colour that stayed in place agrees too.
    unmoved = most_around(np.maximum(*_new_colours(own, other, 9)), 9)
    spots = least_around(np.minimum(moved, unmoved) * motion.is_followed(), 7)
    tint = np.mean(_new_colours(own, other, 21))
    slack = 1 if motion.likeness >= SAME_VIEW else NEW_VIEW_SLACK
    return bool(tint > slack * TINT or spots.max() > slack * MOVING_COLOUR)


def _differ_at_rest(
    own: Image, other: Image, recoloured: Image, at_rest: Image, motion: Motion
) -> bool:
    own, other = _equally_sharp(own, other)
    marks = watermarks(own, other)
    change, contrast = np.abs(own - other) - marks, np.minimum(edges(own, 5), edges(other, 5))
    counted = cv2.resize(at_rest.view(np.uint8), own.shape[::-1], interpolation=cv2.INTER_NEAREST)
    # What most of the shared edges differ by is the noise of coding, or slight motion.
    at_edges = change[contrast > LEAST_EDGE]
    noise, worst_noise = np.percentile(at_edges, (50, 95)) if at_edges.size else (0, 0)
    if motion.is_plain and motion.share_explained() < EXPLAINED_BY_MOTION:
        noise = min(noise, MOST_NOISE_ON_CARD)
    most_detail = min(DETAIL + 6 * noise, DETAIL_IF_CLEAN + 4.5 * worst_noise)

    rim = max(2, round(RIM * side_of(own)))
    detail = ((change - EDGE_ERROR * contrast) * counted)[rim:-rim, rim:-rim]
    unmarked = most_around(sketch(marks > VISIBLE_LEVELS), 5) == 0
    colour = recoloured * (at_rest & unmarked)
    speck = 0 if motion.is_plain else (SPECK * side_of(own)) ** 2
    return bool((detail > most_detail).sum() > speck or colour.max() > RESTING_COLOUR + 4 * noise)


def _equally_sharp(own: Image, other: Image) -> tuple[Image, Image]:
    owns, others = ([blurred(grey, sigma) for sigma in BLURS] for grey in (own, other))
    pairs = [(grey, others[0]) for grey in owns] + [(owns[0], grey) for grey in others[1:]]
    return min(pairs, key=lambda pair: cv2.norm(pair[0], pair[1], cv2.NORM_L2))


def _new_colours(own: Image, other: Image, size: int) -> tuple[Image, Image]:
    """For each picture, how far its colours lie outside those of the other around that place."""

    def beyond(a: Image, b: Image) -> Image:
        outside = np.maximum(a - most_around(b, size), least_around(b, size) - a).clip(0)
        return np.asarray((_strength(outside) - COLOUR_ERROR * _strength(a)).clip(0))

    return beyond(own, other), beyond(other, own)


def _strength(colours: Image) -> Image:
    return cv2.magnitude(colours[..., 0], colours[..., 1])
