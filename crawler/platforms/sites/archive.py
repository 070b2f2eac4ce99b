"""The Internet Archive: search, collections, and items with one video or many.

An item's first video goes by the item's identifier, and is the one that a search offers.
Each further one is `identifier/file`.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, spdx_id
from crawler.models.plans import Criteria
from crawler.platforms.base import Info, Platform, Web
from crawler.platforms.refusals import needs_credentials, site_error, throttled, unavailable
from crawler.platforms.shared.ordering import ordered
from crawler.platforms.shared.parsing import (
    candidates,
    dig,
    moment,
    plain_text,
    seconds,
    without_needless_originals,
)
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.util.urls import host_of

_PAGE_SIZE = 100
_LAST_PAGE = 100  # the API serves no more than 10,000 results
_FIELDS = ("identifier", "title", "creator", "publicdate", "downloads", "licenseurl", "rights")
_SORTS = {"relevance": None, "newest": "publicdate desc", "views": "downloads desc"}

_HOST = re.compile(r"(www\.|(ia|dn)\d+\.\w\w\.)?archive\.org")
_IDENTIFIER = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
_PATH = re.compile(rf"/(details|embed|download|serve|\d+/items)/({_IDENTIFIER})(?:/(.*?))?/?")

_SUFFIXES = {*VIDEO_SUFFIXES, ".divx", ".asf", ".f4v"} - {".gif"}  # GIFs are its thumbnails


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


def videos_of(identifier: str, item: Info) -> dict[str, Candidate]:
    """The item's videos, by file name less its ending: one film is often there in many formats."""
    files: dict[str, Info] = {}
    for file in sorted(item.get("files") or [], key=lambda file: _in_counting_order(file["name"])):
        is_copy = file.get("source") == "derivative"
        name = _original_name(file) if is_copy else file["name"]
        if is_video(file["name"]):
            files.setdefault(
                stem_of(name), file | {"name": name if is_video(name) else file["name"]}
            )
    videos: dict[str, Candidate] = {}
    for stem, file in files.items():
        fields = described(item["metadata"]) | {"duration_s": seconds(file.get("length"))}
        if len(files) > 1:
            fields["title"] = f"{fields['title'] or identifier}: {file.get('title') or stem}"
        name = file["name"] if videos else ""
        video_id = f"{identifier}/{name}".removesuffix("/")
        for video in candidates(video_id=video_id, url=page_of(identifier, name), **fields):
            videos[stem] = video
    if not videos:
        raise PermanentError(
            f"The item {identifier} holds no video; give the address of one that does.",
            error_type="no_video_stream",
        )
    return videos


def chosen(name: str, videos: dict[str, Candidate], item: Info) -> str:
    """Which of `videos` the file is, or is a copy of; the first where no file is named."""
    if not name:
        return next(iter(videos))
    originals = (_original_name(file) for file in item["files"] if file["name"] == name)
    if (stem := stem_of(next(originals, name))) not in videos:
        raise unavailable(f"The item has no video named {name}")
    return stem


def described(record: Info) -> dict[str, Any]:
    # Rights may be HTML, with the licence only in a link's address.
    rights = text_of(record.get("licenseurl") or record.get("rights"))
    subjects = record.get("subject")
    return {
        "title": text_of(record.get("title")),
        "description": plain_text(text_of(record.get("description"))),
        "keywords": subjects.split(";") if isinstance(subjects, str) else subjects,
        "creator": text_of(record.get("creator")),
        "license_text": plain_text(rights),
        "spdx": None if (spdx := spdx_id(rights)) == UNKNOWN else spdx,
        "view_count": record.get("downloads"),
        "published_at": moment(record.get("publicdate")),
    }


def page_of(identifier: str, file: str = "") -> str:
    return f"https://archive.org/details/{identifier}/{quote(file)}".removesuffix("/")


def is_video(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _SUFFIXES


def stem_of(name: str) -> str:
    return name.rpartition(".")[0]


def text_of(value: Any) -> str | None:
    """Any field may be given once or as a list."""
    values = value if isinstance(value, list) else [value]
    return "; ".join(each for each in values if isinstance(each, str)) or None


def _in_counting_order(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


def _original_name(file: Info) -> str:
    return text_of(file.get("original")) or str(file["name"])
