"""A small, silent HTTP server on loopback, for pages and for media files."""

import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl

_HOST = "127.0.0.1"
_SECONDS_PER_FILE = 1.0  # Slow enough to watch downloads run side by side.
_CHUNKS_PER_FILE = 25


@dataclass(frozen=True)
class TextReply:
    body: str
    content_type: str = "text/plain"
    status: HTTPStatus = HTTPStatus.OK


NOT_FOUND = TextReply("Not found", status=HTTPStatus.NOT_FOUND)

# Given the site's base URL, a path and its parameters, returns a page or a video file.
Site = Callable[[str, str, Mapping[str, str]], TextReply | Path]


@contextmanager
def serve(site: Site, preferred_port: int) -> Iterator[tuple[str, int]]:
    """Serve a site in the background, on another port if need be; yield its URL and port."""
    try:
        server = _SiteServer(site, preferred_port)
    except OSError:
        server = _SiteServer(site, 0)
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield server.url, server.port
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()


# Not `ThreadingHTTPServer`: it looks up the host's name, which can stall without a network.
class _SiteServer(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, site: Site, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.site = site
        self.port = self.server_address[1]
        self.url = f"http://{_HOST}:{self.port}"
        self.closing = threading.Event()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # yt-dlp hangs up as soon as it has seen that a URL is a video.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _SiteServer
    timeout = 10

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        reply = self.server.site(self.server.url, path.rstrip("/"), dict(parse_qsl(query)))
        if isinstance(reply, Path):
            self._send_video(reply.read_bytes())
            return
        body = reply.body.encode()
        self._begin(
            reply.status, len(body), {"Content-Type": f"{reply.content_type}; charset=utf-8"}
        )
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, *args: Any, **kwargs: Any) -> None:
        """Keep out of the progress display."""

    def _begin(self, status: HTTPStatus, length: int, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(length)}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send_video(self, video: bytes) -> None:
        size = len(video)
        headers = {"Content-Type": "video/mp4", "Accept-Ranges": "bytes"}
        span = _requested_span(self.headers.get("Range", ""), size)
        if span is None:
            self._begin(HTTPStatus.OK, size, headers)
        elif span:
            video = video[span.start : span.stop]
            headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
            self._begin(HTTPStatus.PARTIAL_CONTENT, len(video), headers)
        else:
            status = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
            self._begin(status, 0, {"Content-Range": f"bytes */{size}"})
            return
        if self.command == "HEAD":
            return
        step = size // _CHUNKS_PER_FILE + 1
        for start in range(0, len(video), step):
            self.wfile.write(video[start : start + step])
            if self.server.closing.wait(_SECONDS_PER_FILE / _CHUNKS_PER_FILE):
                return


def _requested_span(header: str, size: int) -> range | None:
    """Return the bytes that a Range header asks for, or None if it is to be ignored."""
    match = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", header)
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(0, size - int(last)), size)
    return range(int(first), min(size, int(last) + 1) if last else size)
