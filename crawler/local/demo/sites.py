"""The demo's two sites: one that speaks PeerTube's API, and an RSS feed."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from functools import partial
from http import HTTPStatus
from pathlib import Path
from uuid import UUID
from xml.sax.saxutils import escape

from crawler.local.demo.catalogue import CLIPS, CREATOR, FEED_CLIPS, QUERY, SEARCHABLE_CLIPS, Clip
from crawler.local.demo.film import FPS, ensure_clip
from crawler.local.demo.paint import FRAME_WIDTH, HEIGHT
from crawler.local.demo.server import NOT_FOUND, Site, TextReply, serve

_FEED_PATH = "/feed.xml"
_LICENSE_URL = "https://creativecommons.org/licenses/by/4.0/"
_BASE58 = "123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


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
        _serve_at_usual_port(partial(_peertube, folder), folder / "peertube.port") as peertube_url,
        _serve_at_usual_port(partial(_feed, folder), folder / "feed.port") as feed_url,
    ):
        yield DemoSites(peertube_url, feed_url + _FEED_PATH, QUERY)


@contextmanager
def _serve_at_usual_port(site: Site, note: Path) -> Iterator[str]:
    try:
        usual = int(note.read_text())
    except (FileNotFoundError, ValueError):
        usual = 0
    if not 1024 <= usual <= 65535:
        usual = 0
    with serve(site, usual) as (url, port):
        # A port that is busy today stays the usual one: the videos already held are filed by it.
        if not usual:
            note.write_text(f"{port}\n")
        yield url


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
