"""Causes that yt-dlp gives only as warnings, before it fails for want of formats or takes less."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from crawler.errors import FramecrawlError, PermanentError, ThrottledError

_UPDATE = "Run `framecrawl update`"


@dataclass(frozen=True)
class Hindrance:
    error_type: str
    """None that a watch takes for lasting, since the video itself is in order."""
    cause: str
    remedy: str
    pattern: str


_STALE_COOKIES = Hindrance(
    "needs_credentials",
    "The site says that the cookies are no longer valid",
    "Set COOKIES_FILE to freshly exported cookies of a signed-in browser",
    r"cookies are no longer valid",
)
_CHALLENGE = Hindrance(
    "needs_update",
    "yt-dlp could not answer YouTube's JavaScript challenge",
    f"{_UPDATE}, see that `framecrawl doctor` finds Deno",
    r"(signature|challenge) solving failed|no supported javascript runtime",
)
_WITHHELD = Hindrance(
    "needs_update",
    "YouTube withheld the addresses of its streams",
    _UPDATE,
    r"formats have been skipped as they are missing a url|formats require a gvs po token"
    # YouTube has no photo posts, so there this is the cause even without a warning.
    r"|\[youtube\] \S+ (no video formats|requested format is not)",
)


def hindrance_in(warnings: Iterable[str]) -> Hindrance | None:
    said = "\n".join(warnings).lower()
    known = (_STALE_COOKIES, _CHALLENGE, _WITHHELD)
    return next((each for each in known if re.search(each.pattern, said)), None)


def explained_by(hindrance: Hindrance | None, error: FramecrawlError) -> FramecrawlError:
    """`error` as it is, unless it is what the hindrance leads to."""
    if hindrance is None:
        return error
    said = str(error)
    wants_cookies = hindrance is _STALE_COOKIES and "COOKIES_FILE" in said
    if wants_cookies and isinstance(error, ThrottledError):  # the pause is due all the same
        return ThrottledError(f"{hindrance.cause}. {said}", retry_after_s=error.retry_after_s)
    # Videos made for children get these words from the one client that needs no JavaScript.
    wants_scripts = hindrance is _CHALLENGE and said.startswith("This video is not available")
    if wants_cookies or wants_scripts or error.error_type == "no_video_stream":
        return PermanentError(
            f"{hindrance.cause}. {hindrance.remedy}, then retry the job.",
            error_type=hindrance.error_type,
        )
    return error
