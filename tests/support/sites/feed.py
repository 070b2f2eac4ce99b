from email.utils import format_datetime

from crawler.util.urls import url_id
from tests.support.site import Reply
from tests.support.sites.base import SiteMock


class PagedFeed(SiteMock):
    platform = "feed"
    route = None
    listing = "feeds.example/videos.rss"
    url = f"https://{listing}"

    def serve(self, entries):
        items = [self._item(entry) for entry in entries]

        def page(request):
            start = int(request.query.get("from", 0))
            stop = start + self.page_size
            link = f'<atom:link rel="next" href="?from={stop}"/>' if stop < len(items) else ""
            channel = f"<channel>{link}{''.join(items[start:stop])}</channel>"
            document = (
                f'<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom">{channel}</rss>'
            )
            return Reply(document, content_type="application/rss+xml")

        self.internet.route(self.listing, page)

    def _item(self, entry):
        file = self.internet.video(f"files.example/{entry.number}.mp4", self.clip)
        date = f"<pubDate>{format_datetime(entry.published)}</pubDate>" if entry.published else ""
        return f'<item><title>{entry.title}</title>{date}<enclosure url="{file}"/></item>'

    def video_id(self, entry):
        return url_id(f"https://files.example/{entry.number}.mp4")

    def error_inside_200(self):
        return Reply("<html><body>Down for maintenance</body></html>")


MOCKS = (PagedFeed,)
