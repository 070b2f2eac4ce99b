"""Adds the pages and their files to the application."""

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from crawler.web.pages import catalog, jobs
from crawler.web.pages.rendering import STATIC, render

_router = APIRouter()


@_router.get("/sign-in")
async def sign_in(request: Request) -> HTMLResponse:
    asked = request.query_params
    return render(request, "sign_in.html", next=asked.get("next", "/"), failed="failed" in asked)


def add_pages(app: FastAPI) -> None:
    for router in (jobs.router, catalog.router, _router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
