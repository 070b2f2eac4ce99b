"""Sends a stored file, whole or in part."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import replace
from pathlib import PurePosixPath
from typing import BinaryIO
from urllib.parse import quote

from fastapi import HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from crawler.catalog.stored_files import StoredFile
from crawler.db.catalog.videos import LOCAL
from crawler.db.connection import Row
from crawler.errors import NotFoundError
from crawler.util.text import one_line
from crawler.web.failures import documented

_CHUNK_BYTES = 256 * 1024
_LONGEST_NAME_BYTES = 150
# Only types that a browser cannot run, whatever the file holds.
_MEDIA_TYPES = {
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
    ".gif": "image/gif",
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/quicktime",
    ".webm": "video/webm",
    ".mkv": "video/x-matroska",
    ".ogv": "video/ogg",
}
_OTHER_TYPE = "application/octet-stream"
_CONTENT: dict[str, object] = {name: {} for name in (*_MEDIA_TYPES.values(), _OTHER_TYPE)}

RANGED = documented(416) | {
    200: {"description": "The file", "content": _CONTENT},
    206: {"description": "The part that `Range` names", "content": _CONTENT},
}


def titled(file: StoredFile, video: Row, time_s: float | None = None) -> StoredFile:
    """Named for saving: by its video's title, and a still also by its time."""
    title = re.sub(r'[\\/:*?"<>|]', " ", video["title"] or video["video_id"])
    if video["platform"] == LOCAL:
        title = re.sub(r"\.\w{2,4}$", "", title)
    stem = one_line(title).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").strip(". ")
    if time_s is not None:
        minutes, seconds = divmod(round(time_s, 3), 60)
        stem += f" {minutes:.0f}m{seconds:06.3f}s"
    return replace(file, name=(stem.strip() or "video") + PurePosixPath(file.name).suffix)


def disposition(kind: str, name: str) -> str:
    """With the name in ASCII too, since `curl -OJ` reads no `filename*`."""
    plain = re.sub(r"[^A-Za-z0-9 ._-]", "_", name)
    return f"{kind}; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"


async def reply_with(file: StoredFile, request: Request) -> Response:
    # No validator is ever sent, so none that `If-Range` names can match.
    asked = "" if "if-range" in request.headers else request.headers.get("range", "")
    part = byte_range(asked, file.size)
    span = part or range(file.size)
    headers = {
        "Accept-Ranges": "bytes",
        "Cache-Control": "private, max-age=3600",
        "Content-Disposition": disposition("inline", file.name),
        "Content-Length": str(len(span)),
        "Content-Type": _MEDIA_TYPES.get(PurePosixPath(file.name).suffix.lower(), _OTHER_TYPE),
    }
    if part:
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{file.size}"
    status = 206 if part else 200
    if request.method == "HEAD":
        return Response(status_code=status, headers=headers)
    try:
        stream = await asyncio.to_thread(file.open_at, span.start)
    except OSError:
        raise NotFoundError("The file cannot be read; check its permissions.") from None
    return StreamingResponse(_chunks(stream, len(span)), status, headers)


def byte_range(header: str, size: int) -> range | None:
    """None means the whole file, which is a valid answer to several ranges or a malformed one."""
    match = re.fullmatch(r"(?i:bytes)=([0-9]{0,30})-([0-9]{0,30})", header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = (int(bound) if bound else None for bound in match.groups())
    if first is None:
        part = range(max(0, size - (last or 0)), size)
    elif last is None:
        part = range(first, size)
    elif first <= last:
        part = range(first, min(last + 1, size))
    else:
        return None
    if not part:
        message = f"The file has {size:,} bytes; ask for a range within them."
        raise HTTPException(416, message, {"Content-Range": f"bytes */{size}"})
    return part


async def _chunks(stream: BinaryIO, left: int) -> AsyncIterator[bytes]:
    with closing(stream):
        while left and (chunk := await asyncio.to_thread(stream.read, min(left, _CHUNK_BYTES))):
            left -= len(chunk)
            yield chunk
