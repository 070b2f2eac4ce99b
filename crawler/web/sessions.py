"""Signing a browser in and out."""

import re
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from crawler.client.server.sessions import SESSION_S
from crawler.errors import FramecrawlError, InvalidInputError, ServiceUnavailableError
from crawler.web.bodies import read_body
from crawler.web.credentials import COOKIE, is_token
from crawler.web.routing import Client

router = APIRouter(include_in_schema=False)

_FORM_LIMIT_MB = 0.1
_MOST_FIELDS = 20


@router.post("/sign-in")
async def sign_in(client: Client, request: Request) -> Response:
    body = await read_body(request, limit_mb=_FORM_LIMIT_MB)
    try:
        form = dict(parse_qsl(body.decode(errors="replace"), max_num_fields=_MOST_FIELDS))
    except ValueError:
        raise InvalidInputError("The form has too many fields; send token and next.") from None
    afterwards = own_path(form.get("next", "/"))
    response = RedirectResponse(afterwards, 303)
    if client.settings.api_token is None:
        return response
    if not await is_token(request, form.get("token", "")):
        return RedirectResponse(f"/sign-in?{urlencode({'next': afterwards, 'failed': 1})}", 303)
    await client.end_session(request.cookies.get(COOKIE, ""))  # no sign-out could reach it later
    response.set_cookie(
        COOKIE,
        await client.start_session(),
        max_age=SESSION_S,
        httponly=True,
        samesite="lax",
        secure=_is_over_https(request),
    )
    return response


@router.post("/sign-out")
async def sign_out(client: Client, request: Request) -> Response:
    try:
        await client.end_session(request.cookies.get(COOKIE, ""))
    except FramecrawlError:  # whose message names the database, and this route is open
        raise ServiceUnavailableError(
            "The database is down, so you are still signed in; sign out once it is back."
        ) from None
    response = RedirectResponse("/sign-in" if client.settings.api_token else "/", 303)
    response.delete_cookie(COOKIE, httponly=True)
    return response


def own_path(target: str) -> str:
    """Browsers read a backslash as a slash and drop tabs, so either could spell `//host`."""
    return target if re.fullmatch(r"/(?!/)[^\\\x00-\x1f\x7f]{0,4000}", target) else "/"


def _is_over_https(request: Request) -> bool:
    """As the browser sees it: any encryption ends at a proxy."""
    told = request.headers.get("origin") or request.headers.get("x-forwarded-proto", "")
    return told.startswith("https")
