"""What a site's robots.txt said."""

from pydantic import BaseModel, Field


class RobotsTxt(BaseModel):
    origin: str
    rules: str | None = Field(description="Empty if there is no file; null if it was unreadable")
    delay_s: float = Field(description="Its Crawl-delay for framecrawl, or 0")
