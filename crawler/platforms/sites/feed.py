"""RSS, Atom and Media RSS. yt-dlp reads only RSS enclosures, so feeds are parsed here."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from xml.sax import SAXException

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, spdx_id
from crawler.models.plans import Criteria
from crawler.platforms.base import Page, Web
from crawler.platforms.refusals import site_error
from crawler.platforms.shared.attachments import (
    Attachment,
    address_of,
    attachments_of,
    best_of_each_video,
    transcripts_of,
    with_structure_marked,
)
from crawler.platforms.shared.ordering import ordered
from crawler.platforms.shared.parsing import candidates, dig, moment, plain_text, seconds
from crawler.platforms.shared.site_ids import LinkingPlatform, is_from_address, video_id_at
from crawler.util.credentials import without_credentials
from crawler.util.urls import authority_of, file_name, short_hash, url_id

_ROOT_ELEMENT = re.compile(
    rb"(?s)[^<]{0,64}(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:\w+:)?(rss|feed|RDF)\b"
)
# These come with a token, and change with it.
_EXPIRY = re.compile(r"(?i)(?<=[?&])(e|exp|expir\w+|ts|timestamp|nonce)=[^&#]*")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_ZONE_HOURS = {
    "UT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2,
    "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "ET": -5, "CST": -6,
    "CDT": -5, "CT": -6, "MST": -7, "MDT": -6, "MT": -7, "PST": -8, "PDT": -7, "PT": -8,
}  # fmt: skip


@dataclass(frozen=True)
class FeedPage:
    videos: list[Candidate]
    next_url: str | None


class Feed(LinkingPlatform):
    name = "feed"

    def claims(self, url: str) -> bool:
        return file_name(url).suffix.lower() in (".rss", ".atom", ".xml")

    def browse(self, url: str, criteria: Criteria, web: Web) -> Iterator[Candidate]:
        address: str | None = url
        visited = set()
        taken: set[str] = set()
        while address and address not in visited:
            visited.add(address)
            page = parse_feed(web.get(address), criteria.resolution)
            videos = [*map(self.under_site_id, keyed(page.videos, url))]
            yield from ordered(current(videos, taken), criteria)
            address = None if _has_gone_past(page.videos, criteria) else page.next_url


def _has_gone_past(videos: list[Candidate], criteria: Criteria) -> bool:
    """Whether a page is all too old, and runs backwards in time, so that the next is older."""
    dates = [video.published_at for video in videos if video.published_at]
    if not (criteria.published_after and dates and len(dates) == len(videos)):
        return False
    return dates[-1] < dates[0] and max(dates) < criteria.published_after


def starts_like_a_feed(head: bytes) -> bool:
    return bool(_ROOT_ELEMENT.match(head.replace(b"\0", b"").lstrip()))  # UTF-16 has the zeros


def parse_feed(page: Page, resolution: int) -> FeedPage:
    import feedparser  # late, since every start-up loads the platforms

    headers = {"content-type": page.content_type, "content-location": page.url}
    # Given bytes or text, feedparser may take them for a file name or a URL.
    document = feedparser.parse(
        io.BytesIO(with_structure_marked(page.body)), response_headers=headers
    )
    if not document.get("version"):
        raise PermanentError(
            f"{page.url} is not an RSS or Atom feed; check the address.", error_type="not_a_feed"
        )
    if not document.entries and isinstance(document.get("bozo_exception"), SAXException):
        raise site_error(f"The feed {page.url} is cut short or malformed")
    day_first = puts_day_first(date for entry in document.entries for date in _dates(entry))
    videos = [
        video
        for entry in document.entries
        for video in _videos_in(entry, document.feed, page.url, resolution, day_first)
    ]
    older = (_link(document.feed, relation, page.url) for relation in ("next", "prev-archive"))
    return FeedPage(videos, next(filter(None, older), None))


def _videos_in(
    entry: Any, feed: Any, base: str, resolution: int, day_first: bool | None
) -> list[Candidate]:
    # feedparser applies `xml:base` to links but not to media. It does note it on each title.
    base = dig(entry, "title_detail", "base") or dig(feed, "title_detail", "base") or base
    attached = attachments_of(entry, base)
    files: list[Attachment | None] = [*best_of_each_video(attached, resolution)]
    if not files and any(media.type.startswith("audio") for media in attached):
        return []
    player_url = address_of(entry.get("media_player") or {}, base)
    page_url = _link(entry, "alternate", base)
    title, guid = _plain_text(entry.get("title_detail")), entry.get("id")
    dates = (read_date(text, day_first=day_first) for text in _dates(entry))
    listed = [tag.get("term") for tag in entry.get("tags", [])]
    shared = {
        "description": plain_text(entry.get("summary")),
        "keywords": [word.strip() for word in entry.get("media_keywords", "").split(",")] + listed,
        "creator": entry.get("author")
        or feed.get("author")
        or _plain_text(feed.get("title_detail")),
        "license_text": _license(entry) or _license(feed),
        "view_count": dig(entry, "media_statistics", "views"),
        "published_at": next(filter(None, dates), None),
    }
    videos = []
    for number, file in enumerate(files or [None], 1):
        if not (download_url := file.url if file else player_url or page_url):
            continue
        is_first = number == 1
        stated_s = seconds(entry.get("itunes_duration")) if is_first else None
        videos += candidates(
            # Entries may share a page, and a guid is unique only within its feed.
            video_id=video_id_at(download_url),
            guid=guid if is_first else guid and f"{guid}#{number}",
            url=page_url or download_url,
            media_url=download_url,
            direct=bool(file and not file.is_stream),
            followed=not (file or player_url),
            title=title if is_first else title and f"{title} ({number})",
            offers=transcripts_of(entry, base, feed.get("language")) if is_first else (),
            duration_s=(file and file.duration_s) or stated_s,
            **shared,
        )
    return videos


def _dates(entry: Any) -> list[str]:
    texts = (dict.get(entry, name) for name in ("published", "updated", "created"))
    return [text for text in texts if isinstance(text, str)]


def _link(element: Any, relation: str, base: str) -> str | None:
    links = (link for link in element.get("links", []) if link.get("rel") == relation)
    return next(filter(None, (address_of(link, base) for link in links)), None)


def _plain_text(detail: Any) -> str | None:
    if not detail:
        return None
    text = str(detail["value"])
    return html.unescape(re.sub(r"<[^>]*>", "", text)) if "html" in detail["type"] else text


def _license(element: Any) -> str | None:
    links = [link.get("href") for link in element.get("links", []) if link.get("rel") == "license"]
    stated = (
        dig(element, "media_license", "href"),
        *links,
        dig(element, "media_license", "content"),
        # feedparser gives these as their attributes where they have any, else as their text.
        dig(element, "podcast_license", "url") or element.get("podcast_license"),
        dig(element, "dcterms_license", "rdf:resource") or element.get("dcterms_license"),
        element.get("rights"),  # also dc:rights, and RSS's copyright
    )
    texts = [text for text in stated if text and isinstance(text, str)]
    return min(texts, key=lambda text: spdx_id(text) == UNKNOWN, default=None)


def keyed(videos: list[Candidate], feed_url: str) -> Iterator[Candidate]:
    """Key entries, since neither guid nor address can be trusted. `guid` arrives as spelled."""
    feed = _lasting_id(feed_url)
    guids = [without_credentials(video.guid or "") for video in videos]
    uses = Counter(guids)
    for video, own in zip(videos, guids, strict=True):
        guid, keys = None, []
        # One that repeats the file's address says nothing, least of all where a token names it.
        if own and uses[own] == 1 and own != without_credentials(video.download_url):
            guid = short_hash(feed, own)
            # The same entry in another feed, and the same entry under another token.
            keys.append(short_hash(video.video_id, video.title, own))
            keys.append(short_hash(_lasting_id(video.download_url), video.title, guid))
        else:
            keys.append(short_hash(video.video_id, video.title, video.published_at))
        yield video.model_copy(
            update={
                "guid": guid,
                "entry_keys": tuple(keys) if is_from_address(video.video_id) else (),
                "listed_on": authority_of(feed_url),
            }
        )


def current(videos: list[Candidate], taken: set[str]) -> list[Candidate]:
    """An address holds the video of its newest entry. `taken` has the ids of earlier pages."""
    newest: dict[str, Candidate] = {}
    for video in videos:
        rival = newest.setdefault(video.video_id, video)
        if video.published_at and rival.published_at and video.published_at > rival.published_at:
            newest[video.video_id] = video
    fresh = [video for video_id, video in newest.items() if video_id not in taken]
    taken.update(newest)
    return fresh


def _lasting_id(url: str) -> str:
    return url_id(_EXPIRY.sub("", without_credentials(url)))


def puts_day_first(dates: Iterable[str]) -> bool | None:
    """What a feed's dates such as 25/03/2026 say about its 01/02/2026; None if nothing."""
    pairs = [(int(n[1]), int(n[3])) for text in dates if (n := _NUMERIC.search(text[:100]))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, *, day_first: bool | None = None) -> datetime | None:
    """Feeds often spell dates by hand. One in doubt is no date, and one with no zone is UTC."""
    from dateutil import parser  # late, since every start-up loads the platforms

    text = " ".join(text.split())
    if len(text) > 100:
        return None
    if re.fullmatch(r"[0-9]{9,10}([0-9]{3})?", text):
        return moment(int(text) / (1000 if len(text) > 10 else 1))
    if exact := moment(text):
        return exact
    if numeric := _NUMERIC.search(text):
        first, second = int(numeric[1]), int(numeric[3])
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif numeric[2] == ".":
            day_first = True
        elif day_first is None:
            return None
    # dateutil would read GMT+2 the POSIX way, as two hours west.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)|\(.*\)$", "", text)
    try:
        # Two different defaults show whether the text itself gave year, month and day.
        one, other = (
            parser.parse(
                text, default=default, dayfirst=bool(numeric and day_first), tzinfos=_offset_s
            )
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
        )
        return moment(one.isoformat()) if one == other else None
    except (ValueError, ArithmeticError):
        return None


def _offset_s(name: str | None, offset_s: int | None) -> int:
    return offset_s if offset_s is not None else _ZONE_HOURS.get(name or "", 0) * 3600
