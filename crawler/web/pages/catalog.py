"""Search, and the videos that are held."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from crawler.catalog import browsing
from crawler.db.catalog import copies, cues
from crawler.db.views import catalog, gallery
from crawler.errors import InvalidInputError, PermanentError, TransientError
from crawler.jobs.overviews import LIST_LENGTH
from crawler.web.api.search import Asked
from crawler.web.pages.filters import choices, chosen_in, page_size
from crawler.web.pages.missing import is_video_missing
from crawler.web.pages.rendering import render
from crawler.web.routing import Client, Db, Segment, Wanted

_VIDEOS_PER_PAGE = 40
_MATCHES_PER_PAGE = 24
_LONGEST_STRIP = 300
_LONGEST_TRANSCRIPT = 3000

router = APIRouter()


@router.get("/search")
async def search(request: Request, client: Client, db: Db, query: Asked) -> HTMLResponse:
    chosen, found, problem = chosen_in(request, query), None, None
    asked = query.model_dump(include={"q", "like", "picture_id"}, exclude_defaults=True)
    options = query.model_dump(include={"within", "per_video", "min_score"}, exclude_defaults=True)
    try:
        if asked:
            size = page_size(request, query.limit, _MATCHES_PER_PAGE)
            paging: dict[str, Any] = {"limit": size, "cursor": query.cursor}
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
        marks=await gallery.marks(db, [match.frame_id for match in found.matches] if found else []),
        problem=problem,
        filters=chosen,
        choices=await choices(db, chosen),
    )


@router.get("/videos")
async def videos(request: Request, client: Client, db: Db, query: Wanted) -> HTMLResponse:
    chosen, size = chosen_in(request, query), page_size(request, query.limit, _VIDEOS_PER_PAGE)
    page = await client.videos(**chosen, limit=size, cursor=query.cursor)
    offered = await choices(db, chosen)
    return render(request, "videos.html", page=page, filters=chosen, choices=offered)


@router.get("/videos/{platform}/{video_id}")
async def video(
    request: Request,
    client: Client,
    db: Db,
    platform: Segment,
    video_id: Segment,
    set_id: str = "",
    still: str = "",
) -> HTMLResponse:
    """Shows the latest set of stills, or the one that is named or holds `still`."""
    found = await client.video(platform, video_id)
    row = await browsing.video_row(db, platform, video_id)
    sets = await gallery.sets_of(db, found.platform, found.video_id)
    named = set_id or still.partition("-")[0]
    shown = next((each for each in sets if each["set_id"] == named), sets[0] if sets else None)
    stills = []
    if shown:
        page = await client.frames(set_id=shown["set_id"], rejected="show", limit=_LONGEST_STRIP)
        stills = page.frames
        if shown["set_id"] == named and still and all(s.frame_id != still for s in stills):
            stills.append(await client.frame(still))  # it lies past the strip's end
    return render(
        request,
        "video.html",
        video=found,
        is_missing=await asyncio.to_thread(is_video_missing, client.connections.storage, row),
        sets=sets,
        shown=shown,
        stills=stills,
        asked=next((each for each in stills if each.frame_id == still), None),
        shots=await catalog.shots(db, shown["id"] if shown else None),
        speech=await cues.spoken(db, found.platform, found.video_id, limit=_LONGEST_TRANSCRIPT),
        copies=await copies.videos_in_group(db, found.copy_group, limit=LIST_LENGTH),
    )
