"""What a crawl would fetch."""

from datetime import datetime

from pydantic import BaseModel, Field

from crawler.models.results import Search, ShownUrl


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
