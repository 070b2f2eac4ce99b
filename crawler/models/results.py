"""Jobs and their results, as the commands print them and the clients return them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from crawler.models.keyframes import KeyframeOptions, Still
from crawler.models.search import SearchMatch
from crawler.util.credentials import without_credentials, without_credentials_in

JobStatus = Literal["pending", "running", "completed", "failed", "cancelled"]
UNFINISHED = ("pending", "running")

# Rows keep an address whole, to fetch it again. Whatever is read from them goes without secrets.
ShownUrl = Annotated[str, AfterValidator(without_credentials)]
ShownText = Annotated[str, AfterValidator(without_credentials_in)]


class Submission(BaseModel):
    job_id: str
    job_type: str
    status: JobStatus
    created: bool = Field(default=True, exclude=True, description="False for a replay")


class Counts(BaseModel):
    videos: int
    children: int
    keyframes: int
    failures: int


class Summary(BaseModel):
    platforms_attempted: list[str]
    platforms_succeeded: list[str]
    platforms_failed: list[str]
    total_videos: int


class StoredStill(Still):
    frame_id: str = Field(description="The same wherever this video gets these options")
    speech: str | None = Field(default=None, description="The words around it, within its shot")
    extra: dict[str, str] = Field(default={}, description="The other columns of its row in a list")
    tags: list[str] = Field(default=[], description="Those that users gave it")
    rejected: bool = Field(default=False, description="Left out of exports and searches")


class VideoFacts(BaseModel):
    platform: str
    video_id: str
    title: str | None
    description: ShownText | None = None
    keywords: list[str] = []
    subtitles: list[str] = Field(default=[], description="Languages held; `speech` is in the first")
    url: ShownUrl | None
    duration_s: float | None
    published_at: datetime | None
    filepaths: list[str]
    creator: str | None
    license: str
    license_text: str | None
    view_count: int | None
    retrieved_at: datetime
    width: int | None = None
    height: int | None = None
    partial: bool = Field(default=False, description="The file holds only a part of the video")
    ai_opt_out: bool = Field(default=False, description="Its site said `noai` or `noimageai`")


class Video(VideoFacts):
    queries: list[str] = []
    found_in: list[ShownUrl] = Field(default=[], description="The request's URLs that led to it")
    new: bool = False
    notes: list[str] = Field(default=[], description="What was left out of it")
    keyframes: list[StoredStill] = Field(default=[], description="Only if the job is not split")
    next: dict[str, str] = {}


class Failure(BaseModel):
    job_id: str
    stage: str = Field(description="`search`, `download`, `job`, or the kind of job that failed")
    platform: str | None
    url: ShownUrl | None
    query: str | None
    error_type: str
    message: ShownText


class Search(BaseModel):
    """One query on one platform, or one channel, playlist or feed."""

    platform: str | None
    target: ShownText
    route: str | None
    wanted: int
    found: int
    shortfall: dict[str, int] = Field(description="Why fewer were found than wanted")


class Attempt(BaseModel):
    worker: str
    started_at: datetime
    ended_at: datetime | None
    outcome: str | None
    error_type: str | None
    error: ShownText | None


class Webhook(BaseModel):
    """One message. The rest of its URL is left out, since that often holds a secret."""

    host: str
    message_id: str
    status: Literal["waiting", "sending", "delivered", "failed"]
    tries: int
    next_try_at: datetime | None
    error: str | None


class JobOverview(BaseModel):
    job_id: str
    job_type: str
    requested_type: str
    status: JobStatus
    tree_status: JobStatus
    parent_job_id: str | None
    child_job_id: str | None
    label: ShownText
    watch: str | None = Field(default=None, description="The watch that fired it")
    metadata: dict[str, Any] = Field(default={}, description="As its request gave it")
    counts: Counts
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    run_after: datetime | None
    waiting_reason: str | None
    tries: int


class Job(JobOverview):
    next: dict[str, str] = Field(default={}, description="A cursor for each list that goes on")
    summary: Summary | None = None
    searches: list[Search] = []
    videos: list[Video] = []
    failures: list[Failure] = []
    partial: bool = Field(default=False, description="One of its videos is only partly there")
    notes: list[str] = Field(default=[], description="What an extract job left out")
    keyframes: list[StoredStill] = []
    keyframe_options: KeyframeOptions | None = Field(default=None, description="Of an extract job")
    frames_dir: str | None = Field(default=None, description="The folder that holds its stills")
    attempts: list[Attempt] = []
    webhooks: list[Webhook] = []
    matches: list[SearchMatch] = Field(default=[], description="For its `match`")
    children: list["Job"] = []


class JobList(BaseModel):
    jobs: list[JobOverview]
    next: dict[str, str] = {}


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
    matches: list[SearchMatch] = Field(default=[], description="The latest 20 for its `match`")
    created: bool = Field(default=False, exclude=True, description="True when just added")


class WatchList(BaseModel):
    watches: list[Watch]


class ListedVideo(BaseModel):
    """As far as its listing tells; the video's own page may still rule it out."""

    platform: str
    video_id: str
    title: str | None
    url: ShownUrl
    duration_s: float | None
    published_at: datetime | None
    creator: str | None
    license: str
    view_count: int | None
    queries: list[str] = []
    found_in: list[ShownUrl] = []
    new: bool = Field(description="False when it is held, and would not be downloaded again")
    unchecked: list[str] = Field(
        default=[], description="Fields that a filter needs, and that only its page or file gives"
    )


class ListingFailure(BaseModel):
    platform: str
    url: ShownUrl | None
    query: str | None
    error_type: str
    message: str


class Preview(BaseModel):
    videos: list[ListedVideo]
    searches: list[Search]
    failures: list[ListingFailure]
