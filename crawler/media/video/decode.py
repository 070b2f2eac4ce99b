"""Decodes a video in display order, carrying on past damage.

About half the frames of a typical H.264 or HEVC stream are B-frames that no other frame refers
to. A sparse pass leaves them out, except where they would say on which frame a cut falls. That
is decided from timestamps and packet sizes alone.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, repeat
from statistics import median
from typing import NamedTuple, TypeAlias

import av
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from crawler.media.video.clock import holds_tick
from crawler.media.video.container import VideoFile, invalid_video

FALLBACK_RATE = 25
# No codec holds a frame back for this many packets.
REORDER_LIMIT = 256
# Twelve frames at 720p, and five at 1080p.
BURST_PIXELS = 10_000_000
BURST_FRAMES = 12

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


class Address(NamedTuple):
    """Where a frame lies, in video packets from the start: timestamps may be absent or repeat."""

    packet: int
    entry: int
    """The packet from which decoding must start to reproduce the frame."""


@dataclass(frozen=True)
class DecodedFrame:
    frame: VideoFrame
    time_s: float
    duration_s: float
    address: Address
    damaged: bool = False
    """Whether this frame, or one since the last keyframe, failed to decode cleanly."""


class _Stamp(NamedTuple):
    pts: int | None
    is_keyframe: bool


class FrameDecoder:
    """One forward pass over an open video.

    A `sparse` pass leaves out frames that are cheap to do without, but never the first, the last,
    or one that is on screen at a multiple of `every_s`. What it yields is of full quality.
    """

    def __init__(
        self, video: VideoFile, *, sparse: bool = False, every_s: float | None = None
    ) -> None:
        self._video = video
        self._sparse = sparse and can_skip(video)
        self._every_s = every_s
        self._tick_s = video.tick_s
        self._clock = video.new_clock()
        self._stamps: dict[int, _Stamp] = {}
        self._target: Address | None = None
        self._entry = 0
        self._failed_at = -1
        self.stopped_early = False
        """Whether the container became unreadable before its end."""

    def frames(self) -> Iterator[DecodedFrame]:
        """Yield the frames that decode. Raises `PermanentError` if none does."""
        tick_s, nominal_s = self._tick_s, nominal_frame_s(self._video.stream)
        # AVI stores no presentation times, and FFmpeg's guesses are out of order with B-frames.
        use_dts = self._video.container.format.name == "avi"
        entry, found, damaged = 0, False, False
        for frame in self._output():
            number = -1 if frame.pts is None else frame.pts
            stamp = self._stamps.get(number, _Stamp(None, False))
            if stamp.is_keyframe and frame.pict_type == PictureType.I:
                entry, damaged = number, False
            damaged = damaged or frame.is_corrupt or entry <= self._failed_at <= number
            ticks = frame.dts if use_dts else stamp.pts
            duration_s = frame.duration * tick_s if frame.duration > 0 else nominal_s
            time_s = self._clock.place(None if ticks is None else ticks * tick_s, duration_s)
            found = True
            yield DecodedFrame(frame, time_s, duration_s, Address(number, entry), damaged)
        if not found and self._target is None:
            raise invalid_video(self._video.file, "has no frame that can be decoded")

    def skip_to(self, address: Address) -> None:
        """Decode little that the frame at `address` does not need. Times are then meaningless.

        Packets are read and dropped, which costs little and works where seeking does not.
        """
        self._target, self._entry = address, address.entry

    def jump_to(self, entry: int) -> None:
        """Go on from this packet, unless it is behind. Times hold if the timestamps never reset."""
        self._entry = entry

    def _output(self) -> Iterator[VideoFrame]:
        codec, packets = self._video.stream.codec_context, self._packets()
        marked = mark_spare(packets) if self._sparse else zip(packets, repeat(None))
        jumped = False
        for number, (packet, on_screen) in enumerate(marked):
            if number < self._entry:
                jumped = True
                continue
            if jumped:
                codec.flush_buffers()
                self._stamps.clear()
                self._clock.expect_gap()
                jumped = False
            if self._sparse:
                # The decoder knows which frames are referred to, and decodes those regardless.
                spare = on_screen is not None and not self._is_wanted(number, on_screen)
                codec.skip_frame = "NONREF" if spare else "DEFAULT"
            self._stamps[number] = _Stamp(packet.pts, packet.is_keyframe)
            self._stamps.pop(number - REORDER_LIMIT, None)
            # Decoders copy `pts` from packet to frame, so it carries the number through reordering.
            packet.pts = number
            yield from self._decode(packet)
        yield from self._decode(None)

    def _is_wanted(self, number: int, on_screen: range) -> bool:
        if self._target:
            # The decoder runs ahead of its output, so the next target may lie just past this one.
            return number >= self._target.packet
        start_s = self._clock.foresee(on_screen.start * self._tick_s)
        if start_s is None:
            return True
        end_s = start_s + (on_screen.stop - on_screen.start) * self._tick_s
        return self._every_s is not None and holds_tick(start_s, end_s, self._every_s)

    def _packets(self) -> Iterator[Packet]:
        try:
            for packet in self._video.container.demux(self._video.stream):
                # An empty packet would tell the decoder that the stream is over.
                if packet.size:
                    yield packet
        except av.FFmpegError:
            self.stopped_early = True

    def _decode(self, packet: "Packet | None") -> list[VideoFrame]:
        try:
            return self._video.stream.codec_context.decode(packet)
        except av.FFmpegError as error:
            if isinstance(error, MemoryError):
                raise
            if packet is not None and packet.pts is not None:
                self._failed_at = packet.pts
            return []


def nominal_frame_s(stream: VideoStream) -> float:
    return 1 / float(stream.guessed_rate or stream.average_rate or FALLBACK_RATE)


def in_bursts(frames: Iterator[DecodedFrame]) -> Iterator[DecodedFrame]:
    """Decode several frames ahead at a time.

    Decoding and measuring evict each other from the processor's caches, and taking turns less
    often saves a tenth of the time.
    """
    for first in frames:
        count = min(BURST_FRAMES - 1, BURST_PIXELS // (first.frame.width * first.frame.height))
        yield from [first, *islice(frames, count)]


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
