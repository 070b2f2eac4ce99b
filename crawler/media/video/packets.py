"""Tells from timestamps and sizes alone which frames a sparse pass can do without."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import TypeAlias

import av
from av.video.stream import VideoStream

Packet: TypeAlias = "av.Packet[VideoStream]"

# No more frames than this go unseen in a row: a shot of three survives, and a cut is never
# placed more than two late. Frames too small to show anything new are not counted.
LONGEST_GAP = 2
# Encoders put at most 16 B-frames in a row; more means that the timestamps are broken.
LONGEST_GROUP = 17
# A frame that shows something new cannot be predicted, and is this much larger than those before.
SURGE = 2.0
SURGE_HISTORY = 5
# A silent packet says only that its blocks stay as they are.
SILENT_BYTES, SILENT_BYTES_PER_PIXEL = 24, 8e-5
# One of up to this many times that size has no room for a new picture.
FAINT_RATIO = 4
# Nor has one of the first share of a keyframe's size, and one under the second holds no cut.
FAINT_SHARE, CUT_SHARE = 0.01, 0.08


@dataclass(slots=True)
class Coded:
    number: int
    packet: Packet
    pts: int | None
    """The packet's own timestamp, which decoding overwrites."""
    spare: range | None
    """The timestamps during which it is on screen, if nothing may refer to it."""


def silent_bytes(pixels: int) -> float:
    return SILENT_BYTES + SILENT_BYTES_PER_PIXEL * pixels


def mark_spare(packets: Iterable[Packet], pixels: int) -> Iterator[tuple[Packet, range | None]]:
    """Pair each packet that may be skipped with the timestamps during which it is on screen."""
    anchor_sizes: deque[int] = deque(maxlen=SURGE_HISTORY)
    least = faint = no_cut = FAINT_RATIO * silent_bytes(pixels)
    for group, following in pairwise(_groups(packets)):
        anchor = group[0]
        calm = bool(anchor_sizes) and anchor.size < max(no_cut, SURGE * median(anchor_sizes))
        # The last frames of a file, or of an edit list, decide its duration.
        at_edge = not following or any(packet.is_discard for packet in group)
        spare = _spare(group, faint) if calm and not at_edge and not anchor.is_keyframe else {}
        if anchor.is_keyframe:
            faint, no_cut = (max(least, share * anchor.size) for share in (FAINT_SHARE, CUT_SHARE))
        else:
            anchor_sizes.append(anchor.size)
        for position, packet in enumerate(group):
            yield packet, spare.get(position)


def _groups(packets: Iterable[Packet]) -> Iterator[list[Packet]]:
    """Yield each anchor with the B-frames that are shown just before it, and at last nothing."""
    group: list[Packet] = []
    floor: int | None = None
    for packet in packets:
        if group and not (len(group) < LONGEST_GROUP and _is_between(floor, packet, group[0])):
            floor = group[0].pts
            yield group
            group = []
        group.append(packet)
    if group:
        yield group
    yield []


def _is_between(floor: int | None, packet: Packet, anchor: Packet) -> bool:
    if floor is None or packet.pts is None or anchor.pts is None:
        return False
    return floor < packet.pts < anchor.pts


def _spare(group: list[Packet], faint: float) -> dict[int, range]:
    stamps = [packet.pts or 0 for packet in group]
    if len(set(stamps)) < len(stamps):
        return {}
    spare, gap = {}, 0
    longest = LONGEST_GROUP if all(packet.size <= faint for packet in group[1:]) else LONGEST_GAP
    for stamp, next_stamp in pairwise(sorted(stamps)):
        position = stamps.index(stamp)
        # A frame is only decoded ahead of its turn so that others can refer to it.
        is_reference = stamp > min(stamps[position:])
        gap = 0 if is_reference or gap == longest else gap + 1
        if gap:
            spare[position] = range(stamp, next_stamp)
    return spare
