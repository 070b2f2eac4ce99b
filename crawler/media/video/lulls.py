"""Finds the stretches of a video in which nothing happens, so that they need not be decoded.

A frame needs those before it, so only the end of a group of pictures can be left out. Its packets
say whether it may be, and the keyframe that follows it must bear them out.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType, VideoFrame
from numpy.typing import NDArray

from crawler.media.video.packets import Coded, silent_bytes
from crawler.media.video.planes import glance

# Two groups wait in memory. A longer one is decoded whole.
LARGEST_GROUP_BYTES, LARGEST_GROUP_PACKETS = 8 * 10**6, 4000
# After a change, this much is decoded: the picture must be seen to have come to rest.
SETTLE_S = 1.0
# Looking at the next keyframe costs as much as decoding this many quiet packets.
SHORTEST_LULL = 12
# Silent packets are of much the same size: within this factor, and these bytes.
SILENT_SPREAD, SILENT_SLACK = 2.0, 24
# Small packets can add up to a slow change, unless all that they have beyond the spread of the
# usual size is less than this share of a keyframe.
TRUSTED_SHARE = 0.03
# A blinking cursor or a clock costs less than this share of a keyframe.
HUSH_SHARE = 0.012
# A speaker's inset makes a murmur: no packet far above the larger ones, or near a keyframe's size.
# There are two percentiles, since AV1 spends most of its bytes on one frame in sixteen.
MURMUR_PERCENTILES, MURMUR_SPREADS, MURMUR_SHARE = (85, 95), (4.0, 2.0), 0.1
# The inset fits in a box of this share of the picture, and the rest is a drawing: mostly flat.
LARGEST_INSET = 0.1
FLAT_SHARE = 0.5
# A preview is worth its cost if it decodes less than this share of the frames that it may save.
PREVIEW_SHARE = 0.4
# Each keyframe is coded afresh, which moves a blurred pixel by less than this many levels.
CODING_LEVELS = 10


class Quiet(Enum):
    SILENT = auto()
    HUSHED = auto()
    MURMURING = auto()


class Lull(NamedTuple):
    """Packets that are left out. If they start with a keyframe, that is decoded already."""

    first: Coded
    keyframe: VideoFrame | None
    last: Coded
    """The one that is shown last."""


class Lulls:
    def __init__(self, scout: Callable[[], VideoCodecContext], tick_s: float, pixels: int) -> None:
        """`scout` gives a decoder that is free to look ahead."""
        self._scout, self._tick_s = scout, tick_s
        self._silent_bytes = silent_bytes(pixels)
        self._keyframes: dict[int, VideoFrame | None] = {}
        self._loud_at = 0
        self.shown: VideoFrame | None = None
        """The last frame that came out, which the caller keeps up to date."""

    def around(self, packets: Iterable[Coded]) -> Iterator[Coded | Lull]:
        """Yield the packets that must be decoded, and a `Lull` in place of each run of others."""
        for group, following in pairwise(_groups(packets)):
            self._keyframes = {n: f for n, f in self._keyframes.items() if n == group[0].number}
            done = 0
            for start, quiet in self._quiet_ends(group, following):
                yield from group[done:start]
                done = start
                if self._is_lull(group, start, following, quiet):
                    last = max(group, key=lambda coded: coded.pts or 0)
                    yield Lull(group[start], None if start else self._keyframe(group[0]), last)
                    break
            else:
                yield from group[done:]

    def _quiet_ends(self, group: list[Coded], following: list[Coded]) -> list[tuple[int, Quiet]]:
        """Each place from which the group is quiet, and how quiet."""
        if len(group) < 3 or not _is_closed(group) or (following and not _is_closed(following)):
            return []
        stamps = np.array([coded.pts for coded in group])
        if following and stamps.max() >= following[0].pts:
            return []
        sizes = np.array([coded.packet.size for coded in group])
        silent = min(self._silent_bytes, SILENT_SPREAD * sizes.min() + SILENT_SLACK)
        usual = (np.percentile(sizes[1:], MURMUR_PERCENTILES) * MURMUR_SPREADS).max()
        hush = max(silent, HUSH_SHARE * sizes[0])
        murmur = max(hush, min(float(usual), MURMUR_SHARE * sizes[0]))
        # Decoding can stop only where all that is shown earlier has been decoded.
        earliest_left = np.minimum.accumulate(stamps[::-1])[::-1]
        stops = 1 + np.flatnonzero(np.maximum.accumulate(stamps)[:-1] < earliest_left[1:])
        ends: dict[int, Quiet] = {}
        settle, was_loud_at = SETTLE_S / self._tick_s, self._loud_at
        for quiet, limit in zip(Quiet, (silent, hush, murmur), strict=True):
            loud = stamps[1:][sizes[1:] > limit]
            if not len(loud) and stamps[0] - was_loud_at >= settle:
                ends.setdefault(0, quiet)
            settled = stops[earliest_left[stops] >= loud.max(initial=stamps[0]) + settle]
            if len(settled):
                ends.setdefault(int(settled[0]), quiet)
        self._loud_at = loud.max(initial=was_loud_at)
        return [(at, ends[at]) for at in sorted(ends) if not at or len(group) - at >= SHORTEST_LULL]

    def _is_lull(
        self, group: list[Coded], start: int, following: list[Coded], quiet: Quiet
    ) -> bool:
        if self.shown is None or self.shown.is_corrupt:
            return False
        before = glance(self.shown)
        if quiet is not Quiet.SILENT and not _is_drawing(before):
            return False  # a camera's noise, or a constant bit rate, can hide what passes
        if start == 0:
            keyframe = self._keyframe(group[0])
            if keyframe is None or _changed_share(before, glance(keyframe)) > LARGEST_INSET:
                return False
            before = glance(keyframe)
        if not following:
            return quiet is not Quiet.MURMURING and _says_little(group, start)
        if (next_keyframe := self._keyframe(following[0])) is None:
            return False
        changed = _changed_share(before, glance(next_keyframe))
        if quiet is not Quiet.SILENT and 0 < changed <= LARGEST_INSET:
            return True
        if quiet is Quiet.MURMURING:
            if changed == 0:
                return False  # with no inset to account for the bytes, something came and went
            # The next keyframe is a new slide, so it cannot say whether this one was added to.
            last = self._preview(group, start)
            return last is not None and 0 < _changed_share(before, glance(last)) <= LARGEST_INSET
        return changed == 0 or _says_little(group, start)

    def _keyframe(self, coded: Coded) -> VideoFrame | None:
        """Its picture, unless it is damaged, or only the start of a gradual refresh."""
        if coded.number not in self._keyframes:
            frame = self._last_of([coded])
            is_whole = frame and frame.pict_type == PictureType.I and not frame.is_corrupt
            self._keyframes[coded.number] = frame if is_whole else None
        return self._keyframes[coded.number]

    def _preview(self, group: list[Coded], start: int) -> VideoFrame | None:
        """The group's last picture, without any B-frame. That spoils only what moves."""
        latest = np.maximum.accumulate([coded.pts or 0 for coded in group])
        anchors = [coded for coded, pts in zip(group, latest, strict=True) if coded.pts == pts]
        is_cheap = len(anchors) < PREVIEW_SHARE * (len(group) - start)
        return self._last_of(anchors) if is_cheap else None

    def _last_of(self, packets: list[Coded]) -> VideoFrame | None:
        decoder, last = self._scout(), None
        try:
            for coded in packets:
                coded.packet.pts = coded.number
                *_, last = last, *decoder.decode(coded.packet)
            *_, last = last, *decoder.decode(None)
        except av.FFmpegError:
            last = None
        decoder.flush_buffers()
        return last


