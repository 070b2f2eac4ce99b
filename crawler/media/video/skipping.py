"""Decides, from timestamps and packet sizes alone, which frames need not be decoded.

About half the frames of a typical H.264 or HEVC stream are B-frames that no other frame refers
to. They are left out, except where they would say on which frame a cut falls.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import TypeAlias

import av
from av.video.stream import VideoStream

from crawler.media.video.container import VideoFile

Packet: TypeAlias = "av.Packet[VideoStream]"

# These decoders can drop a frame that nothing refers to, and can be told so packet by packet.
SKIPPING_CODECS = frozenset({"h264", "hevc", "mpeg2video", "mpeg4"})
# These containers store no presentation times, so the order of display is only a guess.
UNTIMED_FORMATS = frozenset({"avi", "h264", "hevc", "m4v", "mpegvideo"})
# FFmpeg's field orders for "unknown" and "progressive". A field cannot be dropped by itself.
WHOLE_FRAMES = (0, 1)
# Up to this size, decoding everything costs less than starting the program does.
CHEAP_PIXELS = 426 * 240
# No more frames than this go unseen in a row: a shot of three survives, and a cut is never
# placed more than two late.
LONGEST_GAP = 2
# Encoders put at most 16 B-frames in a row; more means that the timestamps are broken.
LONGEST_GROUP = 17
# A frame that shows something new cannot be predicted, and is this much larger than those before.
SURGE = 2.0
SURGE_HISTORY = 5


def can_skip(video: VideoFile) -> bool:
    codec = video.stream.codec_context
    return (
        codec.name in SKIPPING_CODECS
        and video.container.format.name not in UNTIMED_FORMATS
        and codec.field_order in WHOLE_FRAMES
        and codec.width * codec.height > CHEAP_PIXELS
    )


def mark_spare(packets: Iterable[Packet]) -> Iterator[tuple[Packet, range | None]]:
    """Pair each packet that may be skipped with the timestamps during which it is on screen."""
    anchor_sizes: deque[int] = deque(maxlen=SURGE_HISTORY)
    for group, following in pairwise(_groups(packets)):
        anchor = group[0]
        calm = bool(anchor_sizes) and anchor.size < SURGE * median(anchor_sizes)
        # The last frames of a file, or of an edit list, decide its duration.
        at_edge = not following or any(packet.is_discard for packet in group)
        spare = _spare(group) if calm and not at_edge and not anchor.is_keyframe else {}
        if not anchor.is_keyframe:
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


def _spare(group: list[Packet]) -> dict[int, range]:
    stamps = [packet.pts or 0 for packet in group]
    if len(set(stamps)) < len(stamps):
        return {}
    spare, gap = {}, 0
    for stamp, next_stamp in pairwise(sorted(stamps)):
        position = stamps.index(stamp)
        # A frame is only decoded ahead of its turn so that others can refer to it.
        is_reference = stamp > min(stamps[position:])
        gap = 0 if is_reference or gap == LONGEST_GAP else gap + 1
        if gap:
            spare[position] = range(stamp, next_stamp)
    return spare
