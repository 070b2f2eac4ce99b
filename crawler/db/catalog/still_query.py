"""Which stills are meant. Each filter is declared here once, with its SQL.

The fields are the keywords of `frames`, `videos` and `export`, and the parameters of the API's
lists and of the gallery.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from crawler.db.paging import PAGE_SIZE
from crawler.errors import InvalidInputError
from crawler.models.requests import Licenses
from crawler.util.text import first_problem, one_line

_Line = Annotated[str, AfterValidator(one_line)]


@dataclass(frozen=True)
class Where:
    """A filter's condition, on a row of `videos v` or else on one of `frames f`."""

    video: str | None = None
    still: str | None = None
    extraction: str | None = None
    """For a filter that means only some of a video's sets of stills: which `extractions e`."""
    left_out: str | None = None
    """What an export counts the other stills as, if not as the filter's name."""


_IN_COLLECTION = """v.id IN (
    SELECT video_ref FROM collection_videos WHERE collection = %(collection)s)"""


class StillFilters(BaseModel):
    """Every field that is not at its default has to match. Text is spelled as requests store it."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    job_id: Annotated[
        str | None,
        Where(
            video="v.id IN (SELECT video_ref FROM job_videos WHERE job_id = %(job_id)s)",
            extraction="""e.id IN (
                SELECT extraction_id FROM job_extractions WHERE job_id = %(job_id)s)""",
        ),
    ] = None
    platform: Annotated[
        Annotated[_Line, AfterValidator(str.lower)] | None, Where(video="v.platform = %(platform)s")
    ] = None
    video_id: Annotated[_Line | None, Where(video="v.video_id = %(video_id)s")] = None
    query: Annotated[
        _Line | None,
        Where(video="v.id IN (SELECT video_ref FROM sightings WHERE query = %(query)s)"),
    ] = None
    collection: Annotated[
        _Line | None,
        Where(
            video=_IN_COLLECTION,
            # Asked video by video, so that one page of a large collection does not sort all of it.
            extraction=f"""{_IN_COLLECTION} AND (
                SELECT bool_or(extraction_id = e.id) FROM collection_extractions
                 WHERE collection = %(collection)s AND video_ref = v.id)""",
        ),
    ] = None
    # Its parameter is not the names given, but the ids that they stand for.
    licenses: Annotated[
        Licenses,
        Field(max_length=60),
        Where(video="v.license = ANY(%(licenses)s::text[])", left_out="license"),
    ] = []
    # An export turns this off unless it is given.
    keep_ai_opt_out: Annotated[bool, Where(video="NOT v.ai_opt_out", left_out="ai_opt_out")] = True
    min_side: Annotated[
        int,
        Field(ge=0, le=100_000),
        Where(still="least(f.width, f.height) >= %(min_side)s", left_out="too_small"),
    ] = 0
    min_sharpness: Annotated[
        float, Field(ge=0), Where(still="f.sharpness >= %(min_sharpness)s", left_out="too_soft")
    ] = 0
    text_cards: Annotated[bool, Where(still="f.text_card < 0.8", left_out="text_card")] = True

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> Self:
        if unknown := sorted(fields.keys() - cls.model_fields.keys()):
            raise InvalidInputError(
                f"There is no filter '{one_line(unknown[0], 80)}'; "
                f"choose from {', '.join(StillFilters.model_fields)}."
            )
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InvalidInputError("Invalid {}: {}.".format(*first_problem(error))) from None

    def conditions(self) -> dict[str, Where]:
        """Of the filters in use, in the order above."""
        return {
            name: next(note for note in field.metadata if isinstance(note, Where))
            for name, field in StillFilters.model_fields.items()
            if getattr(self, name) != field.default
        }


class StillQuery(StillFilters):
    """One page of what matches. The newest comes first, and an extraction is in time order."""

    limit: Annotated[int, Field(ge=1, le=PAGE_SIZE)] | None = 100
    cursor: str | None = Field(default=None, description="From the `next` of the previous reply")
