"""A watch, as the commands print it and the clients return it."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from crawler.models.results import JobOverview


class Watch(BaseModel):
    name: str
    label: str
    collection: str
    every_s: int
    paused: bool
    next_run_at: datetime | None = Field(description="Null while it is paused")
    created_at: datetime
    request: dict[str, Any] = Field(description="What it submits, without defaults or secrets")
    webhook_host: str | None
    last_job: JobOverview | None
    created: bool = Field(default=False, exclude=True, description="True when just added")


class WatchList(BaseModel):
    watches: list[Watch]
