"""What copy detection finds for a picture."""

from pydantic import BaseModel, Field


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
