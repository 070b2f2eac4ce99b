import json
from pathlib import Path
from typing import ClassVar

from yt_dlp.extractor.instagram import _pk_to_id

from tests.support.site import Reply, as_json
from tests.support.sites.base import QUERY, SECRET
from tests.support.sites.web_search import ByWebSearch, VideoSite, form_of

HOST = "www.instagram.com"
COOKIES = Path(__file__).with_name("instagram_cookies.txt")


def graph_error(code, status=400):
    return as_json({"error": {"message": "The site's own words", "code": code}}, status)


class InstagramSite(VideoSite):
    platform = "instagram"

    def pk(self, entry):
        since_epoch_ms = entry.published and int(entry.published.timestamp() * 1000) - 1314220021721
        return ((since_epoch_ms or 0) << 23) + entry.number

    def video_id(self, entry):
        return _pk_to_id(self.pk(entry))

    def link(self, entry):
        return f"https://{HOST}/reel/{self.video_id(entry)}/"

    def media(self, entry):
        return {
            "pk": str(self.pk(entry)),
            "code": self.video_id(entry),
            "caption": {"text": entry.title},
            "user": {"username": "barista"},
            "taken_at": entry.published and int(entry.published.timestamp()),
            "play_count": entry.number * 100,
            "video_versions": [{"url": self.file_of(entry)}],
        }

    def serve_video(self, entry):
        self.internet.route(f"{HOST}/", Reply('<script id="__eqmc">{"l": "token"}</script>'))
        self.internet.route(f"{HOST}/api/graphql", self.post_for_guest)

    def post_for_guest(self, request):
        pk = int(json.loads(form_of(request)["variables"])["media_id"])
        media = next(self.media(entry) for entry in self.entries if self.pk(entry) == pk)
        return as_json({"data": {"xig_polaris_media": {"if_not_gated_logged_out": media}}})


class InstagramByWebSearch(ByWebSearch, InstagramSite):
    pass


class InstagramGraph(InstagramSite):
    route = "graph_api"
    lookup = "graph.facebook.com/ig_hashtag_search"
    listing = "graph.facebook.com/178/top_media"
    env: ClassVar = {"INSTAGRAM_ACCESS_TOKEN": SECRET, "INSTAGRAM_USER_ID": "42"}

    def serve(self, entries):
        super().serve(entries)
        found = as_json({"data": [{"id": "178"}]})
        self.internet.route(self.lookup, lambda request: self.refusal(request) or found)
        self.internet.route("graph.facebook.com/178/recent_media", as_json({"data": []}))

    def refusal(self, request):
        if request.headers.get("authorization") != f"Bearer {SECRET}":
            return graph_error(190)
        asks_too_much = "username" in request.query.get("fields", "")
        if (
            asks_too_much
            or int(request.query.get("limit", 0)) > 50
            or "user_id" not in request.query
        ):
            return graph_error(100)
        return None

    def results(self, request):
        # As on the real site, the cursor stays the same and the server keeps the place.
        self.place = self.place + 1 if request.query.get("after") == "same" else 0
        entries, more = self.page(self.place)
        data = [
            {
                "media_type": "VIDEO",
                "permalink": self.link(entry),
                "caption": entry.title,
                "timestamp": entry.published and f"{entry.published:%Y-%m-%dT%H:%M:%S%z}",
            }
            for entry in entries
        ]
        photo = {"media_type": "IMAGE", "permalink": f"https://{HOST}/p/photo/"}
        paging = {"cursors": {"after": "same"}, "next": more and "https://graph.facebook.com/"}
        return self.refusal(request) or as_json({"data": [photo, *data], "paging": paging})

    def error_inside_200(self):
        return graph_error(2, 200)


class InstagramSignedIn(InstagramSite):
    route = "cookies"
    listing = f"{HOST}/api/v1/tags/{QUERY}/sections/"
    env: ClassVar = {"COOKIES_FILE": str(COOKIES)}

    def serve_video(self, entry):
        info = as_json({"items": [self.media(entry)]})
        self.internet.route(f"{HOST}/api/v1/media/{self.pk(entry)}/info/", info)

    def results(self, request):
        signed_in = f"sessionid={SECRET}" in request.headers.get("cookie", "")
        if not signed_in or request.headers.get("x-csrftoken") != "csrf":
            return as_json({"message": "login_required", "status": "fail"}, 403)
        index = int(form_of(request).get("max_id", 0))
        entries, more = self.page(index)
        tiles = [{"media": {"code": "photo"}}, *({"media": self.media(e)} for e in entries)]
        tall = {"one_by_two_item": {"clips": {"items": tiles[:2]}}, "fill_items": tiles[2:]}
        sections = [{"layout_content": tall if index % 2 else {"medias": tiles}}]
        return as_json({"sections": sections, "more_available": more, "next_max_id": index + 1})

    def error_inside_200(self):
        return as_json({"message": "checkpoint_required", "status": "fail"})


MOCKS = [InstagramGraph, InstagramSignedIn, InstagramByWebSearch]
