from tests.support.site import as_json
from tests.support.sites.base import SiteMock

_FILES = "upload.wikimedia.org/wikipedia/commons"


def failure(code):
    return as_json({"error": {"code": code, "info": f"The words for {code}"}})


class CommonsMock(SiteMock):
    platform = "commons"
    listing = "commons.wikimedia.org/w/api.php"

    def video_id(self, entry):
        return str(9000 - entry.number)

    def error_inside_200(self):
        return failure("cirrussearch-backend-error")

    def serve(self, entries):
        self.serve_pages([self.page(entry) for entry in entries])

    def serve_pages(self, pages):
        self.internet.route(self.listing, lambda request: self._answer(pages, request.query))

    def page(self, entry, *, name=None, height=240, transcodes=(), **fields):
        name = name or f"{entry.title}.webm"
        stated = {
            "ObjectName": entry.title,
            "Artist": '<a href="//commons.wikimedia.org/wiki/User:Ann">Ann &amp; Bo</a>',
            "LicenseShortName": "CC BY-SA 3.0 de",
            "LicenseUrl": "https://creativecommons.org/licenses/by-sa/3.0/de/deed.en",
        }
        source = self._format(f"a/ab/{entry.number}.webm", height)
        copies = [self._format(f"transcoded/a/ab/{entry.number}/{h}p.webm", h) for h in transcodes]
        file = {
            "timestamp": entry.published and f"{entry.published:%Y-%m-%dT%H:%M:%SZ}",
            "user": "Uploader",
            "mediatype": "VIDEO",
            "duration": 2.0,
            "size": 4 * 10**9,
            "url": f"{source['src']}?utm_source=commons.wikimedia.org",
            "width": source["width"],
            "height": height,
            "derivatives": [source | {"bandwidth": 10**8}, *copies],
            "extmetadata": {key: {"value": value} for key, value in stated.items()},
        }
        page_id = int(self.video_id(entry))
        return {"pageid": page_id, "title": f"File:{name}", "imageinfo": [file | fields]}

    def _format(self, path, height):
        return {
            "src": self.internet.video(f"{_FILES}/{path}", self.clip),
            "type": 'video/webm; codecs="vp9, opus"',
            "width": height * 16 // 9,
            "height": height,
            "bandwidth": 10**6,
        }

    def _answer(self, pages, query):
        if "generator" in query:
            return as_json(self._batch(pages, int(query.get("gsroffset", 0))))
        wanted = query.get("titles", "").replace("_", " ") or int(query["pageids"])
        page = next((p for p in pages if wanted in (p["title"], p["pageid"])), {"missing": True})
        if query["prop"] == "videoinfo":
            return as_json({"query": {"pages": {"1": page | {"videoinfo": page.get("imageinfo")}}}})
        return as_json({"batchcomplete": True, "query": {"pages": [page]}})

    def _batch(self, pages, start):
        end = start + self.page_size
        batch = [page | {"index": index} for index, page in enumerate(pages[start:end], start + 1)]
        reply = {"batchcomplete": True}
        if batch:
            reply["query"] = {"pages": sorted(batch, key=lambda page: page["pageid"])}
        if end < len(pages):
            reply["continue"] = {"gsroffset": end, "continue": "gsroffset||"}
        return reply


MOCKS = [CommonsMock]
