"""Puts the application together."""

from functools import cache, partial

from fastapi import FastAPI

from crawler.client.server.serving import ServingClient
from crawler.web import failures, sessions
from crawler.web.api import catalog, events, jobs, metrics, similar, status, uploads, watches
from crawler.web.api.polling import Poller
from crawler.web.api.schema import describe
from crawler.web.guard import Guard
from crawler.web.guesses import Guesses
from crawler.web.headers import Protections
from crawler.web.pages.site import add_pages
from crawler.web.routing import EncodedSegments


def create_app(client: ServingClient) -> FastAPI:
    app = FastAPI(
        title="framecrawl",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.client = client
    app.state.poller = Poller(client)
    for routes in (jobs, events, uploads, catalog, similar, watches, status):
        app.include_router(routes.router, responses=failures.documented(401, 403, 503))
    app.include_router(metrics.router, responses=failures.documented(401, 403))
    failures.explain_in(app)
    token = client.settings.api_token
    app.state.guesses = Guesses(token) if token else None
    app.openapi = cache(partial(describe, app, needs_token=bool(token)))  # type: ignore[method-assign]
    # The last one added is the first to see a request.
    app.add_middleware(Guard, has_token=bool(token))
    app.add_middleware(EncodedSegments)
    app.add_middleware(Protections)
    app.include_router(sessions.router)
    add_pages(app)
    return app
