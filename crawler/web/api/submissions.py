"""Reads a request over HTTP, and collects the warnings that go back to its sender."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from fastapi import Request

from crawler.inputs.remote import REQUEST_LIMIT_MB, checked_request, parse_json
from crawler.settings import Settings
from crawler.web.routing import read_body

_warnings: ContextVar[list[str]] = ContextVar("warnings")


async def read_request(request: Request, settings: Settings) -> dict[str, Any]:
    """The body is JSON whatever its stated type, since `curl -d` states another."""
    body = await read_body(request, limit_mb=REQUEST_LIMIT_MB)
    return await asyncio.to_thread(_checked, body, settings)


def _checked(body: bytes, settings: Settings) -> dict[str, Any]:
    fields: dict[str, Any] = parse_json(body)
    checked_request(fields, settings)
    return fields


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """What the client warns of on behalf of this request, whatever others do meanwhile."""
    logging.getLogger("framecrawl").addFilter(_collect)
    token = _warnings.set([])
    try:
        yield _warnings.get()
    finally:
        _warnings.reset(token)


def _collect(record: logging.LogRecord) -> bool:
    if (warnings := _warnings.get(None)) is not None:
        warnings.append(record.getMessage())
    return True
