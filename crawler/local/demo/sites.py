"""The demo's two sites, on loopback: one that speaks PeerTube's API, and an RSS feed."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import partial
from pathlib import Path
from uuid import UUID
from xml.sax.saxutils import escape

import uvicorn
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.types import Receive, Scope, Send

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

_FEED_PATH = "/feed.xml"
_LICENSE_URL = "https://creativecommons.org/licenses/by/4.0/"
_BASE58 = "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


Site = Callable[[str, str, Mapping[str, str]], Response]
"""Is given the site's base URL, a path and its parameters."""


@contextmanager
def _serve(site: Site, note: Path) -> Iterator[str]:
    """Serve a site in the background, at the port in `note` if that is free; yield its URL."""
    usual = 0
    with suppress(FileNotFoundError, ValueError):
        usual = port if 1024 <= (port := int(note.read_text())) <= 65535 else 0
    try:
        listener = socket.create_server((_HOST, usual))
    except OSError:
        listener = socket.create_server((_HOST, 0))
    port = listener.getsockname()[1]
    # A port that is busy today stays the usual one: the videos already held are filed by it.
    if not usual:
        note.write_text(f"{port}\n")
    base = f"http://{_HOST}:{port}"

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        reply = site(base, scope["path"].rstrip("/"), Request(scope).query_params)
        await asyncio.sleep(_SECONDS_PER_FILE if isinstance(reply, FileResponse) else 0)
        await reply(scope, receive, send)

    config = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, access_log=False)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield base
    finally:
        server.should_exit = True
        thread.join()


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


def _peertube(folder: Path, base: str, path: str, parameters: Mapping[str, str]) -> Response:
    if path == "/api/v1/search/videos":
        return _search(base, parameters)
    for clip in SEARCHABLE_CLIPS:
        file, ids = folder / clip.filename, (clip.uuid, _short_uuid(clip.uuid))
        if path == _media_path(clip):
            return FileResponse(file)
        if path in (f"/api/v1/videos/{video_id}" for video_id in ids):
            rendition = {
                "fileUrl": base + _media_path(clip),
                "resolution": {"id": HEIGHT, "label": f"{HEIGHT}p"},
                "size": file.stat().st_size,
                "fps": FPS,
            }
            details = {"tags": clip.tags, "files": [rendition], "streamingPlaylists": []}
            return JSONResponse(_summary(clip, base) | details)
        if path == f"/videos/watch/{clip.uuid}":
            player = f'<video src="{_media_path(clip)}" controls></video>'
            return HTMLResponse(f"<!doctype html><title>{escape(clip.title)}</title>{player}")
    return Response("Not found", 404)


def _search(base: str, parameters: Mapping[str, str]) -> Response:
    try:
        start, count = int(parameters.get("start", 0)), int(parameters.get("count", 15))
        since = datetime.fromisoformat(parameters.get("startDate", "1970-01-01"))
    except ValueError as error:
        return Response(str(error), 400)
    if min(start, count) < 0:
        return Response("start and count cannot be negative", 400)
    since = since.replace(tzinfo=since.tzinfo or UTC)
    query = parameters.get("search", "")
    found = [
        clip for clip in SEARCHABLE_CLIPS if clip.matches(query) and clip.published_at >= since
    ]
    # Every match is as relevant as the next and none has views, so only the date can order them.
    found.sort(key=lambda clip: clip.published_at, reverse=parameters.get("sort") != "publishedAt")
    data = [_summary(clip, base) for clip in found[start : start + count]]
    return JSONResponse({"total": len(found), "data": data})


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


def _feed(folder: Path, base: str, path: str, parameters: Mapping[str, str]) -> Response:
    for clip in FEED_CLIPS:
        if path == _media_path(clip):
            return FileResponse(folder / clip.filename)
    if path != _FEED_PATH:
        return Response("Not found", 404)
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
    return Response(document, media_type="application/rss+xml; charset=utf-8")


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
