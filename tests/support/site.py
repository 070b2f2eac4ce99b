"""A remote site, faked on loopback. As a proxy, it also stands in for any https host."""

import contextlib
import json
import socket
import ssl
import threading
import time
from dataclasses import dataclass, field
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape, quoteattr

import trustme

AUTHORITY = trustme.CA()


@dataclass
class Request:
    method: str
    host: str
    path: str
    query: dict
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` may be an iterable of chunks, which is then sent with no length of its own."""

    body: object = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def as_json(document, status=200):
    return Reply(json.dumps(document), status, "application/json")


def as_video(content):
    return Reply(content, content_type="video/mp4")


class Site:
    """Routes are `/path`, or `host/path` for a proxied host; anything else is a 404."""

    def __init__(self, address="127.0.0.1"):
        self.routes = {}
        self.requests = []
        self.active_videos = 0
        self.peak_videos = 0
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server((address, 0), _Handler)
        self._server.site = self
        self.url = f"http://{address}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def route(self, where, *replies):
        """Give the replies in turn, and the last one ever after. Each may be a function."""
        self.routes[where] = list(replies)
        return self.url + where if where.startswith("/") else f"https://{where}"

    def video(self, where, content, *, gate=None):
        """Serve a video; with a `gate`, only once that event is set."""

        def reply(_request):
            with self._lock:
                self.active_videos += 1
                self.peak_videos = max(self.peak_videos, self.active_videos)
            while gate and not gate.wait(0.02) and not self.closing.is_set():
                pass
            with self._lock:
                self.active_videos -= 1
            return as_video(content)

        return self.route(where, reply)

    def feed(self, where, *entries):
        """An RSS feed. An entry is a URL, or a dict with `url`, `title`, `date` and `extra`."""
        items = "".join(_item(e if isinstance(e, dict) else {"url": e}) for e in entries)
        channel = f"<channel><title>Test feed</title>{items}</channel>"
        document = f'<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">{channel}</rss>'
        return self.route(where, Reply(document, content_type="application/rss+xml"))

    def hits(self, ending=""):
        """Those for robots.txt count only when they are asked for."""
        found = [request for request in self.requests if request.path.endswith(ending)]
        return [request for request in found if ending or request.path != "/robots.txt"]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            replies = self.routes.get(request.host + request.path) or self.routes.get(request.path)
            if not replies:
                return Reply("Not found", 404)
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        return reply(request) if callable(reply) else reply


def _item(entry):
    date = f"<pubDate>{format_datetime(entry['date'])}</pubDate>" if entry.get("date") else ""
    title = escape(entry.get("title") or entry["url"].rpartition("/")[2])
    enclosure = f'<enclosure url={quoteattr(entry["url"])} type="video/mp4"/>'
    return f"<item><title>{title}</title>{date}{enclosure}{entry.get('extra', '')}</item>"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        AUTHORITY.issue_cert(self.path.rpartition(":")[0]).configure_cert(context)
        with context.wrap_socket(self.connection.dup(), server_side=True) as secure:
            _Handler(secure, self.client_address, self.server)
            with contextlib.suppress(OSError):
                secure.unwrap().shutdown(socket.SHUT_RDWR)

    def do_GET(self):
        parts = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        query = dict(parse_qsl(parts.query))
        request = Request(self.command, headers["host"], parts.path, query, headers, body)
        reply = self.server.site.answer(request)
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        length = {"Content-Length": len(content)} if isinstance(content, bytes) else {}
        for name, value in ({"Content-Type": reply.content_type} | length | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            for chunk in [content] if isinstance(content, bytes) else content:
                self.wfile.write(chunk)

    do_POST = do_HEAD = do_DELETE = do_GET  # noqa: N815
