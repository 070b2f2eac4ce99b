"""The two proofs of knowing API_TOKEN: the token itself, and a browser's session."""

import hmac
import re
import secrets
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from crawler.client.asynchronous import AsyncClient
from crawler.db import web_sessions
from crawler.errors import FramecrawlError, InvalidInputError, ServiceUnavailableError
from crawler.web.access.guesses import Guesses
from crawler.web.pages.rendering import render
from crawler.web.routing import Client, read_body

router = APIRouter()

_FORM_LIMIT_MB = 0.1
_MOST_FIELDS = 20
_SESSION_S = 7 * 86_400
_SESSION = re.compile(r"[0-9a-f]{64}")
COOKIE = "framecrawl_session"


@router.get("/sign-in")
async def sign_in_page(request: Request) -> Response:
    asked = request.query_params
    return render(request, "sign_in.html", next=asked.get("next", "/"), failed="failed" in asked)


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
    await _end_session(client, request)  # no sign-out could reach it later
    db, session = await client.connections.database(), secrets.token_hex(32)
    await web_sessions.start(db, _digest(client, session), lasting_s=_SESSION_S)
    response.set_cookie(
        COOKIE,
        session,
        max_age=_SESSION_S,
        httponly=True,
        samesite="lax",
        secure=_is_over_https(request),
    )
    return response


@router.post("/sign-out")
async def sign_out(client: Client, request: Request) -> Response:
    try:
        await _end_session(client, request)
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


async def is_token(request: Request, given: str) -> bool:
    guesses: Guesses = request.app.state.guesses
    return await guesses.is_right(request, given)


async def is_signed_in(request: Request) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and await is_token(request, given):
        return True
    request.state.session = request.cookies.get(COOKIE, "")
    return not await has_signed_out(request)


async def has_signed_out(request: Request) -> bool:
    """Whether the request relies on a session, and that is not open."""
    client: AsyncClient = request.app.state.client
    session: str | None = getattr(request.state, "session", None)
    if session is None:
        return False
    if not _SESSION.fullmatch(session):
        return True
    db = await client.connections.database()
    return not await web_sessions.is_open(db, _digest(client, session))


async def _end_session(client: AsyncClient, request: Request) -> None:
    if _SESSION.fullmatch(session := request.cookies.get(COOKIE, "")):
        await web_sessions.end(await client.connections.database(), _digest(client, session))


def _digest(client: AsyncClient, session: str) -> str:
    """What is stored of a session. Under another token it differs, which ends every session."""
    token = client.settings.api_token or ""
    return hmac.digest(token.encode(), session.encode(), "sha256").hex()
