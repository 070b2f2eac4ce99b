"""What `prune` and `forget` removed, or in a dry run would remove."""

from datetime import datetime

from pydantic import BaseModel, Field


class Pruned(BaseModel):
    dry_run: bool
    videos: int = 0
    video_bytes: int = 0
    kept_unextracted: int = Field(default=0, description="Old downloads that have no stills yet")
    sets: int = Field(default=0, description="Superseded sets of stills")
    keyframe_count: int = 0
    set_bytes: int = 0
    kept_sets: int = Field(
        default=0,
        description="Superseded, but a job or an unsent event needs them, or the newer lack files",
    )
    jobs: int = Field(default=0, description="Roots and their children")
    logs: int = 0
    log_bytes: int = 0


class VideoName(BaseModel):
    platform: str
    video_id: str
    title: str | None


class Block(BaseModel):
    """Either a video or a creator."""

    platform: str
    video_id: str | None = None
    creator: str | None = None
    host: str | None = Field(default=None, description="Of the creator; null for every host")
    created_at: datetime | None = Field(default=None, description="Null in a dry run")


class BlockList(BaseModel):
    blocks: list[Block]


class Forgotten(BaseModel):
    dry_run: bool
    blocks: list[Block]
    videos: list[VideoName] = []
    keyframe_count: int = 0
    jobs: int = Field(default=0, description="Extract jobs")
    size_bytes: int = 0
    copies: list[VideoName] = Field(default=[], description="Marked copies, which remain")
