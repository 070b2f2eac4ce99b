"""What an export job is asked for: the filters of the gallery, and how to write the result."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from crawler.db.catalog.still_query import StillFilters
from crawler.models.catalog import ExportFormat
from crawler.models.requests import JobId, Phrase


class ExportRequest(StillFilters):
    model_config = ConfigDict(extra="forbid", strict=True)

    export_id: JobId | None = Field(default=None, description="Repeating it is then safe")
    format: ExportFormat = "imagefolder"
    splits: Annotated[Phrase | None, Field(description="Such as 80/20")] = None
    split_by: Phrase | None = None
    clips: bool = False
    keep_duplicates: bool = False

    @property
    def filters(self) -> dict[str, Any]:
        given = self.model_fields_set & StillFilters.model_fields.keys()
        return {"keep_ai_opt_out": False} | self.model_dump(include=given, exclude_none=True)
