"""Cuts clips on the exact frame, as H.264 and AAC, which every browser plays."""

from collections.abc import Iterator
from contextlib import closing, suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.audio.frame import AudioFrame
from av.audio.resampler import AudioResampler
from av.audio.stream import AudioStream
from av.container import InputContainer, OutputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from crawler.media.keyframes.output.render import MATRIX_BT709, render
from crawler.media.video.clock import Clock
from crawler.media.video.container import open_media
from crawler.media.video.decode import DecodedFrame, nominal_frame_s
from crawler.media.video.excerpts import Excerpts
from crawler.media.video.geometry import display_geometry

_TICK = Fraction(1, 90_000)
_RATE = 48_000
_X264 = {"crf": "18", "preset": "veryfast"}
_LIMITED_RANGE = 1
_LEAD_S = 2  # a seek in a stream without an index lands only near its goal
_DRIFT_S = 0.03


def cut_clips(file: Path, clips: list[tuple[float, float, Path]]) -> None:
    """Each is a start, an end and the file to write. One with no frame is not written."""
    with closing(Excerpts(file)) as excerpts:
        for start_s, end_s, out in sorted(clips):
            frames = excerpts.frames(start_s, end_s)
            if first := next(frames, None):
                with open_media(file) as source, _open_mp4(out) as clip:
                    _cut(excerpts, source, chain([first], frames), first, end_s, clip)


def _open_mp4(file: Path) -> OutputContainer:
    return av.open(str(file), "w", format="mp4", container_options={"movflags": "+faststart"})


def _cut(
    excerpts: Excerpts,
    source: InputContainer,
    frames: Iterator[DecodedFrame],
    first: DecodedFrame,
    end_s: float,
    clip: OutputContainer,
) -> None:
    picture = _add_picture(clip, excerpts.video.stream, first.frame)
    audio = [stream for stream in source.streams.audio if stream.codec_context is not None]
    sound = _Sound(excerpts, source, audio[0], first.time_s, clip) if audio else None
    shown_until: dict[int | None, int] = {}

    def write(frame: VideoFrame | None) -> None:
        for packet in picture.encode(frame):
            packet.duration = shown_until.pop(packet.pts) - (packet.pts or 0)
            clip.mux(packet)

    shown: DecodedFrame | None = next(frames)
    while shown:
        coming = next(frames, None)
        until_s = coming.time_s if coming else min(end_s, excerpts.timeline.duration_s)
        until_s = max(until_s, shown.time_s + 0.001)
        frame = _as_displayed(excerpts.video.stream, shown.frame, picture)
        frame.pts, frame.time_base = round((shown.time_s - first.time_s) / _TICK), _TICK
        shown_until[frame.pts] = round((until_s - first.time_s) / _TICK)
        write(frame)
        if sound:
            sound.write_until(until_s)
        shown = coming
    write(None)
    if sound:
        clip.mux(sound.stream.encode(None))


def _add_picture(clip: OutputContainer, source: VideoStream, first: VideoFrame) -> VideoStream:
    rate = Fraction(1 / nominal_frame_s(source)).limit_denominator(1001)
    stream = clip.add_stream("libx264", rate=rate, options=_X264)
    assert isinstance(stream, VideoStream)
    size = display_geometry(source, first)
    stream.width, stream.height = (max(2, side // 2 * 2) for side in (size.width, size.height))
    stream.pix_fmt, stream.time_base = "yuv420p", _TICK
    encoder = stream.codec_context
    encoder.time_base, encoder.thread_count, encoder.color_range = _TICK, 1, _LIMITED_RANGE
    encoder.colorspace = encoder.color_primaries = encoder.color_trc = MATRIX_BT709
    encoder.max_b_frames = 0  # with them, MP4 gets the length of the last frames wrong
    return stream


def _as_displayed(source: VideoStream, frame: VideoFrame, like: VideoStream) -> VideoFrame:
    image = render(frame, display_geometry(source, frame))
    even = np.ascontiguousarray(
        image[: max(2, len(image) // 2 * 2), : max(2, image.shape[1] // 2 * 2)]
    )
    return VideoFrame.from_ndarray(even, "bgr24").reformat(
        like.width, like.height, "yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
    )


class _Sound:
    """Keeps step with the picture, through silence where the source has a gap or has ended."""

    def __init__(
        self,
        excerpts: Excerpts,
        source: InputContainer,
        audio: AudioStream,
        start_s: float,
        clip: OutputContainer,
    ) -> None:
        self._layout = "mono" if audio.channels == 1 else "stereo"
        self._clip, self._start_s, self._written = clip, start_s, 0
        self.stream = clip.add_stream("aac", rate=_RATE, layout=self._layout)
        self._waiting = np.zeros((self.stream.channels, 0), np.float32)
        self._pieces = self._decoded(excerpts, source, audio)

    def write_until(self, time_s: float) -> None:
        count = round((time_s - self._start_s) * _RATE) - self._written
        while self._waiting.shape[1] < count and (piece := next(self._pieces, None)):
            at_s, samples = piece
            gap = round((at_s - self._start_s) * _RATE) - self._written - self._waiting.shape[1]
            if self._written + self._waiting.shape[1] and abs(gap) < _DRIFT_S * _RATE:
                gap = 0
            placed = np.pad(samples, ((0, 0), (gap, 0))) if gap > 0 else samples[:, -gap:]
            self._waiting = np.concatenate([self._waiting, placed], axis=1)
        if count > 0:
            now, self._waiting = self._waiting[:, :count], self._waiting[:, count:]
            now = np.ascontiguousarray(np.pad(now, ((0, 0), (0, count - now.shape[1]))))
            frame = AudioFrame.from_ndarray(now, format="fltp", layout=self._layout)
            frame.sample_rate, frame.pts, frame.time_base = _RATE, self._written, Fraction(1, _RATE)
            self._clip.mux(self.stream.encode(frame))
            self._written += count

    def _decoded(
        self, excerpts: Excerpts, source: InputContainer, audio: AudioStream
    ) -> Iterator[tuple[float, np.ndarray]]:
        timeline, clock = excerpts.timeline, Clock(may_be_spliced=True)
        resampler, first_s = AudioResampler("fltp", self._layout, _RATE), None
        with suppress(av.FFmpegError, ValueError):  # damaged sound, or another format midway
            if timeline.entries and self._start_s > _LEAD_S:
                source.seek(round((timeline.origin_s + self._start_s - _LEAD_S) * av.time_base))
            for frame in source.decode(audio):
                at_s = frame.time or 0
                first_s = at_s if first_s is None else first_s
                if not timeline.entries:
                    at_s = first_s + clock.place(frame.time, frame.samples / frame.sample_rate)
                if at_s - timeline.origin_s > self._start_s - 1:
                    for resampled in resampler.resample(frame):
                        yield at_s - timeline.origin_s, resampled.to_ndarray()
