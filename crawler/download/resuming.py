"""Reads one reply's body over several connections, where the server shows that it is the same.

yt-dlp's own retries would join the halves of two files, or start again without a turn.
"""

from collections.abc import Callable
from typing import Any

from yt_dlp.networking import Request
from yt_dlp.networking.exceptions import HTTPError, IncompleteRead, TransportError
from yt_dlp.utils import int_or_none, parse_http_range

Read = Callable[[int], bytes]

# A large file may be cut any number of times, but is not fetched crumb by crumb.
_CRUMB_BYTES = 2**16
_MOST_CRUMBS = 30


def resuming(
    request: Request, reply: Any, send: Callable[[Request], Any], reader: Callable[[Any], Read]
) -> Read:
    """A `read` for the reply. `send` makes a further request, and `reader` reads any reply."""
    span = _span(reply)
    if request.method != "GET" or not span or not _validator(reply):
        return reader(reply)
    return _Body(request, reply, span, send, reader).read


class _Body:
    def __init__(
        self,
        request: Request,
        reply: Any,
        span: range,
        send: Callable[[Request], Any],
        reader: Callable[[Any], Read],
    ) -> None:
        self._request, self._first, self._send, self._reader = request, reply, send, reader
        self._at, self._end, self._crumbs = span.start, span.stop, 0
        self._take(reply)

    def read(self, size: int) -> bytes:
        while self._at < self._end:
            try:
                if piece := self._read(min(size, self._end - self._at)):
                    self._at += len(piece)
                    return piece
                raise IncompleteRead(self._at - self._began_at, self._end - self._at)
            except TransportError:
                if not self._resume():
                    raise
        return b""

    def _take(self, reply: Any) -> None:
        # Or urllib3 would discard the last bytes before a cut, which may be all that came.
        reply.fp.enforce_content_length = False
        self._reply, self._read, self._began_at = reply, self._reader(reply), self._at

    def _resume(self) -> bool:
        gained = self._at - self._began_at
        self._crumbs += gained < _CRUMB_BYTES
        if not gained or self._crumbs > _MOST_CRUMBS:
            return False
        self._reply.close()
        request = self._request.copy()
        request.headers["Range"] = f"bytes={self._at}-{self._end - 1}"
        request.headers["If-Range"] = _validator(self._first)
        try:
            reply = self._send(request)
        except HTTPError as error:
            if error.status in (429, 503):
                raise
            return False  # says nothing of the video, which the next try asks for afresh
        span = _span(reply)
        if not span or span.start != self._at or _version(reply) != _version(self._first):
            reply.close()
            return False
        self._take(reply)
        return True


def _span(reply: Any) -> range | None:
    """Which bytes of the file the reply holds."""
    if reply.headers.get("Content-Encoding", "identity") != "identity":
        return None
    if reply.status != 206:
        if "Transfer-Encoding" in reply.headers:  # which overrides any stated length
            return None
        return range(int_or_none(reply.headers.get("Content-Length")) or 0)
    first, last, _ = parse_http_range(reply.headers.get("Content-Range"))
    return None if last is None else range(first, last + 1)


def _validator(reply: Any) -> str:
    tag = reply.headers.get("ETag", "")
    is_strong = tag and not tag.startswith("W/")  # a weak one allows for other bytes
    return str(tag if is_strong else reply.headers.get("Last-Modified", ""))


def _version(reply: Any) -> tuple[str, int | None]:
    """Compared here too, since many servers ignore `If-Range`."""
    size = parse_http_range(reply.headers.get("Content-Range"))[2]
    if reply.status != 206:
        size = int_or_none(reply.headers.get("Content-Length"))
    return f"{reply.headers.get('ETag')} {_validator(reply)}", size
