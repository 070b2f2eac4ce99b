"""Turns a template into a response. Every value is escaped."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from crawler.client import wording
from crawler.jobs.kinds import KINDS
from crawler.models.periods import spelled
from crawler.util.text import clock, plural, printable
from crawler.web.pages import links

STATIC = Path(__file__).parent.parent / "static"


@cache
def _asset(name: str) -> str:
    """An address that changes with the file, so that no browser keeps an old one."""
    return f"/static/{name}?v={hashlib.sha256((STATIC / name).read_bytes()).hexdigest()[:10]}"


_templates = Environment(
    loader=PackageLoader("crawler.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(links=links, asset=_asset, kinds=KINDS)
_templates.filters.update(
    ago=wording.ago,
    from_now=wording.from_now,
    due=wording.due,
    period=spelled,
    webhook_state=wording.webhook_state,
    span=wording.span,
    shortfall_reasons=wording.shortfall_reasons,
    restart_note=wording.restart_note,
    clock=clock,
    plural=plural,
    printable=printable,
    number="{:,}".format,
)


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> HTMLResponse:
    has_sign_in = bool(request.app.state.client.settings.api_token)
    page = _templates.get_template(template).render(has_sign_in=has_sign_in, **values)
    return HTMLResponse(page, status, headers={"Cache-Control": "no-store"})