def _groups(packets: Iterable[Coded]) -> Iterator[list[Coded]]:
    """Yield each keyframe with the packets up to the next, and at last nothing."""
    group: list[Coded] = []
    size = 0
    for coded in packets:
        is_full = size > LARGEST_GROUP_BYTES or len(group) == LARGEST_GROUP_PACKETS
        if group and (coded.packet.is_keyframe or is_full):
            yield group
            group, size = [], 0
        group.append(coded)
        size += coded.packet.size
    if group:
        yield group
    yield []


def _is_closed(group: list[Coded]) -> bool:
    """Whether it needs nothing from the group before it, and all of it is shown."""
    if not group or not group[0].packet.is_keyframe or (first := group[0].pts) is None:
        return False
    return all(c.pts is not None and c.pts >= first and not c.packet.is_discard for c in group)


def _says_little(group: list[Coded], start: int) -> bool:
    sizes = np.array([coded.packet.size for coded in group[max(1, start) :]])
    said = np.maximum(sizes - SILENT_SPREAD * np.median(sizes), 0).sum()
    return bool(said < TRUSTED_SHARE * group[0].packet.size)


def _is_drawing(picture: NDArray[np.uint8]) -> bool:
    return bool((picture[:, 1:] == picture[:, :-1]).mean() >= FLAT_SHARE)


def _changed_share(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> float:
    """The share of the picture in the box around all that differs."""
    changed = cv2.blur(cv2.absdiff(one, other), (2, 2)) > CODING_LEVELS
    _, _, width, height = cv2.boundingRect(changed.view(np.uint8))
    return width * height / one.size
