"""The videos and stills that are held, whichever jobs brought them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from crawler.models.keyframes import Shot
from crawler.models.results import JobStatus, ShownUrl, StoredStill, VideoFacts

ExportFormat = Literal["imagefolder", "webdataset", "parquet", "csv", "jsonl"]


class Sighting(BaseModel):
    """How one job came by a video."""

    job_id: str
    job_pruned: bool = Field(description="The job itself can no longer be read")
    query: str | None
    found_in: ShownUrl | None = Field(description="The request's URL that led to it")


class CatalogVideo(VideoFacts):
    keyframe_count: int = Field(description="Of its latest extraction")
    cover_frame_id: str | None
    copy_group: int | None = Field(description="Shared by copies of one video; it may change")
    sightings: list[Sighting] = Field(description="The latest 100")


class VideoDetail(CatalogVideo):
    notes: list[str] = Field(default=[], description="What was left out of it")
    shots: list[Shot] = Field(description="Of its latest extraction")


class Frame(StoredStill):
    shot_start_s: float
    shot_end_s: float
    extractor_version: str
    platform: str
    video_id: str
    title: str | None
    creator: str | None
    license: str
    url: str | None = Field(description="The video's page, at this moment where the site can")
    copy_group: int | None = Field(description="Shared by copies of one still; it may change")


class VideoList(BaseModel):
    videos: list[CatalogVideo]
    next: dict[str, str] = {}


class FrameList(BaseModel):
    frames: list[Frame]
    next: dict[str, str] = {}


class Collection(BaseModel):
    name: str
    videos: int
    keyframe_count: int = Field(description="One set of stills for each video, duplicates included")
    video_bytes: int = Field(description="Without pruned videos, or files that stay the user's")
    frame_bytes: int
    updated_at: datetime = Field(description="When a video was last added")


class CollectionList(BaseModel):
    collections: list[Collection]


class Upload(BaseModel):
    upload_id: str = Field(description="The hash of its content, and its `video_id` on `local`")
    size_bytes: int


class Match(BaseModel):
    platform: str
    video_id: str
    title: str | None
    time_s: float = Field(description="The moment that looks most like the picture")
    likeness: float = Field(description="From 0.8 to 1, which is the same picture")
    url: str | None = Field(description="The video's page, at this moment where the site can")
    frame_id: str = Field(description="The still nearest to this moment")


class MatchList(BaseModel):
    matches: list[Match]


class DigestStill(BaseModel):
    time_s: float
    path: str
    width: int
    height: int
    speech: str | None = Field(description="All that is said nearer to it than to another still")


class DigestLine(BaseModel):
    start_s: float
    end_s: float
    text: str


class Digest(BaseModel):
    title: str
    url: ShownUrl | None = None
    duration_s: float
    stills: list[DigestStill]
    speech: list[DigestLine]
    notes: list[str] = []
    out: str | None = None


class Export(BaseModel):
    out: str | None = Field(default=None, description="Null when there was nothing to write")
    format: ExportFormat
    keyframe_count: int = 0
    videos: int = 0
    splits: dict[str, int] = Field(default={}, description="Stills on each side")
    left_out: dict[str, int] = Field(
        default={}, description="Stills, by the first reason that applied"
    )
    missing: list[str] = Field(default=[], description="The first 100 stills whose files are gone")
    videos_with_newer_stills: int = Field(
        default=0, description="Made with other options than the collection asked for, and left out"
    )
    licenses: dict[str, int] = Field(default={}, description="Stills under each")
    clips: int = 0
    without_clips: list[str] = Field(
        default=[], description="The first 100 videos whose clips could not be cut, and why"
    )
    license_conflicts: int = Field(
        default=0, description="Stills written whose copies state another licence"
    )


class ExportJob(BaseModel):
    export_id: str = Field(description="Also its `job_id`")
    status: JobStatus
    done: int
    total: int | None = Field(description="Stills to write; null until they are chosen")
    error: str | None
    result: Export | None
    size_bytes: int | None = Field(description="Of its zip; null while there is none")
    expires_at: datetime | None
    created: bool = Field(default=False, exclude=True, description="False for a replay")
