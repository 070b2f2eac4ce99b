"""Joins a sound track to a picture, packet for packet."""

import heapq
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from crawler.errors import PermanentError
from crawler.media.video.container import open_media, open_video

# Where a browser would play the result; Matroska takes anything else.
_CONTAINERS = {
    ("webm", ".webm"): ({"vp8", "vp9", "av1"}, {"opus", "vorbis"}),
    ("mp4", ".mp4"): (
        {"h264", "hevc", "vp9", "av1", "mpeg4"},
        {"aac", "mp3", "opus", "ac3", "eac3"},
    ),
}


def join_sound(picture: Path, sound: Path) -> Path:
    """Return a new file beside `picture`. Raises `PermanentError`."""
    with open_video(picture) as video, open_media(sound) as source:
        if not source.streams.audio:
            raise PermanentError("What the site offers as sound has no sound track.")
        tracks: list[tuple[InputContainer, Stream]] = [
            (video.container, video.stream),
            (source, source.streams.audio[0]),
        ]
        codecs = [stream.codec_context.codec.canonical_name for _, stream in tracks]
        fitting = (
            container
            for container, (video_codecs, audio_codecs) in _CONTAINERS.items()
            if codecs[0] in video_codecs and codecs[1] in audio_codecs
        )
        muxer, suffix = next(fitting, ("matroska", ".mkv"))
        joined = picture.with_name(f"joined{suffix}")
        try:
            _copy(tracks, joined, muxer)
        except (av.FFmpegError, ValueError) as error:
            if isinstance(error, OSError):
                raise
            raise PermanentError(f"The sound could not be joined ({error}).") from None
    return joined


def _copy(tracks: list[tuple[InputContainer, Stream]], file: Path, muxer: str) -> None:
    options = {"movflags": "+faststart"} if muxer == "mp4" else {}
    with av.open(str(file), "w", format=muxer, container_options=options) as joined:
        copies = {stream: joined.add_stream_from_template(stream, True) for _, stream in tracks}
        packets = ((p for p in source.demux(stream) if p.size) for source, stream in tracks)
        for packet in heapq.merge(*packets, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
            packet.stream = copies[packet.stream]
            joined.mux(packet)
