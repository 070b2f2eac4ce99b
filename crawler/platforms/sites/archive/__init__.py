"""The Internet Archive: search, collections, and items with one video or many."""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared.ordering import ordered
from crawler.platforms.shared.originals import without_needless_originals
from crawler.platforms.shared.parsing import candidates, dig
from crawler.platforms.sites.archive.items import (
    chosen,
    described,
    is_video,
    page_of,
    stem_of,
    text_of,
    videos_of,
)
from crawler.util.urls import host_of

_PAGE_SIZE = 100
_LAST_PAGE = 100  # the API serves no more than 10,000 results
_FIELDS = ("identifier", "title", "creator", "publicdate", "downloads", "licenseurl", "rights")
_SORTS = {"relevance": None, "newest": "publicdate desc", "views": "downloads desc"}

_HOST = re.compile(r"(www\.|(ia|dn)\d+\.\w\w\.)?archive\.org")
_IDENTIFIER = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
_PATH = re.compile(rf"/(details|embed|download|serve|\d+/items)/({_IDENTIFIER})(?:/(.*?))?/?")


class InternetArchive(Platform):
    name = "archive"

    def claims(self, url: str) -> bool:
        return _address(url) is not None

    def id_at(self, url: str) -> str | None:
        address = _address(url)
        return "/".join(filter(None, address)) if address else None

    def search(self, query: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        # Between quotes, nothing but a quote or a backslash means anything to Lucene.
        terms = re.findall(r'"[^"]*"|[^\s"]+', query.replace("\\", " "))
        phrases = ['"{}"'.format(term.strip('"')) for term in terms if re.search(r"\w", term)]
        if not phrases:
            return iter([])
        return _found(f"({' AND '.join(phrases)})", _SORTS[criteria.order], criteria, web)

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        # Only a lookup tells a collection from an item, or an item's first video from the rest.
        if (address := _address(url)) is None:
            return super().browse(url, criteria, web)
        identifier, file = address
        item = _item(identifier, web)
        if dig(item, "metadata", "mediatype") == "collection":
            sort = _SORTS[criteria.order] or _SORTS["newest"]
            return _found(f'collection:"{identifier}"', sort, criteria, web)
        videos = videos_of(identifier, item)
        if file or len(videos) == 1:
            return iter([videos[chosen(file, videos, item)].model_copy(update={"named": True})])
        return iter(ordered(videos.values(), criteria))

    def extract(self, video: Candidate, web: Web) -> Info:
        identifier, file = _address(video.url) or (video.video_id, "")
        item = _item(identifier, web)
        videos = videos_of(identifier, item)
        stem = chosen(file, videos, item)
        page = web.extract(page_of(identifier))
        entries = page.get("entries", [page])
        entry = next((e for e in entries if stem_of(e.get("display_id") or "") == stem), None)
        if entry is None:
            raise unavailable(f"The Internet Archive does not play {stem}")
        formats = [each for each in entry["formats"] if is_video(each["url"])]
        if not formats:
            raise needs_credentials(
                f"The files of {identifier} are restricted",
                "Set PER_PLATFORM__ARCHIVE__COOKIES_FILE to the cookies of an account with access.",
            )
        return {
            **{key: page.get(key) for key in ("extractor", "extractor_key", "timestamp")},
            **entry,
            # yt-dlp gives the uploader's email address here.
            "uploader": videos[stem].creator,
            "formats": without_needless_originals(
                formats, lambda each: each.get("format_note") == "original"
            ),
        }


def _address(url: str) -> tuple[str, str] | None:
    """The identifier and the file, if any, that the URL names."""
    match = _PATH.fullmatch(urlsplit(url).path)
    if match is None or not _HOST.fullmatch(host_of(url)):
        return None
    is_page, file = match[1] in ("details", "embed"), match[3] or ""
    if file and not is_video(file):
        return (match[2], "") if is_page else None
    return match[2], unquote(file.replace("+", " ") if is_page else file)


def _item(identifier: str, web: Web) -> Info:
    item = web.get(f"https://archive.org/metadata/{identifier}").json()
    _raise_refusal(item)
    if item.get("is_dark"):
        raise unavailable(f"The Internet Archive has withdrawn {identifier}")
    if not isinstance(item.get("metadata"), dict):
        raise unavailable(f"The Internet Archive has no item {identifier}")
    return item


def _found(clause: str, sort: str | None, criteria: Criteria, web: Web) -> Iterator[Candidate]:
    query = f"{clause} AND mediatype:movies"
    if criteria.published_after:
        query += f" AND publicdate:[{criteria.published_after:%Y-%m-%d} TO null]"
    parameters = {"q": query, "fl[]": _FIELDS, "sort[]": sort, "rows": _PAGE_SIZE, "output": "json"}
    seen = 0
    for number in range(1, _LAST_PAGE + 1):
        page = web.get(
            "https://archive.org/advancedsearch.php", parameters | {"page": number}
        ).json()
        _raise_refusal(page)
        if not isinstance(entries := dig(page, "response", "docs"), list):
            raise site_error("The Internet Archive sent no list of results")
        for entry in entries:
            if re.fullmatch(_IDENTIFIER, identifier := text_of(dig(entry, "identifier")) or ""):
                fields = described(entry)
                yield from candidates(video_id=identifier, url=page_of(identifier), **fields)
        seen += len(entries)
        if not entries or seen >= page["response"].get("numFound", seen + 1):
            return


def _raise_refusal(reply: Info) -> None:
    if error := reply.get("error"):
        reason = f"The Internet Archive said: {error}"
        is_throttling = re.search(r"(?i)too many|rate.limit|slow down", reason)
        raise throttled(reason) if is_throttling else site_error(reason)
