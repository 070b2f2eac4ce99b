"""Turns what sites and yt-dlp send into typed records."""

import html
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from pydantic import ValidationError

from crawler.models.candidates import Candidate, Details
from crawler.platforms.base import Info


def moment(value: Any) -> datetime | None:
    """Read epoch seconds or an ISO 8601 date; a date with no zone is taken as UTC."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value, UTC)
        parsed = datetime.fromisoformat(value)
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def seconds(duration: Any) -> float | None:
    """Read seconds, H:M:S or an ISO 8601 duration."""
    from yt_dlp.utils import parse_duration  # late, since every start-up loads the platforms

    length_s: float | None = parse_duration(duration)
    return length_s


def dig(value: Any, *path: str | int) -> Any:
    """Follow keys and indexes; None where the path ends early."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def candidates(**fields: Any) -> list[Candidate]:
    """The candidate with these fields, or none: one broken entry must not fail its page."""
    try:
        return [Candidate(**fields)]
    except ValidationError:
        return []


def details_of(info: Info) -> Details:
    # For a plain file, yt-dlp's timestamp is when the server's copy last changed.
    published = None if info.get("direct") else info.get("timestamp") or info.get("upload_date")
    return Details(
        title=info.get("title"),
        description=info.get("description"),
        keywords=info.get("tags"),
        creator=info.get("uploader") or info.get("channel") or info.get("creator"),
        license_text=info.get("license"),
        spdx=info.get("spdx"),  # a platform's own addition
        duration_s=info.get("duration"),
        view_count=info.get("view_count"),
        published_at=moment(published),
        live=bool(info.get("is_live")) or info.get("live_status") in ("is_live", "is_upcoming"),
    )


def plain_text(markup: Any) -> str | None:
    """For sites that send HTML where a name or a title belongs."""
    if not isinstance(markup, str):
        return None
    spaced = re.sub(r"(?i)<(br|/p|/div|/li|/td)\b", r" \g<0>", markup)
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", spaced)).strip()


def without_needless_originals(
    formats: list[Info], is_original: Callable[[Info], bool]
) -> list[Info]:
    """Drop an original that has a copy as tall: it can be gigabytes larger, and would win a tie."""
    copied = {each.get("height") for each in formats if not is_original(each)} - {None}
    return [each for each in formats if not (is_original(each) and each.get("height") in copied)]
