"""The two proofs of knowing API_TOKEN: the token itself, and a browser's session."""

from fastapi import Request

from crawler.client.server.serving import ServingClient
from crawler.web.guesses import Guesses

COOKIE = "framecrawl_session"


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
    client: ServingClient = request.app.state.client
    session: str | None = getattr(request.state, "session", None)
    return session is not None and not await client.is_session(session)
