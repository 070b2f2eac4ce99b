"""A job's progress as server-sent events."""

import asyncio
import hashlib
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import StreamingResponse

from crawler.errors import FramecrawlError
from crawler.models.status import Progress
from crawler.web.access.sessions import has_signed_out
from crawler.web.api.polling import Poller
from crawler.web.failures import documented
from crawler.web.routing import Client, Segment

router = APIRouter(tags=["jobs"])

_KEEP_ALIVE_S = 10
_MEDIA_TYPE = "text/event-stream"
_RESPONSES: dict[int | str, dict[str, Any]] = {
    **documented(404, 422),
    200: {"description": "Events whose data is a `Progress`", "content": {_MEDIA_TYPE: {}}},
    204: {"description": "The caller has already seen the end"},
}


@router.get("/api/jobs/{job_id}/events", response_class=Response, responses=_RESPONSES)
async def follow_job(
    client: Client, request: Request, job_id: Segment, last_event_id: Annotated[str, Header()] = ""
) -> Response:
    """A `progress` event for each change, and an `end` event once the whole tree has finished."""
    progress = await client.progress(job_id)
    if progress.finished and last_event_id == _id_of("end", progress):
        return Response(status_code=204)  # which stops a browser from reconnecting
    return StreamingResponse(
        _while_signed_in(request, events(request.app.state.poller, progress, last_event_id)),
        media_type=_MEDIA_TYPE,
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )


async def events(
    poller: Poller, progress: Progress, last_id: str, keep_alive_s: float = _KEEP_ALIVE_S
) -> AsyncGenerator[str]:
    """Each event holds the whole state, so the latest one makes up for any that were missed."""
    with poller.following(progress) as follower:
        while not follower.is_dropped:
            follower.woken.clear()
            progress = follower.progress
            if _id_of("progress", progress) != last_id:
                last_id = _id_of("progress", progress)
                yield _event("progress", progress)
            else:
                yield ": keep-alive\n\n"
            if progress.finished:
                yield _event("end", progress)
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(keep_alive_s):
                    await follower.woken.wait()


async def _while_signed_in(request: Request, stream: AsyncGenerator[str]) -> AsyncIterator[str]:
    async with aclosing(stream):
        async for text in stream:
            with suppress(FramecrawlError):  # an outage signs nobody out
                # A caller who leaves would otherwise break off a query, and cost its connection.
                if await asyncio.shield(has_signed_out(request)):
                    return
            yield text


def _id_of(name: str, progress: Progress) -> str:
    return hashlib.sha256(f"{name} {progress.model_dump_json()}".encode()).hexdigest()[:16]


def _event(name: str, progress: Progress) -> str:
    return f"id: {_id_of(name, progress)}\nevent: {name}\ndata: {progress.model_dump_json()}\n\n"
