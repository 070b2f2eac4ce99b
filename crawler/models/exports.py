"""What an export is asked for, and what it did."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from crawler.models.requests import Licenses

ExportFormat = Literal["imagefolder", "webdataset", "parquet", "csv", "jsonl"]


class ExportFilters(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    licenses: Licenses = []
    min_side: Annotated[int, Field(ge=0, le=100_000)] = 0
    min_sharpness: Annotated[float, Field(ge=0)] = 0
    text_cards: bool = True
    keep_duplicates: bool = False
    since_last: bool = False


class Export(BaseModel):
    out: str | None = Field(description="Null when there was nothing to write")
    format: ExportFormat
    keyframe_count: int
    videos: int
    splits: dict[str, int] = Field(description="Frames on each side")
    left_out: dict[str, int] = Field(description="Frames, by the first reason that applied")
    missing: list[str] = Field(description="The first 100 stills whose files are gone")
    license_conflicts: int = Field(
        default=0, description="Frames written whose copies state another licence"
    )
