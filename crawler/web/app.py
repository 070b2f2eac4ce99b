"""Puts the application together, and runs it beside a command's other work."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import cache, partial

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from crawler.client.asynchronous import AsyncClient
from crawler.web import failures
from crawler.web.access import sessions
from crawler.web.access.callers import CallerProtocol
from crawler.web.access.guard import Guard
from crawler.web.access.guesses import Guesses
from crawler.web.api import catalog, events, exports, jobs, metrics, search, status, uploads
from crawler.web.api.polling import Poller
from crawler.web.api.schema import describe
from crawler.web.headers import Protections
from crawler.web.pages import catalog as catalog_pages
from crawler.web.pages import gallery
from crawler.web.pages import jobs as job_pages
from crawler.web.pages.rendering import STATIC
from crawler.web.routing import EncodedSegments, refuse_unknown_filters

_DRAIN_S = 2


def create_app(client: AsyncClient) -> FastAPI:
    app = FastAPI(
        title="framecrawl",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.client = client
    app.state.poller = Poller(client)
    for routes in (jobs, events, uploads, catalog, search, exports, status):
        app.include_router(
            routes.router,
            responses=failures.documented(401, 403, 503),
            dependencies=[Depends(refuse_unknown_filters)],
        )
    app.include_router(metrics.router, responses=failures.documented(401, 403))
    failures.explain_in(app)
    token = client.settings.api_token
    app.state.guesses = Guesses(token) if token else None
    app.openapi = cache(partial(describe, app, needs_token=bool(token)))  # type: ignore[method-assign]
    # The last one added is the first to see a request.
    app.add_middleware(Guard, has_token=bool(token))
    app.add_middleware(EncodedSegments)
    app.add_middleware(Protections)
    for pages in (sessions, job_pages, gallery, catalog_pages):
        app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the command handles them


@asynccontextmanager
async def serving(client: AsyncClient, listener: socket.socket) -> AsyncIterator[None]:
    app = create_app(client)
    config = uvicorn.Config(
        app,
        http=CallerProtocol,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_DRAIN_S,
    )
    server = _GuestServer(config)
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        app.state.poller.close()
        # A paused video player never finishes its download, and cutting it off is no error.
        logging.getLogger("uvicorn.error").disabled = True
        server.should_exit = True
        await running
