"""Which stills are meant. Each filter is declared here once, with its SQL.

The fields are the keywords of `frames`, `videos` and `export`, and the parameters of the API's
lists and of the gallery.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from crawler.db.catalog import choosing
from crawler.db.paging import PAGE_SIZE
from crawler.errors import InvalidInputError
from crawler.models.curation import Tags
from crawler.models.requests import LONGEST_PHRASE, Licenses
from crawler.util.text import first_problem, one_line

_Line = Annotated[str, AfterValidator(one_line)]


@dataclass(frozen=True)
class Where:
    """A filter's condition, on a row of `videos v` or else on one of `frames f`.

    One on stills may also name their `extractions e`, and `StillFilters.checks` completes it.
    """

    video: str | None = None
    still: str | None = None
    extraction: str | None = None
    """For a filter that means only some of a video's sets of stills: which `extractions e`."""
    left_out: str | None = None
    """What an export counts the other stills as, if not as the filter's name."""


def all_of(conditions: Iterable[str | None]) -> str:
    return " AND ".join(f"({condition})" for condition in conditions if condition) or "true"


_REJECTED = {"hide": {"rejected": "NOT f.rejected"}, "only": {"not_rejected": "f.rejected"}}
_IN_COLLECTION = """v.id IN (
    SELECT video_ref FROM collection_videos WHERE collection = %(collection)s)"""
_IS_LATEST = """NOT EXISTS (
    SELECT FROM extractions WHERE video_ref = e.video_ref AND id > e.id AND keyframe_count > 0)"""


class StillFilters(BaseModel):
    """Every field has to match. Text is spelled as requests store it."""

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
    sets: Annotated[
        Literal["all", "latest"], Where(extraction=_IS_LATEST, left_out="other_set")
    ] = "all"
    set_id: Annotated[
        _Line | None,
        Field(description="One set of stills: what their frame_ids start with"),
        Where(
            video="v.id IN (SELECT video_ref FROM extractions WHERE key = %(set_id)s)",
            extraction="e.key = %(set_id)s",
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
    rejected: Annotated[Literal["hide", "show", "only"], Where()] = "hide"
    tags: Annotated[
        Tags, Where(still="f.tags <> '{}' AND f.tags @> %(tags)s::text[]", left_out="tag")
    ] = []
    about: Annotated[
        Annotated[_Line, Field(max_length=LONGEST_PHRASE)] | None,
        AfterValidator(lambda phrase: phrase or None),  # a form sends its empty controls too
        Where(),
    ] = None
    clean: Annotated[bool, Where()] = False
    distinct: Annotated[bool, Where()] = False
    max_per_video: Annotated[
        Annotated[int, Field(ge=1, le=1_000_000)] | None,
        BeforeValidator(lambda count: None if count == "" else count),
        Where(),
    ] = None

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

    @property
    def needs_assessment(self) -> bool:
        """Whether stills have to be assessed first."""
        return self.clean or self.distinct or self.max_per_video is not None

    def conditions(self) -> dict[str, Where]:
        """Of the filters that are not at their defaults, in the order above."""
        return {
            name: next(note for note in field.metadata if isinstance(note, Where))
            for name, field in StillFilters.model_fields.items()
            if getattr(self, name) != field.default
        }

    def checks(self, sets: str | None = None) -> dict[str, str]:
        """All that a still has to pass, in order, by what an export counts the others as.

        The last ones choose among the stills that passed so far. `sets` says which of a video's
        `extractions e` take part, if not those that the filters mean.
        """
        wheres = self.conditions()
        checks = dict(_REJECTED.get(self.rejected, {}))
        checks |= {w.left_out or name: w.still for name, w in wheres.items() if w.still}
        if self.about:
            checks["not_about"] = choosing.IS_ABOUT
        if self.clean:
            checks |= choosing.FLAWLESS
        if self.clean or self.distinct:
            checks["look_alike"] = choosing.best_of_its_look(all_of(checks.values()))
        if self.max_per_video:
            sets = sets or all_of(where.extraction for where in wheres.values())
            checks["max_per_video"] = choosing.among_spread(all_of([sets, *checks.values()]))
        return checks

    def passing(self) -> str:
        """The whole condition on a row of `frames f`, whose `extractions e` is at hand."""
        return all_of(self.checks().values())


class StillQuery(StillFilters):
    """One page of what matches. The newest comes first, and an extraction is in time order."""

    limit: Annotated[int, Field(ge=1, le=PAGE_SIZE)] | None = 100
    cursor: str | None = Field(default=None, description="From the `next` of the previous reply")
