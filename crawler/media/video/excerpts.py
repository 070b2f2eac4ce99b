"""Decodes parts of a video, and little else, with the times that a whole pass would give."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import av

from crawler.media.video.clock import TIME_EPSILON_S
from crawler.media.video.container import open_video
from crawler.media.video.decode import (
    UNTIMED_FORMATS,
    DecodedFrame,
    FrameDecoder,
    nominal_frame_s,
)

# A frame from before a range belongs to it if it stays on screen for this long.
HELD_S = 0.25


@dataclass(frozen=True)
class Timeline:
    origin_s: float
    """The timestamp of the first frame."""
    duration_s: float
    entries: list[tuple[float, int]]
    """The time and packet of each keyframe; none where timestamps cannot be trusted."""


def read_timeline(file: Path) -> Timeline:
    """From the packets alone. A container's index can be missing, rough or wrong."""
    with open_video(file) as video:
        first = next(FrameDecoder(video).frames()).address.packet
    with open_video(file) as video:
        stream, tick_s, clock = video.stream, video.tick_s, video.new_clock()
        is_steady = video.container.format.name not in UNTIMED_FORMATS
        origin_s, end_s, counted_s, nominal_s = 0.0, 0.0, 0.0, nominal_frame_s(stream)
        keyframes: list[tuple[float, int]] = []
        with suppress(av.FFmpegError):
            for number, packet in enumerate(p for p in video.container.demux(stream) if p.size):
                shown_s = (packet.duration or 0) * tick_s or nominal_s
                read_s = None if packet.dts is None else packet.dts * tick_s
                is_steady &= packet.pts is not None and (
                    read_s is None or not clock.is_reset(read_s)
                )
                counted_s = clock.place(read_s, shown_s) + shown_s
                stamp_s = (packet.pts or 0) * tick_s
                if number == first:
                    origin_s = stamp_s
                if not packet.is_discard:
                    end_s = max(end_s, stamp_s + shown_s)
                if packet.is_keyframe and number > first:
                    keyframes.append((stamp_s, number))
    if not is_steady:
        return Timeline(origin_s, counted_s, [])
    return Timeline(origin_s, end_s - origin_s, [(s - origin_s, n) for s, n in keyframes])


class Excerpts:
    """Ranges cost least when they are asked for in order."""

    def __init__(self, file: Path, *, threads: int = 1) -> None:
        self._file, self._threads = file, threads
        self._stack = ExitStack()
        self.timeline = read_timeline(file)
        self._entries = self.timeline.entries
        self._open()

    def close(self) -> None:
        self._stack.close()

    def frames(self, start_s: float, end_s: float) -> Iterator[DecodedFrame]:
        """Those from `start_s` up to `end_s`: one at least, unless the video has ended by then."""
        self._advance_to(start_s)
        held, coming = self._shown, self._coming
        if held and (
            coming.time_s >= min(start_s + HELD_S, end_s - TIME_EPSILON_S)
            if coming
            else start_s < held.time_s + held.duration_s - TIME_EPSILON_S
        ):
            yield replace(held, time_s=start_s)
        while self._coming and self._coming.time_s < end_s - TIME_EPSILON_S:
            yield self._coming
            self._step()

    def _open(self) -> None:
        self.close()
        self.video = self._stack.enter_context(open_video(self._file, threads=self._threads))
        self.decoder = FrameDecoder(self.video)
        self._frames = self.decoder.frames()
        self._shown: DecodedFrame | None = None
        self._coming: DecodedFrame | None = next(self._frames)

    def _step(self) -> None:
        self._shown, self._coming = self._coming, next(self._frames, None)

    def _advance_to(self, start_s: float) -> None:
        if self._shown and self._shown.time_s >= start_s - TIME_EPSILON_S:
            self._open()
        place = bisect_right(self._entries, start_s + TIME_EPSILON_S, key=lambda entry: entry[0])
        entry = self._entries[place - 1][1] if place else 0
        self.decoder.jump_to(entry)
        while self._coming and self._coming.time_s < start_s - TIME_EPSILON_S:
            self._step()
        seen = [frame for frame in (self._shown, self._coming) if frame]
        if entry and all(frame.address.entry < entry for frame in seen):
            self._entries = []  # what is marked as a keyframe is not one
            self._open()
            self._advance_to(start_s)
