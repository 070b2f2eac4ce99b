"""The gallery, and one still in it."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import Field, model_validator

from crawler.catalog import browsing
from crawler.catalog.assessing.sets import settled
from crawler.client.asynchronous import AsyncClient
from crawler.db.catalog.still_query import StillFilters, StillQuery
from crawler.db.connection import Row
from crawler.db.paging import PAGE_SIZE, paged
from crawler.db.search import vectors
from crawler.db.views import gallery
from crawler.db.views.catalog import place_at
from crawler.errors import InvalidInputError, PermanentError, TransientError
from crawler.jobs.overviews import LIST_LENGTH
from crawler.vision.models import WORDS
from crawler.web.pages.filters import choices, chosen_in, page_size
from crawler.web.pages.missing import is_missing
from crawler.web.pages.rendering import render
from crawler.web.routing import Client, Db, Segment

_STILLS_PER_PAGE = 60
_NEIGHBOURS = 4

router = APIRouter()


class GalleryQuery(StillQuery):
    sort: gallery.Sort = "newest"

    @model_validator(mode="before")
    @classmethod
    def _without_empty_controls(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value not in ("", [""])}


Shown = Annotated[GalleryQuery, Query()]
_FrameId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}-[0-9]{5,8}$")]


def _in_effect(chosen: dict[str, Any]) -> dict[str, Any]:
    """One set of stills for each video, unless a filter has its own idea of which."""
    names_sets = chosen.keys() & {"sets", "set_id", "job_id", "collection"}
    return chosen if names_sets else chosen | {"sets": "latest"}


async def _prepare(client: AsyncClient, filters: StillFilters) -> None:
    if filters.about:  # listing one has the client score the stills for these words
        await client.frames(**filters.model_dump(exclude_defaults=True), limit=1)


async def _walk(
    client: AsyncClient, filters: StillFilters, sort: gallery.Sort, **how: Any
) -> list[Row]:
    db, store = await client.connections.database(), client.connections.storage.frames
    return await settled(db, store, filters, partial(gallery.walk, db, filters, sort, **how))


@router.get("/frames")
async def frames(request: Request, client: Client, db: Db, query: Shown) -> HTMLResponse:
    chosen, size = chosen_in(request, query), page_size(request, query.limit, _STILLS_PER_PAGE)
    filters = StillFilters.parse(_in_effect(chosen))
    await browsing.check(db, filters)
    anchor = place_at(query.cursor)
    rows, problem = [], None
    try:
        await _prepare(client, filters)
        rows = await _walk(client, filters, query.sort, anchor=anchor, limit=size + 1)
    except (InvalidInputError, PermanentError, TransientError) as error:
        problem = error.stored_message
    held = await vectors.searchable(db, filters, WORDS.name) if filters.about else {}
    stills, following = paged(rows, "frames", size)
    offered = await choices(db, chosen)
    video = offered["video"]
    return render(
        request,
        "frames.html",
        stills=stills,
        problem=problem,
        not_indexed=held.get("not_indexed"),
        following=following,
        marks=await gallery.marks(db, [still["frame_id"] for still in stills]),
        filters=chosen,
        in_effect=_in_effect(chosen),
        sort=query.sort,
        choices=offered,
        sets=await gallery.sets_of(db, video["platform"], video["video_id"]) if video else [],
    )


@router.get("/frame-totals")
async def totals(request: Request, db: Db, query: Shown) -> Row:
    """Apart from the page, which would otherwise wait for every still to be counted."""
    return await gallery.totals(db, StillFilters.parse(_in_effect(chosen_in(request, query))))


@router.post("/frame-marks")
async def marks(
    db: Db, frame_ids: Annotated[list[_FrameId], Body(max_length=PAGE_SIZE)]
) -> dict[str, Row]:
    return await gallery.marks(db, frame_ids)


@router.get("/frames/{frame_id}")
async def frame(
    request: Request, client: Client, db: Db, frame_id: Segment, query: Shown
) -> HTMLResponse:
    """Its neighbours are those in the gallery that the address describes, or else in its set."""
    row, storage = await browsing.still_row(db, frame_id), client.connections.storage
    found, place = browsing.still_of(row, storage), (row["extraction_id"], row["position"])
    chosen, set_id = chosen_in(request, query), frame_id.partition("-")[0]
    view = chosen | {"sort": query.sort} if chosen or "sort" in request.query_params else {}
    filters = StillFilters.parse(
        _in_effect(chosen) if view else {"set_id": set_id, "rejected": "show"}
    )
    await _prepare(client, filters)
    before, after = [
        await _walk(client, filters, query.sort, anchor=place, limit=_NEIGHBOURS, backwards=back)
        for back in (True, False)
    ]
    sets = await gallery.sets_of(db, found.platform, found.video_id)
    return render(
        request,
        "frame.html",
        frame=found,
        mark=(await gallery.marks(db, [frame_id])).get(frame_id),
        is_missing=await asyncio.to_thread(is_missing, storage.frames, row["path"]),
        video=await client.video(found.platform, found.video_id),
        view=view,
        neighbours=[*reversed(before), found, *after],
        own_set=[each for each in sets if each["set_id"] == set_id],
        copies=await gallery.copies_of(db, place, limit=LIST_LENGTH),
    )
