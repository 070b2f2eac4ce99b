"""What an export is asked for, and what it did."""

from typing import Literal

from pydantic import BaseModel, Field

ExportFormat = Literal["imagefolder", "webdataset", "parquet", "csv", "jsonl"]


class Export(BaseModel):
    out: str | None = Field(description="Null when there was nothing to write")
    format: ExportFormat
    keyframe_count: int
    videos: int
    splits: dict[str, int] = Field(description="Stills on each side")
    left_out: dict[str, int] = Field(description="Stills, by the first reason that applied")
    missing: list[str] = Field(description="The first 100 stills whose files are gone")
    license_conflicts: int = Field(
        default=0, description="Stills written whose copies state another licence"
    )
