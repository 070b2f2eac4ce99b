"""Turns away strangers, and other sites' pages, before any route sees them."""

import ipaddress
import os
import re
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from crawler.errors import FramecrawlError
from crawler.web.access.sessions import is_signed_in
from crawler.web.failures import failure, is_for_programs

_OPEN = re.compile(r"/(healthz|sign-in|sign-out|static/.*)")
_READING = ("GET", "HEAD")
_FROM_A_PROXY = ("forwarded", "x-forwarded-for", "x-real-ip")


class Guard:
    def __init__(self, app: ASGIApp, has_token: bool) -> None:
        self._app = app
        self._has_token = has_token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        # Any site can point a name of its own at 127.0.0.1. With a token, that gains it nothing.
        if not self._has_token and not is_loopback_host(request.headers.get("host", "")):
            message = "Open this server as localhost or 127.0.0.1; other names need API_TOKEN set."
            return failure(request, 403, "forbidden", message)
        if _is_from_another_site(request):
            message = "Another site's page cannot use this server; open the server's own address."
            return failure(request, 403, "forbidden", message)
        if _OPEN.fullmatch(request.scope["path"]):
            return None
        if not self._has_token:
            objection = _objection_to_caller(request)
            return failure(request, 403, "forbidden", objection) if objection else None
        try:
            return None if await is_signed_in(request) else _ask_for_token(request)
        except FramecrawlError as error:
            # Not its own message, which names the database to a caller who may be anyone.
            message = "Sessions cannot be checked while the database is down; try again later."
            return failure(request, 503, error.error_type, message)


def _objection_to_caller(request: Request) -> str | None:
    if request.scope["server"][1] is None:
        return None  # it came through no port, and so from inside this process
    if (account := request.state.caller.account) is None:
        return "This system does not tell which account is calling; set API_TOKEN on the server."
    if account not in (0, os.geteuid()):
        return "This server answers only its own account and root; to share it, set API_TOKEN."
    if any(name in request.headers for name in _FROM_A_PROXY):
        return "A proxy could pass on anyone's request; to use one, set API_TOKEN on the server."
    return None


def is_loopback_host(host: str) -> bool:
    if not (parts := re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(:[0-9]*)?", host.lower())):
        return False
    name = parts[1] or parts[2].removesuffix(".")
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.rpartition(".")[2] == "localhost"


def _is_from_another_site(request: Request) -> bool:
    """A page can forge none of these headers, and programs send none."""
    headers = request.headers
    if (site := headers.get("sec-fetch-site")) == "same-origin":
        return False
    if site in ("cross-site", "same-site"):
        is_a_link = request.method in _READING and headers.get("sec-fetch-dest") == "document"
        return not is_a_link
    if (origin := headers.get("origin")) is None:
        return False
    forwarded = headers.get("x-forwarded-host", "").partition(",")[0].strip()
    own = {host.lower() for host in (headers.get("host"), forwarded) if host}
    return origin.lower().partition("://")[2] not in own


def _ask_for_token(request: Request) -> Response:
    if is_for_programs(request):
        message = "Send this server's API_TOKEN in a header: `Authorization: Bearer TOKEN`."
        response = failure(request, 401, "unauthorized", message)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    query = request.scope["query_string"].decode("latin-1")
    here = request.scope["path"] + (f"?{query}" if query else "")
    afterwards = here if request.method in _READING else "/"
    return RedirectResponse(f"/sign-in?{urlencode({'next': afterwards})}", 303)
