"""A video that a site has offered, before it is downloaded."""

import math
import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from crawler.models.licenses import spdx_id
from crawler.models.requests import Url
from crawler.models.speech import Offer
from crawler.util.credentials import unsigned
from crawler.util.text import one_line
from crawler.util.urls import authority_of

LONGEST_VIDEO_ID = 500
LONGEST_DESCRIPTION = 5000
_MOST_KEYWORDS = 100
NOTHING_LARGER = "nothing_larger"
"""The error type of a download that was only to improve on a format that is held."""
LARGER_WITHHELD = "larger_withheld"
"""The same, where a larger format may be had once yt-dlp or the cookies are renewed."""
_SUCCESSOR = re.compile(r"~[0-9a-f]{8}$")


def first_id(video_id: str) -> str:
    """The id that the video's address or site gives, whichever of its videos this one is."""
    return _SUCCESSOR.sub("", video_id)


def successor_id(video_id: str, digest: str) -> str:
    """An id for another video that has appeared where `video_id` was."""
    return f"{first_id(video_id)}~{digest[:8]}"


def _label(value: Any) -> str | None:
    return one_line(value, 500) or None if isinstance(value, str) else None


def _description(value: Any) -> str | None:
    lines = value[:LONGEST_DESCRIPTION].splitlines() if isinstance(value, str) else []
    return "\n".join(filter(None, map(one_line, lines))) or None


def _keywords(value: Any) -> tuple[str, ...] | None:
    given = value if isinstance(value, list | tuple) else [value]
    words = (one_line(word, 100) for word in given[:_MOST_KEYWORDS] if isinstance(word, str))
    return tuple(dict.fromkeys(filter(None, words))) or None


def _amount(value: Any) -> float | None:
    try:
        amount = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return amount if math.isfinite(amount) and 0 <= amount < 2**62 else None


def _count(value: Any) -> int | None:
    return None if (amount := _amount(value)) is None else int(amount)


# Sites send anything. A malformed detail is dropped, and never costs the video.
Label = Annotated[str | None, BeforeValidator(_label)]
Amount = Annotated[float | None, BeforeValidator(_amount)]
Count = Annotated[int | None, BeforeValidator(_count)]


class Details(BaseModel):
    """What is known about a video; None where the site has not said."""

    model_config = ConfigDict(frozen=True)

    title: Label = None
    description: Annotated[str | None, BeforeValidator(_description)] = None
    keywords: Annotated[tuple[str, ...] | None, BeforeValidator(_keywords)] = None
    creator: Label = None
    license_text: Label = None
    spdx: Label = Field(default=None, description="Where the site's words alone do not say")
    duration_s: Amount = None
    view_count: Count = None
    published_at: datetime | None = None
    live: bool = False


class Candidate(Details):
    video_id: Annotated[
        str, Field(min_length=1, max_length=LONGEST_VIDEO_ID + 9), AfterValidator(one_line)
    ]
    url: Url
    media_url: Url | None = Field(default=None, description="Downloaded in place of `url`")
    direct: bool = Field(default=False, description="The address is the video file itself")
    entry: int | None = Field(default=None, description="Which of the page's videos, from 0")
    named: bool = Field(default=False, description="The listed URL was this one video")
    followed: bool = Field(default=False, description="Its address is a link that we came across")
    ai_opt_out: bool = Field(default=False, description="Its site said `noai` or `noimageai`")
    date_is_rough: bool = Field(default=False, description="No later than `published_at`")
    listed_on: str | None = Field(default=None, description="The host of its feed")
    guid: str | None = Field(default=None, description="Hashed with its feed's address")
    offers: tuple[Offer, ...] = Field(default=(), description="Subtitles that its feed names")
    entry_keys: tuple[str, ...] = Field(
        default=(), description="Hashes of a feed's or page's entry, whose address may be reused"
    )

    @property
    def download_url(self) -> str:
        return self.media_url or self.url

    @property
    def address(self) -> str | None:
        """Where it is downloaded from, unless other videos share that page."""
        return unsigned(self.download_url) if self.entry is None else None

    @property
    def host(self) -> str:
        """Where its creator's name belongs, on a platform of many hosts."""
        return self.listed_on or authority_of(self.url)

    @property
    def license(self) -> str:
        return self.spdx or spdx_id(self.license_text, self.published_at)

    def with_id(self, video_id: str) -> Self:
        return self.model_copy(update={"video_id": video_id})

    def completed_by(self, details: Details) -> Self:
        """Fill the gaps of a listing from the video's own page, and replace a rough date."""
        known = self.model_dump(exclude_none=True, exclude={"live"})
        if self.date_is_rough and details.published_at:
            known |= {"published_at": details.published_at, "date_is_rough": False}
        if len(details.description or "") > len(self.description or ""):
            known.pop("description", None)  # a listing gives only its beginning
        return self.model_validate(details.model_dump(exclude_none=True) | known)


class FileFacts(BaseModel):
    """What a download turned out to be."""

    size_bytes: int
    content_hash: str
    duration_s: float | None
    width: int
    height: int
    has_sound: bool = False
    partial: bool = False
    notes: list[str] = []

    @property
    def side(self) -> int:
        return min(self.width, self.height)


class Download(BaseModel):
    file: Path
    video: Candidate
    facts: FileFacts
    offers: list[Offer] | None = Field(default=None, description="Its subtitles, if asked about")
    is_stopgap: bool = Field(default=False, description="Larger formats may have been withheld")
