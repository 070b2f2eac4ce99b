"""What a user decides about stills."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    FailFast,
    Field,
    StrictBool,
    ValidationError,
    model_validator,
)

from crawler.errors import InvalidInputError
from crawler.util.text import first_problem, one_line

LONGEST_TAG = 100
MOST_TAGS = 100
MOST_STILLS = 100_000


def _tag(text: str) -> str:
    if not 0 < len(tag := one_line(text)) <= LONGEST_TAG:
        raise ValueError(f"a tag needs 1 to {LONGEST_TAG} characters")
    return tag


Tags = Annotated[list[Annotated[str, AfterValidator(_tag)]], Field(max_length=MOST_TAGS)]


class Change(BaseModel):
    """What is not given stays as it is."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rejected: StrictBool | None = None
    tags: Tags | None = Field(default=None, description="Replaces all of a still's tags")
    add_tags: Tags = []
    remove_tags: Tags = []

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if self.rejected is None and self.tags is None and not (self.add_tags or self.remove_tags):
            raise ValueError("nothing would change; give rejected, tags, add_tags or remove_tags")
        if set(self.add_tags) & set(self.remove_tags):
            raise ValueError("a tag is in both add_tags and remove_tags; take it out of one")
        return self

    @classmethod
    def parse(cls, given: Mapping[str, Any] | bytes) -> Self:
        """Bytes are JSON."""
        try:
            return cls.model_validate_json(given) if isinstance(given, bytes) else cls(**given)
        except ValidationError as error:
            name, complaint = first_problem(error)
            raise InvalidInputError(
                f"Invalid {one_line(name, 80) or 'change'}: {complaint}."
            ) from None


class Curation(Change):
    frame_ids: Annotated[list[str], Field(min_length=1, max_length=MOST_STILLS), FailFast()]


class Curated(BaseModel):
    stills: int = Field(description="Those that were named")
    copies: int = Field(description="Other stills of the same pictures, which followed")
