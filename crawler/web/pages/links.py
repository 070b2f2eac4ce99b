"""The address of everything that a page links to."""

import re
from urllib.parse import urlencode

from crawler.models.catalog import Frame
from crawler.models.search import SearchMatch
from crawler.web.routing import path_of


def with_query(path: str, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    query = urlencode(given, doseq=True)
    return f"{path}?{query}" if query else path


def job(job_id: str) -> str:
    return path_of("jobs", job_id)


def job_api(job_id: str, action: str) -> str:
    return path_of("api", "jobs", job_id, action)


def video(platform: str, video_id: str) -> str:
    return path_of("videos", platform, video_id)


def moment(still: Frame | SearchMatch) -> str:
    """The video's page, at this still."""
    page = with_query(video(still.platform, still.video_id), still=still.frame_id)
    return f"{page}#t={still.time_s}"


def video_file(platform: str, video_id: str) -> str:
    return path_of("api", "videos", platform, video_id, "file")


def frame(frame_id: str) -> str:
    return path_of("frames", frame_id)


def frame_file(frame_id: str) -> str:
    return path_of("api", "frames", frame_id, "file")


def thumbnail(frame_id: str) -> str:
    return path_of("api", "frames", frame_id, "thumbnail")


def export_file(export_id: str) -> str:
    return path_of("api", "exports", export_id, "file")


def picture(picture_id: str) -> str:
    return path_of("api", "pictures", picture_id)


def is_web_url(text: str | None) -> bool:
    """Whether text from a site may become a link. Other schemes can run code."""
    return bool(text and re.match(r"https?://", text, re.IGNORECASE | re.ASCII))
