"""Subtitles: the tracks that are asked for, those on offer, and their lines."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

ORIGINAL = "original"
UNDETERMINED = "und"
NOTE = "Subtitles: "
"""Begins each note about them, which the next try replaces."""

_MOST_LANGUAGES = 20
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")


def as_languages(given: Any) -> list[str]:
    texts = (
        given if isinstance(given, list | tuple) else [ORIGINAL if given is True else given or ""]
    )
    parts = (part for text in texts[:99] for part in re.split(r"[,;\s]+", str(text)))
    names = list(dict.fromkeys(_current(part.lower().replace("_", "-")) for part in parts if part))
    is_valid = all(name == ORIGINAL or _TAG.fullmatch(name) for name in names)
    if not is_valid or "all" in names or len(names) > _MOST_LANGUAGES:
        raise ValueError(
            f"should be '{ORIGINAL}', or up to {_MOST_LANGUAGES} language codes such as en,pt-BR"
        )
    return names


Languages = Annotated[list[str], BeforeValidator(as_languages)]


def language_tag(spelling: object) -> str:
    """Sites and files name a language in any way, or not at all."""
    from yt_dlp.utils import ISO639Utils  # late, since every start-up loads the models

    found = _TAG.match(tag := str(spelling or "").strip().lower().replace("_", "-"))
    if not found or tag[found.end() :][:1].isalpha():
        return UNDETERMINED
    language, dash, rest = found[0].removesuffix("-orig").partition("-")
    if len(language) == 3:
        language = _BIBLIOGRAPHIC.get(language) or ISO639Utils.long2short(language) or language
    return _current(f"{language}{dash}{rest}")


def _current(tag: str) -> str:
    language, dash, rest = tag.partition("-")
    return f"{_OTHER_CODES.get(language, language)}{dash}{rest}"


# YouTube keeps withdrawn codes, and other sites name the written form or the dialect.
_OTHER_CODES = {"iw": "he", "in": "id", "ji": "yi", "jw": "jv", "nb": "no", "cmn": "zh"}

# Matroska's codes, where they differ from the usual three letters.
_BIBLIOGRAPHIC = {
    "alb": "sq", "arm": "hy", "baq": "eu", "bur": "my", "chi": "zh", "cze": "cs", "dut": "nl",
    "fre": "fr", "geo": "ka", "ger": "de", "gre": "el", "ice": "is", "mac": "mk", "mao": "mi",
    "may": "ms", "per": "fa", "rum": "ro", "slo": "sk", "tib": "bo", "wel": "cy",
}  # fmt: skip


def is_in(language: str, wanted: str) -> bool:
    """`en-us` is in `en`, and `en` will do for `en-us`, but `en-gb` will not."""
    return f"{language}-".startswith(f"{wanted}-") or wanted.startswith(f"{language}-")


class Offer(BaseModel):
    """One track in one format, and where to get it."""

    model_config = ConfigDict(frozen=True)

    language: str = UNDETERMINED
    automatic: bool = False
    spoken: bool = Field(default=False, description="Known to be in the language that is spoken")
    url: str | None = None
    headers: dict[str, str] = {}
    impersonate: bool = False
    text: str | None = Field(default=None, description="Where the site sent it along")
    file: str | None = None
    stream: int | None = Field(default=None, description="Of a track inside `file`")


class Cue(NamedTuple):
    start_s: float
    end_s: float
    text: str


class Subtitles(BaseModel):
    """What a request for some languages came to."""

    tracks: dict[str, list[Cue]] = {}
    original: str | None = None
    notes: list[str] = []


def held_as(wanted: Iterable[str], held: Sequence[str], original: str | None) -> list[str | None]:
    """For each name, the language among those held that answers it."""
    return [
        original
        if name == ORIGINAL
        else min((each for each in held if is_in(each, name)), key=name.__ne__, default=None)
        for name in wanted
    ]
