"""Wikimedia Commons: search, categories, users' uploads and single files, by page id."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from crawler.errors import FramecrawlError, PermanentError
from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, spdx_id
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared.parsing import (
    candidates,
    dig,
    moment,
    plain_text,
    without_needless_originals,
)
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import host_of

_PAGE_SIZE = 50
_ABOUT_EACH_FILE = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "prop": "imageinfo",
    "iiprop": "timestamp|user|size|mediatype|extmetadata",
    "iiextmetadatafilter": (
        "ObjectName|ImageDescription|Categories|Artist|LicenseShortName|LicenseUrl"
    ),
}
_OPERATORS = re.compile(r'[:"~*?\\!|&()\[\]{}^/<>=+-]')

_HOST = re.compile(r"commons\.(m\.)?wikimedia\.org")
_UPLOAD_PATH = re.compile(r"/wikipedia/commons(?:/transcoded)?/\w/\w\w/([^/]+)(?:/[^/]+)?")
# No title holds a bar, which the API would read as "and this one too".
_TITLES = {
    "file": re.compile(r"(?i)(?:(?:file|image):|special:(?:filepath|redirect/file)/)([^|]+)"),
    "page": re.compile(r"(?i)special:redirect/page/([0-9]{1,12})"),
    "category": re.compile(r"(?i)category:([^|]+)"),
    "user": re.compile(r"(?i)(?:user:|special:listfiles/)([^|/]+)"),
}


class WikimediaCommons(Platform):
    name = "commons"
    # Wikimedia allows ten API requests a minute to a client that gives no contact address.
    min_gap_s = 6

    def claims(self, url: str) -> bool:
        return _subject(url) is not None

    def id_at(self, url: str) -> str | None:
        kind, name = _subject(url) or ("", "")
        return name if kind == "page" else None

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        # Quoting would turn stemming off. In small letters, AND, OR and NOT are only words.
        words = _OPERATORS.sub(" ", query).lower().split()
        return _found(" ".join(words), criteria, web) if words else iter([])

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        match _subject(url):
            case ("file", name):
                return _one_file({"titles": f"File:{name}"}, url, web)
            case ("page", number):
                return _one_file({"pageids": number}, url, web)
            case ("category", name):
                escaped = re.sub(r'["?]', r"\\\g<0>", name)
                return _found(f'incategory:"{escaped}"', criteria, web)
            case ("user", name):
                return _uploads(name, criteria, web)
        return super().browse(url, criteria, web)

    def extract(self, video: Candidate, web: Web) -> Info:
        info = super().extract(video, web)
        formats = without_needless_originals(
            info.get("formats") or [], lambda each: "/transcoded/" not in each["url"]
        )
        return info | {"formats": formats}


def _subject(url: str) -> tuple[str, str] | None:
    """What kind of page the URL shows, and its name."""
    parts = urlsplit(url)
    if host_of(url) == "upload.wikimedia.org":
        match = _UPLOAD_PATH.fullmatch(parts.path)
        if match is None or not match[1].lower().endswith((*VIDEO_SUFFIXES, ".ogg")):
            return None
        title = f"File:{unquote(match[1])}"
    elif not _HOST.fullmatch(host_of(url)):
        return None
    else:
        query = dict(parse_qsl(parts.query))
        if re.fullmatch(r"[0-9]{1,12}", query.get("curid", "")):
            return "page", query["curid"]
        title = query.get("title") or unquote(parts.path.removeprefix("/wiki/"))
    for kind, pattern in _TITLES.items():
        if match := pattern.fullmatch(title):
            return kind, match[1].replace("_", " ")
    return None


def _one_file(parameters: dict[str, Any], url: str, web: Web) -> Iterator[Candidate]:
    page = dig(_query(parameters | {"redirects": 1}, web), "query", "pages", 0)
    if not dig(page, "imageinfo"):
        raise unavailable(f"Wikimedia Commons has no file at {url}")
    if not (videos := _candidates(page)):
        raise PermanentError(
            f"{url} is not a video; give the address of one.", error_type="no_video_stream"
        )
    yield videos[0].model_copy(update={"named": True})


def _found(terms: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
    after = criteria.published_after
    recency = f"creationdate:>={after:%Y-%m-%d} " if after else ""
    parameters = {
        "generator": "search",
        "gsrsearch": f"filetype:video {recency}{terms}",
        "gsrnamespace": 6,
        # Commons publishes no view counts here.
        "gsrsort": "create_timestamp_desc" if criteria.order == "newest" else "relevance",
        "gsrlimit": _PAGE_SIZE,
    }
    for pages in _batches(parameters, web):
        for page in sorted(pages, key=lambda page: dig(page, "index") or 0):
            yield from _candidates(page)


def _uploads(user: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
    after = criteria.published_after
    parameters = {
        "generator": "allimages",
        "gaiuser": user,
        "gaisort": "timestamp",
        "gaidir": "older",
        "gaiend": after and f"{after:%Y-%m-%dT%H:%M:%SZ}",
        "gailimit": "max",  # it cannot leave out the photographs
    }
    for pages in _batches(parameters, web):
        pages.sort(key=lambda page: dig(page, "imageinfo", 0, "timestamp") or "", reverse=True)
        for page in pages:
            yield from _candidates(page)


def _batches(parameters: dict[str, Any], web: Web) -> Iterator[list[Info]]:
    """The pages of each reply, which come in no particular order."""
    position: Info | None = {}
    while position is not None:
        reply = _query(parameters | position, web)
        yield dig(reply, "query", "pages") or []
        position = reply.get("continue") or None


def _query(parameters: dict[str, Any], web: Web) -> Info:
    reply = web.get("https://commons.wikimedia.org/w/api.php", _ABOUT_EACH_FILE | parameters).json()
    if "error" in reply or not reply.keys() & {"query", "batchcomplete", "continue"}:
        raise _refusal(reply.get("error"))
    return reply


def _refusal(error: Any) -> FramecrawlError:
    code = str(dig(error, "code"))
    reason = f"Wikimedia Commons said: {dig(error, 'info') or 'nothing that lists files'}"
    if code in ("ratelimited", "maxlag", "cirrussearch-too-busy-error"):
        return throttled(reason)
    if code.startswith("mwoauth-") or code in ("readapidenied", "permissiondenied"):
        remedy = "Commons needs no sign-in: remove its cookies, and any token that a proxy adds."
        return needs_credentials(reason, remedy)
    if code.endswith("too-long"):
        return unavailable(reason, "Shorten the query.")
    return unavailable(reason) if code.startswith(("baduser", "invalid")) else site_error(reason)


def _candidates(page: Any) -> list[Candidate]:
    file = dig(page, "imageinfo", 0)
    if dig(file, "mediatype") != "VIDEO" or not dig(page, "pageid"):
        return []

    def stated(name: str) -> str | None:
        return plain_text(dig(file, "extmetadata", name, "value"))

    title = str(page.get("title"))
    linked = spdx_id(stated("LicenseUrl"))
    return candidates(
        video_id=str(page["pageid"]),
        url=f"https://commons.wikimedia.org/wiki/{quote(title.replace(' ', '_'), safe=':')}",
        title=stated("ObjectName") or title.removeprefix("File:").rpartition(".")[0],
        description=stated("ImageDescription"),
        keywords=(stated("Categories") or "").split("|"),
        creator=stated("Artist") or file.get("user"),
        license_text=stated("LicenseShortName"),
        spdx=None if linked == UNKNOWN else linked,
        duration_s=file.get("duration"),
        published_at=moment(file.get("timestamp")),
    )
