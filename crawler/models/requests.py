"""A job request, as producers send it."""

import base64
import logging
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from crawler.errors import InvalidInputError
from crawler.models.keyframes import KeyframeOptions, LenientKeyframeOptions
from crawler.models.licenses import checked_license
from crawler.models.metadata import Metadata
from crawler.models.rows import Extra, ListRow
from crawler.models.speech import Languages
from crawler.util.text import first_problem, one_line
from crawler.util.times import WHOLE
from crawler.util.urls import clean_url

LONGEST_PHRASE = 500
MOST_PHRASES = 1000
MOST_URLS = 100_000
MOST_PLATFORMS = 50
MOST_FIELDS = 1000  # of one object, unknown ones included
_QUIETLY = {"warn": False}

Order = Literal["relevance", "newest", "views"]


def _storable(text: str) -> str:
    if "\x00" in text:
        raise ValueError("should hold no NUL character")
    return text


def _distinct(entries: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, entries)))


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _at_most(count: int) -> Callable[[Any], Any]:
    """For a mapping, whose length pydantic checks only once it has validated every entry."""

    def check(value: Any) -> Any:
        if isinstance(value, Mapping) and len(value) > count:
            raise ValueError(f"should have at most {count:,} entries, not {len(value):,}")
        return value

    return check


_few_fields = _at_most(MOST_FIELDS)

Exact = Annotated[str, Field(min_length=1, max_length=4096), AfterValidator(_storable)]
JobId = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_storable)]
Phrase = Annotated[str, Field(max_length=LONGEST_PHRASE), AfterValidator(one_line)]
Phrases = Annotated[
    list[Phrase], Field(max_length=MOST_PHRASES), FailFast(), AfterValidator(_distinct)
]
Licenses = Annotated[Phrases, AfterValidator(lambda names: [*map(checked_license, names)])]
PlatformName = Annotated[str, Field(max_length=64), AfterValidator(lambda s: one_line(s).lower())]
Url = Annotated[str, AfterValidator(clean_url)]
Number = BeforeValidator(_no_boolean)


class _Fields(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, fields: Any) -> Any:
        if isinstance(fields, Mapping):
            return {name: value for name, value in _few_fields(fields).items() if value is not None}
        return fields


class UrlRow(ListRow):
    """A URL with a range, or with columns of its own."""

    url: Url


def _url_or_row(value: Any, _: ValidatorFunctionWrapHandler) -> str | UrlRow:
    """A union would report what is wrong with a row as its not being text."""
    if isinstance(value, str):
        return clean_url(value)
    if not isinstance(value, Mapping | UrlRow):
        raise ValueError('should be a URL, or an object with a "url"')
    row = UrlRow.model_validate(_few_fields(value))
    return row if row.extra or row.span != WHOLE else row.url


def _distinct_urls(entries: list[str | UrlRow]) -> list[str | UrlRow]:
    """Rows may repeat, which costs nothing."""
    return list({e if isinstance(e, str) else n: e for n, e in enumerate(entries)}.values())


class ExtractSource(_Fields):
    """Which existing video, or which job's or collection's videos, to extract."""

    path: Exact | None = None
    upload_id: Exact | None = None
    job_id: JobId | None = None
    collection: Phrase | None = None
    platform: PlatformName | None = None
    video_id: Exact | None = None

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        given = set(self.model_dump(exclude_none=True))
        alone = ({"path"}, {"upload_id"}, {"job_id"}, {"collection"})
        if given not in (*alone, {"platform", "video_id"}):
            raise ValueError(
                "give one of path, upload_id, job_id, collection, or platform with video_id"
            )
        return self


def _content_or_file(value: Any) -> bytes | Path:
    """Text is never taken for a path, or a request over HTTP could name any file."""
    if isinstance(value, bytes | Path):
        return value
    try:
        return base64.b64decode("".join(value.rpartition("base64,")[2].split()), validate=True)
    except (AttributeError, ValueError):
        raise ValueError("should be a picture in base64, or in Python its bytes or Path") from None


