"""Whether a reply asks to be kept out of AI datasets."""

import re
from typing import Any

from yt_dlp.utils import extract_attributes

ROBOT_NAME = "framecrawl"

_META = re.compile(rb"(?i)<meta\s[^<>]{0,500}no(?:image)?ai[^<>]{0,500}>")
_WITH_A_VALUE = re.compile(r"max-[a-z-]+|unavailable_after")


def header_opts_out(reply: Any) -> bool:
    # yt-dlp joins repeated headers, which would hide where one robot's directives end.
    headers = getattr(reply.fp, "headers", reply.headers)
    return any(map(_opts_out, headers.get_all("X-Robots-Tag") or ()))


def page_opts_out(page: bytes) -> bool:
    tags = (extract_attributes(tag.decode(errors="replace")) for tag in _META.findall(page))
    return any(
        (tag.get("name") or "").lower() in ("robots", ROBOT_NAME)
        and _opts_out(tag.get("content") or "")
        for tag in tags
    )


def _opts_out(directives: str) -> bool:
    """Those after `NAME:` are for that robot alone."""
    robot = ROBOT_NAME
    for name, word in re.findall(r"(?:^|,)\s*([a-z*][\w-]*)\s*:|([\w-]+)", directives.lower()):
        if name and not _WITH_A_VALUE.fullmatch(name):
            robot = name
        elif word in ("noai", "noimageai") and robot in (ROBOT_NAME, "*", "all", "robots"):
            return True
    return False
