"""The filters in a page's address, and what its controls offer."""

from typing import Any

from fastapi import Request

from crawler.db.catalog import collections
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Sql
from crawler.db.views import board
from crawler.util.text import printable

JOBS_OFFERED = 50


def chosen_in(request: Request, query: StillFilters) -> dict[str, Any]:
    """Those that are given, even at their defaults. A form sends its empty controls too."""
    given = (name for name in StillFilters.model_fields if request.query_params.get(name))
    return {name: value for name in given if (value := getattr(query, name)) not in ("", [], None)}


def page_size(request: Request, asked: int | None, usual: int) -> int:
    """A page that is gone back to asks for all that it had shown."""
    return asked if asked and "limit" in request.query_params else usual


async def choices(sql: Sql, chosen: dict[str, Any]) -> dict[str, Any]:
    job_id = printable(chosen.get("job_id", ""))
    jobs = await board.job_labels(sql, text="", also=job_id, limit=JOBS_OFFERED)
    return {
        "job_id": {job["job_id"]: job["label"] for job in jobs},
        "has_more_jobs": len(jobs) >= JOBS_OFFERED,
        "platform": await board.held_platforms(sql),
        "collection": await collections.names(sql),
        "query": await board.recent_queries(sql, 100),
        "video": await board.video_named(sql, chosen.get("platform"), chosen.get("video_id")),
    }
