"""The user's cookie file, which is only ever read. It is light to import: no yt-dlp.

yt-dlp would rewrite the file it is given, skip the lines it dislikes, and quote them in its
warnings. So it gets a tidy copy in memory instead.
"""

import io
import json
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crawler.errors import PermanentError
from crawler.platforms.refusals import needs_credentials
from crawler.util.decoding import UndecodableError, decode

_LARGEST_FILE = 16 * 2**20
_DOMAIN = r"[\w.:\[\]-]+"
_TEXT = r"[^\x00-\x1f\x7f]*"
# Pasting a file often turns its tabs into spaces, and drops the tab before an empty value.
_LINE = re.compile(
    rf"(?i)(?P<domain>{_DOMAIN})\s+(?P<subdomains>true|false)\s+(?P<path>/[^\t]*?)\s+"
    r"(?P<secure>true|false)(?:\s+(?P<expires>-?[0-9]{1,20})(?:\.[0-9]+)?(?:\t| +)|\t\t)"
    rf"(?P<name>{_TEXT}(?=\t)|\S*)(?:(?:\t| +)(?P<value>{_TEXT}))?"
)


@dataclass(frozen=True)
class Cookie:
    domain: str
    subdomains: bool
    path: str
    secure: bool
    expires: int
    """Epoch seconds; 0 for one that lasts as long as the browser is open."""
    name: str
    value: str = field(repr=False)


def check_cookie_file(path: Path) -> int:
    """Count the cookies that have not expired. Raises `FramecrawlError` for an unusable file."""
    now = time.time()
    return sum(not 0 < cookie.expires <= now for cookie in read_cookies(path))


def private_copy(file: Path) -> io.StringIO:
    lines = ["# Netscape HTTP Cookie File", *map(_as_line, read_cookies(file))]
    # Headers go out as Latin-1, so this sends the bytes that a browser would.
    return io.StringIO("\n".join(lines).encode(errors="replace").decode("latin-1") + "\n")


def read_cookies(file: Path) -> list[Cookie]:
    """Read the Netscape format, or the JSON that browser extensions and Playwright export."""
    text = _text_of(file)
    is_json = text.lstrip().startswith(("[", "{"))
    cookies = _from_json(file, text) if is_json else _from_lines(file, text)
    if not cookies:
        raise _unusable(file, "holds no cookies")
    return cookies


def _text_of(file: Path) -> str:
    try:
        if not file.is_file():  # opening a named pipe would block for ever
            raise _unusable(file, "is not a file" if file.exists() else "does not exist")
        with file.open("rb") as handle:
            content = handle.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise _unusable(file, f"cannot be read ({error.strerror})") from None
    if len(content) > _LARGEST_FILE:
        raise _unusable(file, "is far too large")
    try:
        return decode(content)
    except UndecodableError as error:
        raise _unusable(file, f"is not UTF-8 on line {error.line}; save it as UTF-8") from None


def _from_lines(file: Path, text: str) -> list[Cookie]:
    cookies = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.sub(r" *\t *", "\t", raw).strip().removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise _unusable(file, f"has something other than a cookie on line {number}")
        domain, subdomains, path, secure, expires, name, value = found.groups("")
        is_wide, is_secure = subdomains.upper() == "TRUE", secure.upper() == "TRUE"
        expiry = max(int(expires or 0), 0)
        cookies.append(Cookie(domain, is_wide, path, is_secure, expiry, name, value.strip()))
    return cookies


def _from_json(file: Path, text: str) -> list[Cookie]:
    try:
        document = json.loads(text)
        entries = document["cookies"] if isinstance(document, dict) else document
        return [_from_entry(entry) for entry in entries]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise _unusable(file, "is not a JSON list of cookies with domain, name and value") from None


def _from_entry(entry: dict[str, Any]) -> Cookie:
    expires = entry.get("expirationDate") or entry.get("expires") or entry.get("expiry") or 0
    cookie = Cookie(
        domain=entry["domain"],
        subdomains=entry.get("hostOnly") is False,
        path=entry.get("path") or "/",
        secure=entry.get("secure") is True,
        expires=max(int(float(expires)), 0),
        name=entry["name"],
        value=entry["value"],
    )
    is_printable = re.fullmatch(_TEXT, cookie.path + cookie.name + cookie.value)
    if not (is_printable and re.fullmatch(_DOMAIN, cookie.domain)):
        raise ValueError
    return cookie


def _as_line(cookie: Cookie) -> str:
    # Python refuses a whole file if one line's flag disagrees with its leading dot.
    subdomains = cookie.subdomains or cookie.domain.startswith(".")
    domain = "." * subdomains + cookie.domain.lstrip(".").lower()
    fields = (domain, str(subdomains).upper(), cookie.path, str(cookie.secure).upper())
    return "\t".join((*fields, str(cookie.expires), cookie.name, cookie.value))


def _unusable(file: Path, problem: str) -> PermanentError:
    return needs_credentials(
        f"The cookie file {file} {problem}",
        "Export cookies.txt (Netscape format) from your browser, and point COOKIES_FILE at it.",
    )
