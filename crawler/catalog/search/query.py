"""What a search asks for. The fields are also the parameters of the API and of the page."""

from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from crawler.db.catalog.still_query import StillFilters
from crawler.db.paging import PAGE_SIZE
from crawler.models.requests import LONGEST_PHRASE, PictureId
from crawler.models.search import Part
from crawler.util.text import one_line


def _between_commas(value: Any) -> list[str]:
    names = value if isinstance(value, list | tuple | set) else [value]
    return [part.strip().lower() for name in names for part in str(name).split(",")]


class SearchQuery(StillFilters):
    model_config = ConfigDict(populate_by_name=True)

    q: Annotated[str, Field(max_length=LONGEST_PHRASE), AfterValidator(one_line)] = ""
    like: str | None = Field(default=None, description="A frame_id, for more stills like that one")
    picture_id: PictureId | None = None
    within: Annotated[list[Part], BeforeValidator(_between_commas)] = Field(
        default=[*get_args(Part)], alias="in"
    )
    limit: Annotated[int, Field(ge=1, le=PAGE_SIZE)] = 20
    per_video: Annotated[int, Field(ge=1, le=PAGE_SIZE)] = 3
    min_score: float = -1
    cursor: str | None = Field(default=None, description="From the `next` of the previous reply")
