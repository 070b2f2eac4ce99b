"""A cheap check that a download is a whole video. Loads PyAV, but not OpenCV or NumPy."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av

from crawler.errors import PermanentError, TransientError
from crawler.media.video.container import VideoFile, open_video
from crawler.media.video.decode import FrameDecoder, nominal_frame_s
from crawler.media.video.geometry import display_geometry
from crawler.media.video.truncation import (
    changes_header,
    has_broken_framing,
    is_cut_short,
    lacks_declared_bytes,
)

_OVERLAP_S = 0.2  # the segments of a sound stream may share a frame or two


@dataclass(frozen=True)
class VideoProbe:
    """The duration that the file claims, if any, and its first frame's displayed size."""

    duration_s: float | None
    width: int
    height: int
    has_sound: bool = False


@dataclass(frozen=True)
class VideoScan:
    duration_s: float
    sound_s: float
    is_seamless: bool
    """False where a decoder would drop or garble frames, because separate parts were joined."""


def scan_video(file: Path) -> VideoScan:
    """Measure the picture by its packets, without decoding them."""
    with open_video(file) as video:
        container, stream = video.container, video.stream
        clock, tick_s, nominal_s = video.new_clock(), video.tick_s, nominal_frame_s(stream)
        end_s, dropped_s, loses_frames = 0.0, 0.0, False
        with suppress(av.FFmpegError):
            for packet in container.demux(stream):
                duration_s = (packet.duration or 0) * tick_s or nominal_s
                if packet.is_discard:
                    dropped_s += duration_s
                elif packet.size:
                    # What is dropped at either end is only trimmed by an edit list.
                    loses_frames |= end_s > 0 and dropped_s > _OVERLAP_S
                    dropped_s = 0
                    stamp_s = None if packet.dts is None else packet.dts * tick_s
                    end_s = clock.place(stamp_s, duration_s) + duration_s
        sound_s = (container.duration or 0) / av.time_base if container.streams.audio else 0
    return VideoScan(end_s, sound_s, not (loses_frames or changes_header(file)))


def probe_video(file: Path, *, strict: bool = False) -> VideoProbe:
    """Describe `file`, decoding only its first frame.

    Raises `TransientError` (`truncated`) if its end is missing, and `PermanentError` if it is
    not a video that can be decoded. `strict` is for a file that arrived in segments or with no
    stated length: it must then hold nothing but whole packets.
    """
    try:
        with open_video(file) as video:
            if is_cut_short(video):
                raise _truncated(file)
            if strict and has_broken_framing(video):
                raise TransientError(
                    f"{file} has a part that is cut short or is not video; download it again.",
                    error_type="truncated",
                )
            first = next(FrameDecoder(video).frames())
            geometry = display_geometry(video.stream, first.frame)
            return VideoProbe(
                _claimed_duration_s(video),
                geometry.width,
                geometry.height,
                bool(video.container.streams.audio),
            )
    except PermanentError as error:
        # An MP4 that keeps its index at the end does not even open once it is cut short.
        if error.error_type in ("invalid_video", "no_video_stream") and lacks_declared_bytes(file):
            raise _truncated(file) from error
        raise


def _claimed_duration_s(video: VideoFile) -> float | None:
    stream = video.stream
    if stream.duration and stream.duration > 0 and stream.time_base:
        return float(stream.duration * stream.time_base)
    duration = video.container.duration
    return duration / av.time_base if duration and duration > 0 else None


def _truncated(file: Path) -> TransientError:
    return TransientError(
        f"{file} ends before its own index says it should; download it again.",
        error_type="truncated",
    )
