"""URL spelling: what counts as a URL, and when two spellings are the same address."""

import hashlib
import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from crawler.util.credentials import unsigned
from crawler.util.text import printable

MAX_URL_LENGTH = 4096

# A mistyped `https//` counts, so that it is refused rather than searched for.
_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*://|https?(:[/\\]|;?//)")
# Names of libraries and files end like hosts do.
_NOT_A_DOMAIN = r"(?!(?:[jt]sx?|css|html?|php|txt|csv|json|xml|rss|exe|avi|mkv|mov|webm)\b(?![.-]))"
_HOST = rf"(?:(?:[\w-]+\.)+{_NOT_A_DOMAIN}(?:[a-z]{{2,}}|xn--[\w-]+)|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
_WITHOUT_SCHEME = re.compile(
    rf"(?i)(?://)?(?P<host>{_HOST}|localhost(?=:))(?P<port>:\d+)?(?P<rest>/\S*|\?\S+=\S*)?"
)
_TRACKING = re.compile(r"(?i)(utm_\w+|fbclid|gclid|igshid|mc_[ce]id)(=|$)")
# Inside a segment of a path, these mean something else than they do when written plainly.
_KEPT_ESCAPED = re.compile(r"[/?]|%(?=2F|3F|25)")


def looks_like_url(text: str) -> bool:
    """A bare `example.com` could be a brand to search for, so it takes a path or `www.`."""
    text = _unwrapped(text)
    if _SCHEME.match(text):
        return True
    found = _WITHOUT_SCHEME.fullmatch(text[:MAX_URL_LENGTH])
    return bool(found and (found["rest"] or found["port"] or text.lower().startswith("www.")))


def _unwrapped(text: str) -> str:
    """Without the brackets and invisible characters that mail and chat put around a URL."""
    text = text.strip().strip("\u200b\u200e\u200f\ufeff")
    return text[1:-1] if text.startswith("<") and text.endswith(">") else text


def clean_url(text: str) -> str:
    """Return `text` as an http(s) URL, or raise `ValueError` saying what is wrong with it."""
    url = _unwrapped(text)
    if _WITHOUT_SCHEME.fullmatch(url[:MAX_URL_LENGTH]):
        url = f"https://{url.removeprefix('//')}"
    if len(url) > MAX_URL_LENGTH:
        raise ValueError(f"should be at most {MAX_URL_LENGTH} characters long")
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError("has a malformed host or port") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or printable(url) != url:
        raise ValueError("should be an http:// or https:// address")
    if "@" in parts.netloc:
        raise ValueError("should hold no user name or password, since URLs are stored and logged")
    return url


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def authority_of(url: str) -> str:
    """The host, with its port unless that is a usual one."""
    port = urlsplit(url).port
    return host_of(url) + ("" if port in (None, 80, 443) else f":{port}")


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def is_on(url: str, *domains: str) -> bool:
    """Whether the URL's host is one of `domains` or lies beneath one."""
    host = host_of(url)
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def file_name(url: str) -> PurePosixPath:
    return PurePosixPath(PurePosixPath(unquote(urlsplit(url).path)).name)


def url_id(url: str) -> str:
    """An id for a video known only by its address, the same for equivalent spellings."""
    parts = urlsplit(unsigned(url))
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    path = "/".join(
        _KEPT_ESCAPED.sub(lambda mark: quote(mark[0], ""), unquote(part, errors="surrogateescape"))
        for part in parts.path.split("/")
    )
    return short_hash(urlunsplit(("", authority_of(url), path or "/", query, "")))


def short_hash(*parts: object) -> str:
    text = "\n".join(map(str, parts))
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]
