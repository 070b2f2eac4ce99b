"""The demo's two sites, on loopback: one that speaks PeerTube's API, and an RSS feed."""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl
from uuid import UUID
from xml.sax.saxutils import escape

from crawler.local.demo.catalogue import (
    CLIPS,
    CREATOR,
    FEED_CLIPS,
    FPS,
    QUERY,
    SEARCHABLE_CLIPS,
    Clip,
    ensure_clip,
)
from crawler.local.demo.paint import FRAME_WIDTH, HEIGHT

_HOST = "127.0.0.1"
_SECONDS_PER_FILE = 1.0  # Slow enough to watch downloads run side by side.
_CHUNKS_PER_FILE = 25

_FEED_PATH = "/feed.xml"
_LICENSE_URL = "https://creativecommons.org/licenses/by/4.0/"
_BASE58 = "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


@dataclass(frozen=True)
class TextReply:
    body: str
    content_type: str = "text/plain"
    status: HTTPStatus = HTTPStatus.OK


NOT_FOUND = TextReply("Not found", status=HTTPStatus.NOT_FOUND)

# Given the site's base URL, a path and its parameters, returns a page or a video file.
Site = Callable[[str, str, Mapping[str, str]], TextReply | Path]


@contextmanager
def _serve(site: Site, note: Path) -> Iterator[str]:
    """Serve a site in the background, at the port in `note` if that is free; yield its URL."""
    try:
        usual = int(note.read_text())
    except (FileNotFoundError, ValueError):
        usual = 0
    if not 1024 <= usual <= 65535:
        usual = 0
    try:
        server = _SiteServer(site, usual)
    except OSError:
        server = _SiteServer(site, 0)
    with server:
        # A port that is busy today stays the usual one: the videos already held are filed by it.
        if not usual:
            note.write_text(f"{server.port}\n")
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True)
        thread.start()
        try:
            yield server.url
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


@dataclass(frozen=True)
class DemoSites:
    """Where the sites listen, and a query that finds three of the PeerTube site's four clips."""

    peertube_url: str
    feed_url: str
    query: str


@contextmanager
def serve_demo_sites(folder: Path) -> Iterator[DemoSites]:
    """Generate any clips missing from `folder`, and serve them until the block ends."""
    folder.mkdir(parents=True, exist_ok=True)
    for clip in CLIPS:
        ensure_clip(clip, folder)
    # A feed video's id comes from its URL, so on a new port it would be downloaded again.
    with (
        _serve(partial(_peertube, folder), folder / "peertube.port") as peertube_url,
        _serve(partial(_feed, folder), folder / "feed.port") as feed_url,
    ):
        yield DemoSites(peertube_url, feed_url + _FEED_PATH, QUERY)


def _media_path(clip: Clip) -> str:
    return f"/media/{clip.filename}"


def _peertube(
    folder: Path, base: str, path: str, parameters: Mapping[str, str]
) -> TextReply | Path:
    if path == "/api/v1/search/videos":
        return _search(base, parameters)
    for clip in SEARCHABLE_CLIPS:
        file, ids = folder / clip.filename, (clip.uuid, _short_uuid(clip.uuid))
        if path == _media_path(clip):
            return file
        if path in (f"/api/v1/videos/{video_id}" for video_id in ids):
            rendition = {
                "fileUrl": base + _media_path(clip),
                "resolution": {"id": HEIGHT, "label": f"{HEIGHT}p"},
                "size": file.stat().st_size,
                "fps": FPS,
            }
            details = {"tags": clip.tags, "files": [rendition], "streamingPlaylists": []}
            return TextReply(json.dumps(_summary(clip, base) | details), "application/json")
        if path == f"/videos/watch/{clip.uuid}":
            player = f'<video src="{_media_path(clip)}" controls></video>'
            return TextReply(
                f"<!doctype html><title>{escape(clip.title)}</title>{player}", "text/html"
            )
    return NOT_FOUND


def _search(base: str, parameters: Mapping[str, str]) -> TextReply:
    try:
        start, count = int(parameters.get("start", 0)), int(parameters.get("count", 15))
        since = datetime.fromisoformat(parameters.get("startDate", "1970-01-01"))
    except ValueError as error:
        return TextReply(str(error), status=HTTPStatus.BAD_REQUEST)
    if min(start, count) < 0:
        return TextReply("start and count cannot be negative", status=HTTPStatus.BAD_REQUEST)
    since = since.replace(tzinfo=since.tzinfo or UTC)
    query = parameters.get("search", "")
    found = [
        clip for clip in SEARCHABLE_CLIPS if clip.matches(query) and clip.published_at >= since
    ]
    # Every match is as relevant as the next and none has views, so only the date can order them.
    found.sort(key=lambda clip: clip.published_at, reverse=parameters.get("sort") != "publishedAt")
    data = [_summary(clip, base) for clip in found[start : start + count]]
    return TextReply(json.dumps({"total": len(found), "data": data}), "application/json")


def _summary(clip: Clip, base: str) -> dict[str, object]:
    owner = {"id": 1, "displayName": CREATOR, "host": base.removeprefix("http://")}
    return {
        "uuid": str(clip.uuid),
        "shortUUID": _short_uuid(clip.uuid),
        "url": f"{base}/videos/watch/{clip.uuid}",
        "name": clip.title,
        "description": clip.description,
        "duration": clip.duration_s,
        "publishedAt": f"{clip.published_at:%Y-%m-%dT%H:%M:%S}.000Z",
        "views": 0,
        "isLive": False,
        "nsfw": False,
        "licence": {"id": 1, "label": "Attribution"},
        "account": owner | {"name": "demo"},
        "channel": owner | {"name": "demo_channel"},
    }


def _short_uuid(uuid: UUID) -> str:
    return "".join(_BASE58[uuid.int // 58**place % 58] for place in reversed(range(22)))


def _feed(folder: Path, base: str, path: str, parameters: Mapping[str, str]) -> TextReply | Path:
    for clip in FEED_CLIPS:
        if path == _media_path(clip):
            return folder / clip.filename
    if path != _FEED_PATH:
        return NOT_FOUND
    items = "".join(_feed_item(clip, base, folder / clip.filename) for clip in FEED_CLIPS)
    document = f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"
     xmlns:dc="http://purl.org/dc/elements/1.1/"
     xmlns:creativeCommons="http://backend.userland.com/creativeCommonsRssModule">
  <channel>
    <title>{CREATOR}</title>
    <link>{base}{_FEED_PATH}</link>
    <description>Clips drawn by framecrawl for its demo.</description>{items}
  </channel>
</rss>
"""
    return TextReply(document, "application/rss+xml")


def _feed_item(clip: Clip, base: str, file: Path) -> str:
    url, size = base + _media_path(clip), file.stat().st_size
    return f"""
    <item>
      <title>{escape(clip.title)}</title>
      <description>{escape(clip.description)}</description>
      <guid isPermaLink="false">{clip.uuid.urn}</guid>
      <pubDate>{format_datetime(clip.published_at)}</pubDate>
      <dc:creator>{CREATOR}</dc:creator>
      <creativeCommons:license>{_LICENSE_URL}</creativeCommons:license>
      <enclosure url="{url}" length="{size}" type="video/mp4"/>
      <media:content url="{url}" fileSize="{size}" type="video/mp4" medium="video"
                     duration="{clip.duration_s}" width="{FRAME_WIDTH}" height="{HEIGHT}"/>
      <media:license type="text/html" href="{_LICENSE_URL}">CC BY 4.0</media:license>
    </item>"""
