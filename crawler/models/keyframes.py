"""What the extractor is asked for, and what it returns."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    ValidationError,
    WithJsonSchema,
)

from crawler.errors import InvalidInputError
from crawler.util.text import first_problem
from crawler.util.times import WHOLE, Range, read_range

MOST_RANGES = 10_000

# A plain array in the schema, since many OpenAPI tools cannot read pydantic's form of a tuple.
_Range = Annotated[
    Range,
    BeforeValidator(read_range),
    WithJsonSchema({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}),
]


def in_order(ranges: Iterable[Range]) -> list[Range]:
    """One spelling for the same ranges, which is none for the whole video."""
    distinct = sorted(set(ranges))
    return [] if distinct == [WHOLE] else distinct


class KeyframeOptions(BaseModel):
    """The `keyframes` field of a request."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        extra="forbid",
        json_schema_extra={"additionalProperties": True},  # in a request they only draw a warning
    )

    sensitivity: float = Field(default=0.5, ge=0, le=1, description="Higher finds more shots")
    every_s: float | None = Field(default=None, ge=0.01, description="Adds a still this often")
    max_frames: int | None = Field(default=None, ge=1, description="Spread over the whole video")
    max_side: int | None = Field(default=None, ge=16, description="Longest side, in pixels")
    crop_bars: bool = Field(default=False, description="Cut black bars off the stills")
    format: Literal["jpg", "png", "webp"] = "jpg"
    quality: int = Field(default=92, ge=1, le=100, description="For jpg and webp")
    sheet: bool = Field(default=False, description="Also draw a contact sheet")
    ranges: Annotated[
        list[_Range], Field(max_length=MOST_RANGES), FailFast(), AfterValidator(in_order)
    ] = Field(default=[], description="Only these parts get stills: start and end, in seconds")

    @property
    def recipe(self) -> dict[str, Any]:
        """Without the defaults, so that a new option repeats no work and changes no id."""
        return self.model_dump(exclude_defaults=True)


def _known_options(fields: Any) -> Any:
    if isinstance(fields, Mapping):
        return {name: fields[name] for name in KeyframeOptions.model_fields if name in fields}
    return fields


# For requests and stored plans, which another version may have written.
LenientKeyframeOptions = Annotated[KeyframeOptions, BeforeValidator(_known_options)]


def parse_keyframe_options(fields: Mapping[str, Any]) -> KeyframeOptions:
    try:
        return KeyframeOptions.model_validate(fields)
    except ValidationError as error:
        name, complaint = first_problem(error)
        raise InvalidInputError(f"Invalid option {name}: {complaint}.") from None


_Box = Annotated[
    tuple[int, int, int, int],
    WithJsonSchema({"type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4}),
]


class Shot(BaseModel):
    start_s: float
    end_s: float


class Still(BaseModel):
    path: str
    time_s: float
    shot: int
    width: int
    height: int
    sharpness: float = Field(description="Deviation of the Laplacian, at 480 pixels at most")
    brightness: float = Field(description="Mean grey level, from 0 to 1")
    text_card: float = Field(description="Near 1 for a blank, or for text or a logo on one")
    content_box: _Box = Field(description="Left, top, width, height")
    phash: str = Field(description="A 64-bit DCT hash of the content box, in hex")


class Extraction(BaseModel):
    """The shots and stills of one video file."""

    file: str
    duration_s: float
    width: int
    height: int
    partial: bool
    notes: list[str] = Field(default=[], description="What was left out")
    shots: list[Shot]
    keyframes: list[Still]
    sheet: str | None = None
