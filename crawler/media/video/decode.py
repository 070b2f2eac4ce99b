"""Decodes a video in display order, carrying on past damage.

About half the frames of a typical H.264 or HEVC stream are B-frames that no other frame refers
to. A sparse pass leaves them out, except where they would say on which frame a cut falls. That
is decided from timestamps and packet sizes alone.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from typing import NamedTuple

import av
from av.stream import Discard
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from crawler.media.video.clock import holds_tick
from crawler.media.video.container import DISCONTINUOUS, VideoFile, invalid_video, open_video
from crawler.media.video.packets import Coded, Packet, mark_spare, silent_bytes

FALLBACK_RATE = 25
# No codec holds a frame back for this many packets.
REORDER_LIMIT = 256
# Twelve frames at 720p, and five at 1080p.
BURST_PIXELS = 10_000_000
BURST_FRAMES = 12

# These decoders can drop a frame that nothing refers to, and can be told so packet by packet.
SKIPPING_CODECS = frozenset({"h264", "hevc", "mpeg2video", "mpeg4"})
# In these, a keyframe needs nothing that came before it.
RESTARTING_CODECS = frozenset({"h264", "hevc", "vp8", "vp9", "av1", "libdav1d"})
# These containers store no presentation times, so the order of display is only a guess.
UNTIMED_FORMATS = frozenset({"avi", "h264", "hevc", "m4v", "mpegvideo"})
# FFmpeg's field orders for "unknown" and "progressive". A field cannot be dropped by itself.
WHOLE_FRAMES = (0, 1)
# Up to this size, decoding everything costs less than starting the program does.
CHEAP_PIXELS = 426 * 240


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
    after_lull: bool = False
    """Whether the frames before it were left out, because nothing happens in them."""
    is_repeat: bool = False
    """Whether its packet has no room for anything but the frame before it."""
    has_drifted: bool = False
    """Whether it changed mostly over frames that were passed over, and so follows no cut."""


class _Stamp(NamedTuple):
    pts: int | None
    is_keyframe: bool
    is_repeat: bool = False


class FrameDecoder:
    """One forward pass over an open video.

    A `sparse` pass leaves out frames that are cheap to do without, but never the first, the last,
    or one that is on screen at a multiple of `every_s`. What it yields is of full quality.
    With `skip_lulls` and no `every_s`, it also leaves out the stretches in which nothing happens.
    """

    def __init__(
        self,
        video: VideoFile,
        *,
        sparse: bool = False,
        skip_lulls: bool = False,
        every_s: float | None = None,
    ) -> None:
        self._video = video
        self._sparse = sparse and can_skip(video)
        self._skip_lulls = skip_lulls and every_s is None and _can_restart(video)
        self._after_lull = False
        self._pixels = video.stream.width * video.stream.height
        # Where frames are reordered, the smallest packet may show a new picture that came early.
        codec = video.stream.codec_context
        is_in_order = codec.name == "h264" and not codec.has_b_frames
        self._repeat_bytes = (
            silent_bytes(self._pixels) if is_in_order and self._pixels > CHEAP_PIXELS else 0
        )
        self._every_s = every_s
        self._tick_s = video.tick_s
        self._clock = video.new_clock()
        self._stamps: dict[int, _Stamp] = {}
        self._target: Address | None = None
        self._entry = 0
        self._failed_at = -1
        self.lull_end_s = 0.0
        """When the latest lull ends. The video may end in one."""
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
            after_lull, self._after_lull = self._after_lull, False
            address = Address(number, entry)
            yield DecodedFrame(
                frame, time_s, duration_s, address, damaged, after_lull, stamp.is_repeat
            )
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
        packets = self._packets()
        marked = mark_spare(packets, self._pixels) if self._sparse else zip(packets, repeat(None))
        coded = (Coded(n, packet, packet.pts, spare) for n, (packet, spare) in enumerate(marked))
        yield from self._around_lulls(coded) if self._skip_lulls else self._from_entry(coded)
        yield from self._decode(None)

    def _from_entry(self, packets: Iterable[Coded]) -> Iterator[VideoFrame]:
        jumped = False
        for coded in packets:
            if coded.number < self._entry:
                jumped = True
                continue
            if jumped:
                self._video.decoder.flush_buffers()
                self._stamps.clear()
                self._clock.expect_gap()
                jumped = False
            yield from self._feed(coded)

    def _around_lulls(self, packets: Iterable[Coded]) -> Iterator[VideoFrame]:
        from crawler.media.video.lulls import Lull, Lulls  # a probe needs no numpy

        with ExitStack() as stack:
            scout = cache(lambda: stack.enter_context(open_video(self._video.file)).decoder)
            lulls = Lulls(scout, self._tick_s, self._pixels)
            for step in lulls.around(packets):
                for frame in self._pass(*step) if isinstance(step, Lull) else self._feed(step):
                    lulls.shown = frame
                    yield frame

    def _pass(self, first: Coded, keyframe: VideoFrame | None, last: Coded) -> Iterator[VideoFrame]:
        yield from self._decode(None)
        self._video.decoder.flush_buffers()
        self._stamps.clear()
        if keyframe:
            self._stamps[first.number] = _Stamp(first.pts, True)
            yield keyframe
        self._after_lull = True
        shown_s = (last.packet.duration or 0) * self._tick_s or nominal_frame_s(self._video.stream)
        self.lull_end_s = (self._clock.foresee((last.pts or 0) * self._tick_s) or 0) + shown_s

    def _feed(self, coded: Coded) -> list[VideoFrame]:
        number, packet = coded.number, coded.packet
        if self._sparse:
            # The decoder knows which frames are referred to, and decodes those regardless.
            self._video.decoder.skip_frame = "DEFAULT" if self._is_wanted(coded) else "NONREF"
        self._stamps[number] = _Stamp(
            coded.pts, packet.is_keyframe, packet.size <= self._repeat_bytes
        )
        self._stamps.pop(number - REORDER_LIMIT, None)
        # Decoders copy `pts` from packet to frame, so it carries the number through reordering.
        packet.pts = number
        return self._decode(packet)

    def _is_wanted(self, coded: Coded) -> bool:
        if self._target:
            # The decoder runs ahead of its output, so the next target may lie just past this one.
            return coded.number >= self._target.packet
        if (on_screen := coded.spare) is None:
            return True
        start_s = self._clock.foresee(on_screen.start * self._tick_s)
        if start_s is None:
            return True
        end_s = start_s + (on_screen.stop - on_screen.start) * self._tick_s
        return self._every_s is not None and holds_tick(start_s, end_s, self._every_s)

    def _packets(self) -> Iterator[Packet]:
        for other in self._video.container.streams:
            if other is not self._video.stream:
                other.discard = Discard.all
        try:
            for packet in self._video.container.demux(self._video.stream):
                # An empty packet would tell the decoder that the stream is over.
                if packet.size:
                    yield packet
        except av.FFmpegError:
            self.stopped_early = True

    def _decode(self, packet: "Packet | None") -> list[VideoFrame]:
        try:
            return self._video.decoder.decode(packet)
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
        and codec.has_b_frames
        and video.container.format.name not in UNTIMED_FORMATS
        and codec.field_order in WHOLE_FRAMES
        and codec.width * codec.height > CHEAP_PIXELS
    )


def _can_restart(video: VideoFile) -> bool:
    """Whether to start again at a keyframe gives the same pictures and times, and is worth it."""
    codec, container = video.stream.codec_context, video.container.format
    return (
        video.decoder.name in RESTARTING_CODECS
        and container.name not in UNTIMED_FORMATS
        and not container.flags & DISCONTINUOUS
        and video.tick_s > 0
        and codec.field_order in WHOLE_FRAMES
        and codec.width * codec.height > CHEAP_PIXELS
    )
