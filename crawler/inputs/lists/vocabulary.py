"""The words that head a list's columns, and the names of platforms as people write them."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import entry_points
from typing import Literal

from crawler.platforms.registry import BUILT_IN_NAMES, ENTRY_POINT_GROUP

Role = Literal["url", "query", "target", "id", "clip_name", "platform", "other"]
TARGET_ROLES: tuple[Role, ...] = ("url", "query", "target", "id", "clip_name")

# Nobody searches for these, so they are headings wherever they stand.
_CERTAIN: dict[Role, str] = {
    "url": "url uri videourl videolink pageurl webpageurl channelurl playlisturl feedurl "
    "youtubeurl youtubelink contenturl",
    "id": "youtubeid ytid youtubevideoid",
    "clip_name": "youtubeclip",
    "query": "query queries searchquery searchqueries searchterm searchphrase keyword",
    "target": "urlorquery queryorurl urlquery queryurl urlsandqueries urlsorqueries",
}
# These could as well be searches.
_LIKELY: dict[Role, str] = {
    "url": "link hyperlink address addresses website href",
    "query": "search searches term topic phrase",
    "target": "target video",
    "platform": "platform site",
    "other": "title name id no note comment description date creator channel author source tag",
}
_ROLES = {
    word: role for by in (_CERTAIN, _LIKELY) for role, words in by.items() for word in words.split()
}
_CERTAIN_WORDS = {word for words in _CERTAIN.values() for word in words.split()}
_PLATFORM_ALIASES = {"yt": "youtube", "internetarchive": "archive", "wikimediacommons": "commons"}


def role_of(heading: str) -> Role | None:
    return _ROLES.get(_word(heading))


def is_certain(heading: str) -> bool:
    return _word(heading) in _CERTAIN_WORDS


def heads_targets(heading: str) -> bool:
    return role_of(heading) in TARGET_ROLES


@lru_cache(maxsize=1024)
def _word(heading: str) -> str:
    if len(heading) > 40 or re.match(r"(?i)[#@](?!ytid$)\w", heading):
        return ""
    word = re.sub(r"\(.*\)|[\W_]", "", heading.lower())
    return word if word in _ROLES else word.removesuffix("s")


def platforms_in(text: str) -> list[str]:
    """`YouTube, Tik Tok` is youtube and tiktok. Unknown names are left for the job to report."""
    plain = unicodedata.normalize("NFKC", text).lower()
    names = re.split(r"[,;|]", re.sub(r"\s|\bwww\.|\.(com|org)\b|\.$", "", plain))
    return [_PLATFORM_ALIASES.get(name, name) for name in names if name]


def names_platforms(text: str) -> bool:
    names = platforms_in(text) if len(text) < 200 else []
    return bool(names) and _known_platforms().issuperset(names)


@cache
def _known_platforms() -> frozenset[str]:
    return BUILT_IN_NAMES | entry_points(group=ENTRY_POINT_GROUP).names
