"""Reads a page's players as a browser does, where yt-dlp's generic extractor does not."""

import html
import re
from collections.abc import Callable, Iterator
from urllib.parse import urljoin

from crawler.platforms.base import Info

_MOST_PLAYERS = 100
_BASE = re.compile(
    r"""(?is)<!--.*?-->|<base\s[^<>]*?\bhref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s<>]+))"""
)
_REFERENCE = re.compile(
    r"""(?i)((?:\b(?:src|data-source)\s*=|\b(?:file|src)["']?\s*:)\s*)("[^"<>]*"|'[^'<>]*')"""
    r"""|(<(?:video|source|iframe)\b[^<>]*?\ssrc=)([^\s"'<>]+)"""
)
_SCRIPTED_PLAYER = re.compile(r"(?=(?<![\w-])(?:jwplayer|videojs)\s*\()|</script>")
_SETS_A_SOURCE = re.compile(r"(?s)(?:jwplayer|videojs)\s*\(.*\.\s*(?:setup|load|src)\s*\(")


def with_base_applied(page: str, url: str) -> str:
    """The page with its sources made absolute, if it has a `<base href>`."""
    stated = (href for found in _BASE.findall(page) for href in found if href)
    if not (base := next(stated, None)):
        return page
    return _with_sources(page, _joined(url, html.unescape(base)), lambda source: source)


def without_source(page: str, url: str, unwanted: str) -> str:
    return _with_sources(page, url, lambda source: "" if source == unwanted else source)


def scripted_players(page: str) -> list[str]:
    """The script of each JW Player and Video.js player, by itself."""
    return list(filter(_SETS_A_SOURCE.match, _SCRIPTED_PLAYER.split(page)))[:_MOST_PLAYERS]


def videos_among(players: list[Info]) -> Iterator[Info]:
    for player in players:
        is_list = isinstance(player.get("entries"), list)
        yield from videos_among(player["entries"]) if is_list else [player]


def sources_of(video: Info) -> set[str]:
    formats = video.get("formats") or [video]
    return {each.get(key) for each in formats for key in ("url", "manifest_url")} - {None}


def _with_sources(page: str, base: str, change: Callable[[str], str]) -> str:
    def rewritten(found: re.Match[str]) -> str:
        lead, value = found[1] or found[3], found[2] or f'"{found[4]}"'
        source = value[1:-1].strip().replace("\\/", "/").replace("&amp;", "&")
        return f"{lead}{value[0]}{source and change(_joined(base, source))}{value[0]}"

    return _REFERENCE.sub(rewritten, page)


def _joined(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference.strip())
    except ValueError:
        return reference
