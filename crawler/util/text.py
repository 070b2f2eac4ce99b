"""Makes text from users and sites safe to store and to show."""

import re
from typing import TYPE_CHECKING

from crawler.util.credentials import without_credentials_in

if TYPE_CHECKING:
    from pydantic import ValidationError

_ANSI_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Controls steer terminals, bidi overrides reorder them, and PostgreSQL refuses NUL and surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*\[\]<>&#|~]|(?<![^\W_])_|_(?![^\W_])")
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*):[^/\s]*@")
_SECRET_PARAMETER = re.compile(
    r"(?i)((?:^|[?&;\s])[a-z_-]{0,40}(?:password|secret|token|key|credential|signature|sig)=)('[^']*'|[^&\s'\"]+)"
)


def one_line(text: str, limit: int | None = None) -> str:
    """Return `text` as a single printable line of at most `limit` characters."""
    line = " ".join(_UNPRINTABLE.sub(" ", _ANSI_COLOUR.sub("", text)).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def printable(text: str) -> str:
    """Return `text` with its spacing intact and every unprintable character replaced."""
    return _UNPRINTABLE.sub("\ufffd", text)


def as_markdown(text: str) -> str:
    """Return `text` as one line that shows as it is."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def redact(text: str) -> str:
    """Hide the credentials in URLs, and the values of secret-looking parameters."""
    text = without_credentials_in(_URL_PASSWORD.sub(r"\1:***@", text))
    return _SECRET_PARAMETER.sub(r"\1***", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def first_problem(error: "ValidationError") -> tuple[str, str]:
    """Return the field and the complaint of a validation error, leaving out the value."""
    problem = error.errors(include_input=False)[0]
    complaint = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return ".".join(map(str, problem["loc"])), _uncapitalized(complaint)


def _uncapitalized(sentence: str) -> str:
    """It may begin with a setting's name."""
    return sentence if sentence[:2].isupper() else sentence[:1].lower() + sentence[1:]


def clock(seconds: float, decimals: int = 0) -> str:
    """A position in a video, as a player shows it."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"
