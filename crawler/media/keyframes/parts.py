"""The parts of a video that are surveyed: all of it, or each stretch of the ranges asked for."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from crawler.errors import PermanentError
from crawler.media.video.container import VideoFile, open_video
from crawler.media.video.decode import DecodedFrame, FrameDecoder
from crawler.media.video.excerpts import Excerpts
from crawler.models.keyframes import KeyframeOptions
from crawler.util.text import clock
from crawler.util.times import END_S, WHOLE, Range, few_spelled, past_the_end

# Lists round their times, often up.
_OVERHANG_S = 1.0


class Part(NamedTuple):
    frames: Iterator[DecodedFrame]
    span: Range
    options: KeyframeOptions


class WholeVideo:
    def __init__(self, video: VideoFile, options: KeyframeOptions) -> None:
        self.video, self._options = video, options
        self.decoder = FrameDecoder(video, sparse=True, skip_lulls=True, every_s=options.every_s)
        self.duration_s: float | None = None

    def __iter__(self) -> Iterator[Part]:
        yield Part(self.decoder.frames(), WHOLE, self._options)

    def notes(self) -> Iterator[str]:
        yield from ()


class Ranges:
    def __init__(self, excerpts: Excerpts, options: KeyframeOptions) -> None:
        self._excerpts, self._options = excerpts, options
        self.duration_s = round(excerpts.timeline.duration_s, 6)
        self._reached_s = -1.0

    @property
    def video(self) -> VideoFile:
        return self._excerpts.video

    @property
    def decoder(self) -> FrameDecoder:
        return self._excerpts.decoder

    def __iter__(self) -> Iterator[Part]:
        options = self._options
        spans = [span for span in stretches(options.ranges) if span[0] < self.duration_s]
        lengths_s = [min(end_s, self.duration_s) - start_s for start_s, end_s in spans]
        spare = max((options.max_frames or 0) - len(spans), 0)  # once each has its one still
        total_s, passed_s = sum(lengths_s), 0.0
        for span, length_s in zip(spans, lengths_s, strict=True):
            before, passed_s = round(spare * passed_s / total_s), passed_s + length_s
            most = options.max_frames and 1 + round(spare * passed_s / total_s) - before
            frames = self._excerpts.frames(*span)
            if first := next(frames, None):
                self._reached_s = span[0]
                own = options.model_copy(update={"max_frames": most})
                yield Part(chain([first], frames), span, own)
        if self._reached_s < 0:
            message = past_the_end(options.ranges, self.duration_s)
            raise PermanentError(message, error_type="range_past_end")

    def notes(self) -> Iterator[str]:
        ranges, duration_s = self._options.ranges, self.duration_s
        if empty := [span for span in ranges if span[0] > self._reached_s]:
            yield past_the_end(empty, duration_s)
        if cut := [
            r for r in ranges if r[0] <= self._reached_s and duration_s + _OVERHANG_S < r[1] < END_S
        ]:
            yield f"The video ends at {clock(duration_s, 1)}, within {few_spelled(cut)}."


def stretches(ranges: list[Range]) -> list[Range]:
    """Overlapping ranges are cut at each other's ends, so that each is sure of a still."""
    edges = sorted({edge for span in ranges for edge in span})
    starts, ends = (sorted(sides) for sides in zip(*ranges, strict=True))
    return [(a, b) for a, b in pairwise(edges) if bisect_left(starts, b) > bisect_left(ends, b)]


@contextmanager
def open_parts(file: Path, options: KeyframeOptions, threads: int) -> Iterator[WholeVideo | Ranges]:
    if options.ranges:
        with closing(Excerpts(file, threads=threads)) as excerpts:
            yield Ranges(excerpts, options)
    else:
        with open_video(file, threads=threads) as video:
            yield WholeVideo(video, options)
