"""Turns every failure into a reply: JSON for programs, and a page for people."""

import re
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path

from crawler.errors import (
    ConflictError,
    ForbiddenError,
    FramecrawlError,
    InvalidInputError,
    NotFoundError,
    TooLargeError,
)
from crawler.util.text import one_line
from crawler.web.headers import PROTECTIONS
from crawler.web.pages.rendering import render

_FOR_PROGRAMS = re.compile(r"/(api(/.*)?|healthz|metrics|openapi\.json)")
_STATUS_OF = {
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    TooLargeError: 413,
    InvalidInputError: 422,
}
_MEANINGS = {
    401: "API_TOKEN is set, and was not sent",
    403: "Another account, another site's page or host name, or a path outside API_SOURCE_DIRS",
    404: "Nothing has that id",
    409: "The job_id belongs to a different request",
    413: "The body is over its limit",
    416: "The range lies outside the file",
    422: "The request is invalid",
    503: "The database, the queue or the storage cannot be used",
}
_ROUTING = {
    404: ("not_found", "There is nothing at this address."),
    405: ("method_not_allowed", "This address does not take that method; see /openapi.json."),
}


class Problem(BaseModel):
    error_type: str
    message: str


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def is_for_programs(request: Request) -> bool:
    return bool(_FOR_PROGRAMS.fullmatch(request.scope["path"]))


def failure(request: Request, status: int, error_type: str, message: str) -> Response:
    if not is_for_programs(request):
        title = HTTPStatus(status).phrase.capitalize()
        return render(
            request, "error.html", status=status, code=status, title=title, message=message
        )
    return JSONResponse(Problem(error_type=error_type, message=message).model_dump(), status)


def explain_in(app: FastAPI) -> None:
    for kind in (
        FramecrawlError,
        RequestValidationError,
        HTTPException,
        ClientDisconnect,
        Exception,
    ):
        app.add_exception_handler(kind, _explained)


async def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, FramecrawlError):
        status = next((s for kind, s in _STATUS_OF.items() if isinstance(error, kind)), 503)
        return failure(request, status, error.error_type, error.stored_message)
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        complaint = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        message = one_line(f"Invalid {problem['loc'][-1]}: {complaint}.", 300)
        return failure(request, 422, "invalid_input", message)
    if isinstance(error, HTTPException):
        general = HTTPStatus(error.status_code).name.lower(), str(error.detail)
        is_bare = error.detail == HTTPStatus(error.status_code).phrase
        reason = _ROUTING.get(error.status_code, general) if is_bare else general
        response = failure(request, error.status_code, *reason)
        response.headers.update(error.headers or {})
        if error.status_code == 405 and (methods := _documented_methods(request)):
            response.headers["Allow"] = ", ".join(methods)  # the router names one route's only
        return response
    if isinstance(error, ClientDisconnect):
        return Response(status_code=400)
    response = failure(request, 500, "internal_error", "The server failed; its output says why.")
    response.headers.update(PROTECTIONS)  # this reply alone passes through no middleware
    return response


def _documented_methods(request: Request) -> list[str]:
    return [
        method.upper()
        for template, operations in request.app.openapi()["paths"].items()
        if compile_path(template)[0].fullmatch(request.scope["path"])
        for method in operations
    ]
