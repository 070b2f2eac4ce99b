"""What a backup holds, and what it does not."""

from datetime import datetime

from pydantic import BaseModel, Field

_MOST_NAMED = 100


class Backup(BaseModel):
    """The result of `backup` and of `restore`. Places are those of the library at hand."""

    file: str
    size_bytes: int = 0
    made_at: datetime = Field(description="The moment that the database's rows are from")
    version: str = Field(description="Of the framecrawl that made it")
    database: str = Field(description="`embedded`, or the server's address without credentials")
    videos: int
    keyframe_count: int
    jobs: int
    covers_files: bool = Field(description="False if the videos and stills stayed in a bucket")
    stores: dict[str, str] = Field(description="Where `videos` and `frames` are kept")
    files: int = Field(default=0, description="The videos, stills and sheets in the archive")
    own_files: int = Field(description="Videos whose only file is the user's, and is not covered")
    other_tables: list[str] = Field(description="Tables and columns of others, not covered")
    missing_count: int = Field(default=0, description="Files that have a row, but were not there")
    missing: list[str] = Field(default=[], description=f"The first {_MOST_NAMED} of those")

    def note_missing(self, address: str) -> None:
        self.missing_count += 1
        if len(self.missing) < _MOST_NAMED:
            self.missing.append(address)
