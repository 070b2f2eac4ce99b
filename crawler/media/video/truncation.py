"""Tells whether a file ends before its own headers say it does.

Byte counts decide, because claimed durations are often wrong in files that are whole.
Formats that declare no length, such as MPEG-TS, can be judged only by their framing.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from crawler.media.video.container import VideoFile

MP4_FIRST_BOXES = (b"ftyp", b"styp", b"moov", b"mdat", b"wide", b"free")
MP4_MEDIA_BOXES = (b"moov", b"moof", b"mdat")
MP4_FRAGMENTED = b"mvex"
MP4_CODEC_SETTINGS = re.compile(rb"(?s)(....)(?:avcC|hvcC|vpcC|av1C)")
EBML_HEADER = b"\x1a\x45\xdf\xa3"
EBML_SEGMENT = b"\x18\x53\x80\x67"
FLV_FILE_SIZE = b"\x00\x08filesize\x00"
RIFF_UNKNOWN_SIZE = 0xFFFFFFFF
TS_SYNC = b"G"
TS_LAYOUTS = ((188, 0), (192, 4), (204, 0))  # a packet's size, and where its sync byte is


def is_cut_short(video: VideoFile) -> bool:
    """Whether the headers, or the index as far as it has been read, point past the end."""
    size = video.file.stat().st_size
    return lacks_declared_bytes(video.file) or any(
        entry.pos + entry.size > size for entry in video.stream.index_entries
    )


def lacks_declared_bytes(file: Path) -> bool:
    """Check the outermost headers alone, which works on files too damaged to open."""
    size = file.stat().st_size
    with file.open("rb") as handle:
        head = handle.read(4096)
        if head[4:8] in MP4_FIRST_BOXES:
            # Some cameras append data that only looks like a box.
            boxes = _mp4_boxes(handle, size)
            return any(end > size for kind, end in boxes if kind in MP4_MEDIA_BOXES)
    if head.startswith(EBML_HEADER):
        return _matroska_end(head) > size
    if head.startswith(b"FLV") and FLV_FILE_SIZE in head:
        value = head.partition(FLV_FILE_SIZE)[2]
        return len(value) >= 8 and bool(struct.unpack_from(">d", value)[0] > size)
    if head.startswith(b"RIFF"):
        length = int.from_bytes(head[4:8], "little")
        return length != RIFF_UNKNOWN_SIZE and length + 8 > size
    return False


def has_broken_framing(video: VideoFile) -> bool:
    """Whether MPEG-TS or fragmented MP4 holds anything but whole packets or boxes."""
    size, formats = video.file.stat().st_size, video.container.format.name.split(",")
    with video.file.open("rb") as handle:
        if "mpegts" in formats:
            return not any(_is_all_packets(handle, size, *layout) for layout in TS_LAYOUTS)
        if "mp4" not in formats or MP4_FRAGMENTED not in handle.read(2**16):
            return False
        *_, (last_kind, end) = (b"", 0), *_mp4_boxes(handle, size)
    return end != size or last_kind == b"moof"


def changes_header(file: Path) -> bool:
    """Whether an MP4 goes on under other codec settings, which FFmpeg would ignore."""
    settings, start = set(), 0
    with file.open("rb") as handle:
        for kind, end in _mp4_boxes(handle, file.stat().st_size):
            if kind == b"moov":
                handle.seek(start)
                header = handle.read(min(end - start, 2**16))
                if box := MP4_CODEC_SETTINGS.search(header):
                    settings.add(header[box.start() :][: int.from_bytes(box[1])])
            start = end
    return len(settings) > 1


def _is_all_packets(handle: BinaryIO, size: int, packet_size: int, sync_at: int) -> bool:
    handle.seek(0)
    blocks = iter(lambda: handle.read(packet_size * 4096), b"")
    return size % packet_size == 0 and not any(
        block[sync_at::packet_size].strip(TS_SYNC) for block in blocks
    )


def _mp4_boxes(handle: BinaryIO, size: int) -> Iterator[tuple[bytes, int]]:
    """The kind and the end of each outermost box."""
    position = 0
    while position + 8 <= size:
        handle.seek(position)
        length, kind = struct.unpack(">I4s", handle.read(8))
        if length == 1:
            length = int.from_bytes(handle.read(8))
        elif length == 0:  # it runs to the end of the file
            length = size - position
        if length < 8:
            return
        position += length
        yield kind, position


def _matroska_end(head: bytes) -> int:
    _, _, rest = head.partition(EBML_SEGMENT)
    if not rest:
        return 0
    # The first byte's leading zeros give the width of the length; all ones mean a live stream.
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(head) - len(rest) + width + length