PictureId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
_Picture = Annotated[
    bytes | Path,
    PlainValidator(_content_or_file),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class MatchRequest(_Fields):
    """What to look out for. A still matches if it shows either."""

    text: Phrase | None = None
    image: _Picture | None = Field(default=None, repr=False, exclude=True)
    picture_id: PictureId | None = Field(default=None, description="What `image` is stored as")

    @model_validator(mode="after")
    def _something(self) -> Self:
        if not (self.text or self.image is not None or self.picture_id):
            raise ValueError("give words as text, or a picture as image")
        return self


def _text_alone(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


class Exclusions(_Fields):
    words: Phrases = []
    creators: Phrases = []


def _one_list_for_both(value: Any) -> Any:
    return {"words": value, "creators": value} if isinstance(value, list) else value


class Choice(_Fields):
    """Which videos a crawl takes, and what it fetches of each."""

    order: Order = "relevance"
    min_duration_s: Annotated[float, Number, Field(ge=0)] | None = None
    max_duration_s: Annotated[float, Number, Field(gt=0)] | None = None
    licenses: Licenses = []
    exclude: Annotated[Exclusions, BeforeValidator(_one_list_for_both)] = Exclusions()
    new_only: bool = False
    resolution: Annotated[int, Field(ge=144, le=4320)] = 720
    audio: bool = Field(default=False, description="Keep the sound in the stored file")
    subtitles: Languages = Field(default=[], description="`original`, or language codes")

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.max_duration_s and (self.min_duration_s or 0) > self.max_duration_s:
            raise ValueError("keep min_duration_s at or below max_duration_s")
        return self


class JobRequest(Choice):
    """A `videos.search.request`, or any of the other kinds of job."""

    job_id: JobId | None = None
    platforms: Annotated[
        list[PlatformName], Field(max_length=MOST_PLATFORMS), FailFast(), AfterValidator(_distinct)
    ] = []
    queries: Phrases = []
    recency_days: Annotated[float, Number, Field(gt=0, le=36_500)] | None = None
    num_videos: Annotated[int, Number, Field(ge=1, le=100_000)] | None = None

    platform_queries: Annotated[
        dict[PlatformName, Phrases],
        Field(max_length=MOST_PLATFORMS),
        BeforeValidator(_at_most(MOST_PLATFORMS)),
    ] = {}
    urls: Annotated[
        list[Annotated[str | UrlRow, WrapValidator(_url_or_row)]],
        Field(max_length=MOST_URLS),
        FailFast(),
        AfterValidator(_distinct_urls),
    ] = []
    query_extra: Annotated[
        dict[Phrase, Extra], BeforeValidator(_at_most(MOST_PHRASES * MOST_PLATFORMS))
    ] = Field(default={}, description="For each query, columns to go with its stills")
    job_type: Literal["full", "crawl", "extract"] = "full"
    split: bool = True
    source: ExtractSource | None = None
    collection: Phrase | None = None
    keyframes: Annotated[LenientKeyframeOptions, BeforeValidator(_few_fields)] = KeyframeOptions()
    webhook: Url | None = Field(default=None, repr=False)
    index: bool | None = Field(default=None, description="Default: the setting INDEX_STILLS")
    match: Annotated[MatchRequest | None, BeforeValidator(_text_alone)] = None
    metadata: Metadata = Field(default={}, description="Given back in the job and its messages")

    @model_validator(mode="before")
    @classmethod
    def _no_silent_typo(cls, fields: Any, info: ValidationInfo) -> Any:
        if info.context != _QUIETLY:
            warn_of_unknown_fields(fields)
        return fields

    @model_validator(mode="after")
    def _something_to_do(self) -> Self:
        crawls = self.queries or self.urls or any(self.platform_queries.values())
        if self.job_type == "extract":
            if self.source is None:
                raise ValueError("an extract job needs a source: a file, a video or a job")
            if crawls:
                raise ValueError("an extract job takes a source, not queries or urls")
            if self.source.collection and self.collection not in (None, self.source.collection):
                raise ValueError("a collection is extracted again in place; leave collection out")
            if self.audio:
                raise ValueError("only a crawl fetches sound; crawl the video again with audio")
        elif self.source is not None:
            raise ValueError('a source needs "job_type": "extract"')
        elif not crawls:
            raise ValueError("there is nothing to do; give at least one query or URL")
        if self.job_type == "crawl" and (self.index or self.match):
            raise ValueError("a crawl-only job makes no stills to index or match")
        if self.match and self.index is False:
            raise ValueError("match needs the index; leave index out")
        return self


def parse_request(fields: object) -> JobRequest:
    """Validate a request, or raise `InvalidInputError` naming the field that is wrong."""
    if not isinstance(fields, Mapping | JobRequest):
        raise InvalidInputError('Invalid request: it should be an object, like {"queries": ["…"]}.')
    try:
        return JobRequest.model_validate(fields, context=_QUIETLY)
    except ValidationError as error:
        name, complaint = first_problem(error)
        subject = f"Invalid request field {one_line(name[:200], 80)}" if name else "Invalid request"
        raise InvalidInputError(f"{subject}: {complaint}.") from None


def stored_request(fields: Mapping[str, Any]) -> JobRequest:
    """A request from the database, where another version may have left fields of its own."""
    return JobRequest.model_validate(fields, context=_QUIETLY)


def warn_of_unknown_fields(fields: object) -> None:
    if isinstance(fields, Mapping) and (unknown := _unknown_fields(fields)):
        names = one_line(", ".join(name[:300] for name in unknown), 300)
        logging.getLogger("framecrawl").warning("Ignoring unknown request fields: %s.", names)


def _unknown_fields(fields: Mapping[str, Any]) -> list[str]:
    """The names in a raw request that mean nothing to this version."""
    unknown = [
        str(name) for name in islice(fields, MOST_FIELDS) if name not in JobRequest.model_fields
    ]
    nested: dict[str, type[BaseModel]] = {
        "keyframes": KeyframeOptions,
        "source": ExtractSource,
        "exclude": Exclusions,
        "match": MatchRequest,
    }
    for parent, model in nested.items():
        if isinstance(inner := fields.get(parent), Mapping):
            names = islice(inner, MOST_FIELDS)
            unknown += [f"{parent}.{name}" for name in names if name not in model.model_fields]
    if isinstance(urls := fields.get("urls"), list):
        rows = (row for row in urls[:MOST_URLS] if isinstance(row, Mapping))
        used = {str(name) for row in rows for name in islice(row, MOST_FIELDS)}
        unknown += [f"urls[].{name}" for name in sorted(used - UrlRow.model_fields.keys())]
    return unknown
