"""Things that pass a fixed camera: the foreground swells and ebbs, and travels as it does."""

from collections.abc import Iterator, Sequence

import numpy as np

from crawler.media.arrays import Image, Series
from crawler.media.keyframes.moments.rests import LEAST_THING, Rest, largest_swap, largest_thing
from crawler.media.keyframes.moments.stage import HEIGHT, WIDTH, Stage

# As a share of the picture: a walker at the far side of a yard, and more than any pointer.
LEAST_PASSER = 0.005
# Two peaks are two things if the foreground falls to this share of the smaller between them.
EBB = 0.45
# It is in view while it has this share of its largest size, and well in view with this much.
IN_VIEW, WELL_IN_VIEW = 0.15, 0.7
# What the edge of the picture cuts off counts for less.
CUT_OFF_WORTH = 0.6
# A gesture or a branch stays about where it is. In shares of the picture's sides.
LEAST_TRAVEL = 0.12
SHORTEST_PASSING_S = 0.35
# A movement that leaves behind this share of what moved was an arrival, or a departure.
STAYING_SHARE = 0.25


def find_passers(stage: Stage, rests: Sequence[Rest]) -> Iterator[tuple[Rest, float]]:
    """Yield the ticks in which each thing is well in view, and its size."""
    pictures = stage.pictures
    for before, after in zip([None, *rests], [*rests, None], strict=True):
        start, stop = before.last + 1 if before else 0, after.first if after else len(stage)
        if stop - start < 2:
            continue
        grounds = [pictures[t] for t in (start - 1, stop) if 0 <= t < len(stage)]
        stays = largest_swap(*grounds) if len(grounds) == 2 else 0
        if stage.is_drawn and (len(grounds) < 2 or stage.share_changed(*grounds) > LEAST_PASSER):
            continue  # an animation, on the way to the next slide
        grounds = grounds or [_usual(pictures)]
        things = [_foreground(stage, picture, grounds) for picture in pictures[start:stop]]
        areas, boxes = (np.array(column) for column in zip(*things, strict=True))
        swells = _swells(areas)
        if len(swells) == 1 and stays > max(LEAST_THING, STAYING_SHARE * areas.max()):
            continue
        for swell in swells:
            if view := _best_view(areas[swell], boxes[swell], stage.time_s[start:stop][swell]):
                offset = start + swell.start
                yield Rest(offset + view.first, offset + view.last), float(areas[swell].max())


def _usual(pictures: Image) -> Image:
    return np.asarray(np.median(pictures[:: max(1, len(pictures) // 15)], axis=0), np.uint8)


def _foreground(
    stage: Stage, picture: Image, grounds: list[Image]
) -> tuple[float, tuple[int, int, int, int]]:
    return largest_thing(np.minimum.reduce([stage.changed(picture, ground) for ground in grounds]))


def _swells(areas: Series) -> list[slice]:
    """Divide at each ebb."""
    starts, peak, lowest = [0], 0.0, 0
    for tick, area in enumerate(areas.tolist()):
        if area > LEAST_PASSER and areas[lowest] < EBB * min(peak, area) and peak > LEAST_PASSER:
            starts.append(lowest)
            peak = 0.0
        if area >= peak:
            peak, lowest = area, tick
        elif area < areas[lowest]:
            lowest = tick
    return [slice(a, b) for a, b in zip(starts, [*starts[1:], len(areas)], strict=True)]


def _best_view(areas: Series, boxes: Series, time_s: Series) -> Rest | None:
    if areas.max() < LEAST_PASSER:
        return None
    seen = np.flatnonzero(areas >= IN_VIEW * areas.max())
    corners, far_corners = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    centres = (corners + far_corners)[seen] / 2 / (WIDTH, HEIGHT)
    if (
        time_s[seen[-1]] - time_s[seen[0]] < SHORTEST_PASSING_S
        or np.ptp(centres, axis=0).max() < LEAST_TRAVEL
    ):
        return None
    is_cut_off = (corners == 0).any(axis=1) | (far_corners == (WIDTH, HEIGHT)).any(axis=1)
    worth = areas * np.where(is_cut_off, CUT_OFF_WORTH, 1)
    best = int(worth.argmax())
    poor = np.flatnonzero(worth < WELL_IN_VIEW * worth[best])
    first, stop = poor[poor < best].max(initial=-1) + 1, poor[poor > best].min(initial=len(worth))
    return Rest(int(first), int(stop) - 1)
