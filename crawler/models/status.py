"""What is happening right now: in the whole system, and in one job."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from crawler.models.results import UNFINISHED, JobStatus


class QueueStatus(BaseModel):
    backlog: int
    waiting: int
    running: int
    oldest_wait_s: float | None
    workers: int


class WorkerStatus(BaseModel):
    worker_id: str
    queue: str
    host: str
    pid: int
    started_at: datetime
    settings: dict[str, Any]


class Pause(BaseModel):
    platform: str
    host: str | None
    until: datetime
    reason: str


class EventBacklog(BaseModel):
    """What waits in the outbox for the event stream."""

    unsent: int
    oldest_wait_s: float | None


class Status(BaseModel):
    queues: dict[str, QueueStatus]
    workers: list[WorkerStatus]
    pauses: list[Pause]
    events: EventBacklog
    warnings: list[str]
    queue_error: str | None


class PlatformProgress(BaseModel):
    platform: str
    status: str
    expected: int
    done: int
    failed: int
    downloading: int


class ExtractProgress(BaseModel):
    total: int
    done: int
    failed: int
    running: int
    keyframe_count: int


class IndexProgress(BaseModel):
    total: int = 0
    done: int = 0
    failed: int = 0
    news: str | None = Field(default=None, description="Such as a model's download")


class Progress(BaseModel):
    job_id: str
    job_type: str
    status: JobStatus
    tree_status: JobStatus
    waiting_reason: str | None
    platforms: list[PlatformProgress]
    extraction: ExtractProgress
    indexing: IndexProgress

    @property
    def finished(self) -> bool:
        return self.tree_status not in UNFINISHED


class Check(BaseModel):
    """One finding of `doctor`."""

    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str | None = None


class PackageChange(BaseModel):
    name: str
    before: str | None
    after: str


class Update(BaseModel):
    """What `update` did. `version` is that of yt-dlp, and `advice` says what to do next."""

    version: str
    changed: list[PackageChange]
    advice: str
