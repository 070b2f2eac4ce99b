"""The search engines. A platform's mock mixes one in, and gives `link` and `serve_video`."""

from html import escape
from typing import ClassVar
from urllib.parse import parse_qsl, quote

from tests.support.site import Reply, as_json
from tests.support.sites.base import SiteMock

DUCKDUCKGO = "html.duckduckgo.com/html/"
SEARXNG = "searxng.test/search"
VQD = "4-1234"
BOT_CHECK = Reply("<body><p>Unfortunately, bots use DuckDuckGo too.</p></body>")


def form_of(request):
    return dict(parse_qsl(request.body.decode()))


def duckduckgo_page(*links, next_at=10):
    """`next_at` is the offset in its Next form, which the last page lacks."""
    wrapped = (f"//duckduckgo.com/l/?uddg={quote(link, safe='')}&rut=0" for link in links)
    hits = "".join(
        f'<div class="result__body"><h2>A hit</h2><a href="{escape(link)}">Text</a></div>'
        for link in wrapped
    )
    form = (
        '<form action="/html/" method="post"><input type="submit" value="Next">'
        f'<input type="hidden" name="s" value="{next_at}">'
        f'<input type="hidden" name="vqd" value="{VQD}"></form>'
    )
    body = hits + (form if next_at else "") if hits else "<div>No results.</div>"
    return Reply(f"<html><body>{body}</body></html>")


class VideoSite(SiteMock):
    """What the routes of one platform share: the videos, whoever lists them."""

    def serve(self, entries):
        self.entries = entries
        for entry in entries:
            self.serve_video(entry)
        self.internet.route(self.listing, self.results)

    def page(self, index):
        """The entries on a page, from 0, and whether more follow."""
        end = (index + 1) * self.page_size
        return self.entries[end - self.page_size : end], end < len(self.entries)

    def file_of(self, entry):
        return self.internet.video(f"cdn.test/{self.platform}/{entry.number}.mp4", self.clip)


class ByWebSearch:
    route = "web_search"
    listing = DUCKDUCKGO

    def results(self, request):
        form = form_of(request)
        if (offset := int(form.get("s", 0))) and form.get("vqd") != VQD:
            return Reply(BOT_CHECK.body, 202)
        entries, more = self.page(offset // 10)
        return duckduckgo_page(*map(self.link, entries), next_at=more and offset + 10)

    def error_inside_200(self):
        return BOT_CHECK


class BySearxng:
    route = "searxng"
    listing = SEARXNG
    env: ClassVar = {"SEARXNG_URL": "https://searxng.test"}

    def results(self, request):
        if request.query.get("format") != "json":
            return Reply("<html>Results</html>")
        entries, _ = self.page(int(request.query["pageno"]) - 1)
        return as_json({"results": [{"url": self.link(entry)} for entry in entries]})

    def error_inside_200(self):
        return as_json({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]})
