"""What a search finds."""

from typing import Literal

from pydantic import BaseModel, Field

Part = Literal["pictures", "speech", "titles"]


class SearchMatch(BaseModel):
    frame_id: str
    platform: str
    video_id: str
    title: str | None
    time_s: float
    url: str | None = Field(description="The video's page, at this moment where the site can")
    path: str
    width: int
    height: int
    score: float
    matched: Literal["picture", "speech", "title"] = "picture"
    confident: bool = Field(default=True, description="For a photo: the object was located")
    box: list[int] | None = Field(default=None, description="Left, top, width, height, in pixels")
    speech: str | None = None


class SearchResult(BaseModel):
    matches: list[SearchMatch]
    not_indexed: int = Field(description="Stills whose pictures could not be searched")
    next: dict[str, str] = {}


class StoredPicture(BaseModel):
    picture_id: str
