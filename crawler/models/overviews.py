"""Jobs as the web UI shows them. None of this is public."""

from datetime import datetime

from pydantic import BaseModel

from crawler.models.results import Attempt, Failure, JobOverview, Search, ShownText, Webhook
from crawler.models.status import ExtractProgress, PlatformProgress


class JobCard(JobOverview):
    platforms: list[str]
    steps: int
    steps_done: int
    cover_frame_id: str | None


class Timed(BaseModel):
    started_at: datetime | None
    ended_at: datetime | None


class TimedPlatform(PlatformProgress, Timed):
    pass


class ExtractRun(Timed):
    job_id: str
    status: str
    keyframe_count: int | None
    cover_frame_id: str | None


class TimedDownload(Timed):
    key: int | None
    platform: str
    title: ShownText
    status: str = "completed"


class Branch(TimedDownload):
    """A video that a job holds, and its extractions."""

    video_id: str
    duration_s: float | None
    is_new: bool | None
    partial: bool
    notes: list[str]
    extract_jobs: list[ExtractRun]
    # A job that is not split extracts by itself.
    own_extraction: str | None
    extracted_at: datetime | None
    keyframe_count: int | None
    cover_frame_id: str | None


class JobSheet(BaseModel):
    """One job, with a page of its tree and the start of each of its lists."""

    job: JobCard
    root: JobCard
    partial: bool
    platforms: list[TimedPlatform]
    extraction: ExtractProgress
    branches: list[Branch]
    next_branches: str | None
    loose_downloads: list[TimedDownload]
    failures: list[Failure]
    searches: list[Search]
    attempts: list[Attempt]
    webhooks: list[Webhook]


class NearbyStill(BaseModel):
    frame_id: str
    time_s: float
    width: int
    height: int


class SearchablePlatform(BaseModel):
    name: str
    route: str
    advice: str | None


class Copy(BaseModel):
    """One member of a group of copies: a video, or a still of it."""

    platform: str
    video_id: str
    title: str | None
    license: str
    group_size: int
    frame_id: str | None = None
    time_s: float | None = None
