"""Opens an untrusted file as a video, or says why it is not one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from crawler.errors import PermanentError
from crawler.media.video.clock import Clock
from crawler.util.times import END_S

# Self-contained formats only: playlists and scripts (hls, dash, concat, sdp) name other inputs.
VIDEO_FORMATS = (
    "mov,matroska,avi,mpegts,mpeg,flv,live_flv,asf,ogg,ivf,mxf,nut,rm,dv,wtv,gif,apng,"
    "yuv4mpegpipe,h261,h263,h264,hevc,vvc,vc1,av1,obu,m4v,mpegvideo,mjpeg,mpjpeg"
)
# Opened only so that the error can say "no video" instead of "not a media file".
AUDIO_FORMATS = "mp3,aac,ac3,eac3,flac,wav,w64,aiff,caf,amr,ape,wv"

DISCONTINUOUS = cast(int, Flags.ts_discont.value)
NOT_FOOTAGE = Disposition.attached_pic | Disposition.timed_thumbnails

# WebM keeps transparency beside the picture, where FFmpeg's own decoders do not look.
ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}

MAX_PIXELS = 8192 * 4352  # 8K, with the padding that decoders add


@dataclass(frozen=True)
class VideoFile:
    """An open file and the stream in it that a player would show."""

    file: Path
    container: InputContainer
    stream: VideoStream
    decoder: VideoCodecContext

    @property
    def tick_s(self) -> float:
        return float(self.stream.time_base or 0)

    def new_clock(self) -> Clock:
        return Clock(may_be_spliced=bool(self.container.format.flags & DISCONTINUOUS))


@contextmanager
def open_video(file: Path, *, threads: int = 1) -> Iterator[VideoFile]:
    """Open `file` by its content, whatever its name. Raises `PermanentError`."""
    with open_media(file) as container:
        stream = _main_stream(file, container)
        if (container.duration or 0) > END_S * av.time_base:
            _check_true_duration(file)
        decoder = _decoder_for(stream)
        decoder.thread_count = threads
        decoder.thread_type = "AUTO"
        # The size can change in mid-stream, where only the decoder sees it.
        decoder.options = {"max_pixels": str(MAX_PIXELS)}
        yield VideoFile(file, container, stream, decoder)


@contextmanager
def open_media(file: Path) -> Iterator[InputContainer]:
    with _open_file(file) as handle, _open_container(file, handle) as container:
        yield container


def footage_in(container: InputContainer) -> list[VideoStream]:
    return [s for s in container.streams.video if not s.disposition & NOT_FOOTAGE]


def invalid_video(file: Path, cause: str) -> PermanentError:
    return PermanentError(
        f"{file} {cause}; check that it plays, or fetch it again.", error_type="invalid_video"
    )


def _decoder_for(stream: VideoStream) -> VideoCodecContext:
    name = ALPHA_DECODERS.get(stream.codec_context.name)
    tags = {tag.lower(): value for tag, value in stream.metadata.items()}
    if name and name in av.codecs_available and tags.get("alpha_mode") == "1":
        return cast(VideoCodecContext, av.CodecContext.create(name, "r"))
    return stream.codec_context


def _check_true_duration(file: Path) -> None:
    """Headers and spliced streams claim absurd lengths, so add up the packets' own steps."""
    with open_media(file) as container:
        stream = _main_stream(file, container)
        video = VideoFile(file, container, stream, stream.codec_context)
        clock, tick_s = video.new_clock(), video.tick_s
        with suppress(av.FFmpegError):
            for packet in container.demux(video.stream):
                if packet.pts is not None:
                    require_short_enough(file, clock.place(packet.pts * tick_s, 0))


def _open_file(file: Path) -> BinaryIO:
    try:
        # Opening a named pipe would block for ever.
        if not file.is_file():
            raise PermanentError(
                f"There is no file at {file}; check the path.", error_type="file_not_found"
            )
        return file.open("rb", buffering=0)
    except OSError as error:
        raise PermanentError(
            f"{file} cannot be read ({error.strerror}); check its path and permissions.",
            error_type="file_unreadable",
        ) from error


def _open_container(file: Path, handle: BinaryIO) -> InputContainer:
    if file.stat().st_size == 0:
        raise invalid_video(file, "is empty")
    # Given a bare descriptor, FFmpeg has no name to misread and no protocol to open others with.
    options = {
        "fd": str(handle.fileno()),
        "protocol_whitelist": "fd",
        "format_whitelist": f"{VIDEO_FORMATS},{AUDIO_FORMATS}",
    }
    # PyAV 18, the last for Python 3.11, refuses tags that are not UTF-8. 19 has no such argument.
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__[:3] == "18." else {}
    try:
        return cast(InputContainer, av.open("fd:", "r", container_options=options, **lenient))
    except av.FFmpegError as error:
        raise invalid_video(file, "is damaged or is not a video file") from error


def _main_stream(file: Path, container: InputContainer) -> VideoStream:
    if not (streams := footage_in(container)):
        raise PermanentError(
            f"{file} has no video track (cover art does not count); use a version that has one.",
            error_type="no_video_stream",
        )
    decodable = [s for s in streams if s.codec_context is not None]
    if not decodable:
        raise PermanentError(
            f"{file} uses a video codec that cannot be decoded; convert it to H.264 first.",
            error_type="unsupported_codec",
        )
    stream = max(decodable, key=lambda s: s.width * s.height)
    if stream.width * stream.height > MAX_PIXELS:
        raise PermanentError(
            f"{file} is {stream.width}x{stream.height}, over the limit of 8K "
            f"({MAX_PIXELS // 10**6} megapixels); scale it down first.",
            error_type="video_too_large",
        )
    return stream


def require_short_enough(file: Path, time_s: float) -> None:
    if time_s > END_S:
        raise PermanentError(
            f"{file} runs for over the limit of {END_S / 3600:g} hours; split it first.",
            error_type="video_too_long",
        )
