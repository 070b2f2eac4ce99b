from crawler.util.urls import url_id
from tests.support.site import Reply, as_json
from tests.support.sites.base import SiteMock

SITE = "media.ccc.de"


class KnownSite(SiteMock):
    """A conference's talks, on a site that yt-dlp knows and no platform claims."""

    platform = "web"
    route = None
    listing = f"{SITE}/public/conferences/coffee"
    url = f"https://{SITE}/c/coffee"
    page_size = None

    def serve(self, entries):
        events = [{"frontend_link": self._talk(entry)} for entry in entries]
        self.internet.route(self.listing, as_json({"title": "Coffee", "events": events}))

    def _talk(self, entry):
        file = self.internet.video(f"cdn.{SITE}/{entry.number}.mp4", self.clip)
        event = {
            "title": entry.title,
            "date": entry.published and entry.published.isoformat(),
            "recordings": [{"recording_url": file, "folder": "h264-hd"}],
        }
        self.internet.route(f"{SITE}/public/events/{entry.number}", as_json(event))
        page = Reply(f'<div data-id="{entry.number}"></div>')
        return self.internet.route(f"{SITE}/v/talk-{entry.number}", page)

    def video_id(self, entry):
        return url_id(f"https://{SITE}/v/talk-{entry.number}")

    def error_inside_200(self):
        return as_json({"message": "Something went wrong"})


MOCKS = (KnownSite,)
