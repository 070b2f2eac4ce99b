"""The stills and videos that are held."""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from crawler.client.asynchronous import AsyncClient
from crawler.db.catalog import collections, copies, cues
from crawler.db.catalog.still_query import StillFilters
from crawler.db.views import board
from crawler.errors import InvalidInputError, PermanentError, TransientError
from crawler.jobs.overviews import LIST_LENGTH
from crawler.web.api.search import Asked
from crawler.web.pages.rendering import render
from crawler.web.routing import Client, Db, Segment, Wanted

_STILLS_PER_PAGE = 60
_VIDEOS_PER_PAGE = 40
_MATCHES_PER_PAGE = 24
_LONGEST_STRIP = 300
_LONGEST_TRANSCRIPT = 3000

router = APIRouter()


def _chosen(query: StillFilters) -> dict[str, Any]:
    """The form sends its empty controls too."""
    return {name: value for name in query.conditions() if (value := getattr(query, name)) != ""}


async def _choices(client: AsyncClient) -> dict[str, Any]:
    db = await client.connections.database()
    return {
        "job_id": {job.job_id: job.label for job in (await client.jobs()).jobs},
        "platform": await board.held_platforms(db),
        "collection": await collections.names(db),
        "query": await board.recent_queries(db, 100),
    }


@router.get("/frames")
async def frames(request: Request, client: Client, query: Wanted) -> HTMLResponse:
    chosen = _chosen(query)
    page = await client.frames(**chosen, limit=_STILLS_PER_PAGE, cursor=query.cursor)
    return render(request, "frames.html", page=page, filters=chosen, choices=await _choices(client))


@router.get("/search")
async def search(request: Request, client: Client, query: Asked) -> HTMLResponse:
    chosen, found, problem = _chosen(query), None, None
    asked = query.model_dump(include={"q", "like", "picture_id"}, exclude_defaults=True)
    options = query.model_dump(include={"within", "per_video", "min_score"}, exclude_defaults=True)
    try:
        if asked:
            paging: dict[str, Any] = {"limit": _MATCHES_PER_PAGE, "cursor": query.cursor}
            found = await client.search(**asked, **chosen, **options, **paging)
    except (InvalidInputError, PermanentError, TransientError) as error:
        problem = error.stored_message
    if "within" in options:
        options["in"] = options.pop("within")
    return render(
        request,
        "search.html",
        asked=asked,
        options=options,
        found=found,
        problem=problem,
        filters=chosen,
        choices=await _choices(client),
    )


@router.get("/frames/{frame_id}")
async def frame(request: Request, client: Client, db: Db, frame_id: Segment) -> HTMLResponse:
    found = await client.frame(frame_id)
    key, _, position = frame_id.partition("-")
    return render(
        request,
        "frame.html",
        frame=found,
        video=await client.video(found.platform, found.video_id),
        neighbours=await board.stills_around(db, key, int(position), reach=4),
        copies=await copies.stills_in_group(db, found.copy_group, limit=LIST_LENGTH),
    )


@router.get("/videos")
async def videos(request: Request, client: Client, query: Wanted) -> HTMLResponse:
    chosen = _chosen(query)
    page = await client.videos(**chosen, limit=_VIDEOS_PER_PAGE, cursor=query.cursor)
    return render(request, "videos.html", page=page, filters=chosen, choices=await _choices(client))


@router.get("/videos/{platform}/{video_id}")
async def video(
    request: Request, client: Client, db: Db, platform: Segment, video_id: Segment
) -> HTMLResponse:
    found = await client.video(platform, video_id)
    page = await client.frames(platform=platform, video_id=video_id, limit=_LONGEST_STRIP)
    # The latest extraction comes first, and is the one that the shots belong to.
    return render(
        request,
        "video.html",
        video=found,
        speech=await cues.spoken(db, found.platform, found.video_id, limit=_LONGEST_TRANSCRIPT),
        stills=page.frames[: found.keyframe_count],
        copies=await copies.videos_in_group(db, found.copy_group, limit=LIST_LENGTH),
    )
