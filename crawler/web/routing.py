"""What routes take. An id may hold any character, even a slash, in one segment of a path."""

from typing import Annotated
from urllib.parse import quote, unquote, unquote_to_bytes

from fastapi import Depends, Query, Request
from pydantic import BeforeValidator
from starlette.types import ASGIApp, Receive, Scope, Send

from crawler.client.asynchronous import AsyncClient
from crawler.db.catalog.still_query import StillQuery
from crawler.db.connection import Database
from crawler.db.paging import PAGE_SIZE
from crawler.errors import InvalidInputError, TooLargeError
from crawler.util.text import one_line


def _client_of(request: Request) -> AsyncClient:
    client: AsyncClient = request.app.state.client
    return client


async def _database_of(request: Request) -> Database:
    return await _client_of(request).connections.database()


# Browsers resolve the segments `.` and `..`, however they are encoded. No id holds a NUL.
_DOTS_SPELLED = {".": ".\0", "..": "..\0"}
_DOTS_READ = {spelled: dots for dots, spelled in _DOTS_SPELLED.items()}


def _decoded(segment: str) -> str:
    text = unquote(segment)
    return _DOTS_READ.get(text, text)


Client = Annotated[AsyncClient, Depends(_client_of)]
Db = Annotated[Database, Depends(_database_of)]
Limit = Annotated[int, Query(ge=1, le=PAGE_SIZE)]
Cursor = Annotated[str | None, Query(description="From the `next` of the previous reply")]
Wanted = Annotated[StillQuery, Query()]
Segment = Annotated[str, BeforeValidator(_decoded)]
"""A path parameter, as it was before it was percent-encoded."""


async def refuse_unknown_filters(request: Request) -> None:
    """A misspelt one would give everything. Routes that take none ignore what they are sent."""
    if not request.query_params:
        return
    operations = request.app.openapi()["paths"].get(request.scope["route"].path_format, {})
    parameters = operations.get(request.method.lower(), {}).get("parameters", [])
    known = [parameter["name"] for parameter in parameters if parameter["in"] == "query"]
    if known and (unknown := [name for name in request.query_params if name not in known]):
        raise InvalidInputError(
            f"There is no parameter '{one_line(unknown[0], 80)}'; choose from {', '.join(known)}."
        )


def path_of(*segments: str) -> str:
    return "".join(f"/{quote(_DOTS_SPELLED.get(part, part), safe='')}" for part in segments)


class EncodedSegments:
    """Routes on the path as it was sent. The server's own decoding turns `%2F` into a slash."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            segments = (unquote_to_bytes(part) for part in scope["raw_path"].split(b"/"))
            scope = {**scope, "path": "/".join(quote(part, safe="") for part in segments)}
        await self._app(scope, receive, send)


async def read_body(request: Request, *, limit_mb: float) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit_mb * 1e6:
            raise TooLargeError(f"The request is over {limit_mb:g} MB; send less at a time.")
    return bytes(body)
