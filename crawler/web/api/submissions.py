"""What a request over HTTP may say, and the warnings that go back to its sender."""

import asyncio
import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from fastapi import HTTPException, Request

from crawler.errors import InvalidInputError
from crawler.models.requests import parse_request
from crawler.settings import Settings
from crawler.util.text import one_line
from crawler.web.routing import read_body

_REQUEST_LIMIT_MB = 16
_warnings: ContextVar[list[str]] = ContextVar("warnings")
MOST_VALUES = 300_000  # twice those of a request whose every list is full
_PART = re.compile(r'(?P<string>"[^"]*"?)\s*(?P<colon>:)?|[\[\]{}]|[^\s"\[\]{},:]+')


async def read_request(request: Request, settings: Settings) -> dict[str, Any]:
    """The body is JSON whatever its stated type, since `curl -d` states another."""
    body = await read_body(request, limit_mb=_REQUEST_LIMIT_MB)
    return await asyncio.to_thread(_checked, body, settings)


def _checked(body: bytes, settings: Settings) -> dict[str, Any]:
    fields: dict[str, Any] = parse_json(body)
    if (source := parse_request(fields).source) and source.path:
        require_allowed(source.path, settings)
    return fields


def require_allowed(path: str, settings: Settings) -> None:
    """A refusal says nothing of what lies outside the folders, not even whether it exists."""
    folders = [
        Path(f.strip()).expanduser() for f in settings.api_source_dirs.split(",") if f.strip()
    ]
    real = Path(os.path.realpath(path))
    if not Path(path).is_absolute() or not any(real.is_relative_to(f.resolve()) for f in folders):
        raise HTTPException(
            403,
            "Over HTTP, source.path has to be an absolute path in a folder that API_SOURCE_DIRS "
            "lists; add its folder there, or send the file to POST /api/uploads.",
        )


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


def parse_json(body: bytes) -> Any:
    """Only once a count has shown that the result will be small."""
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")
        _require_few_values(text)
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidInputError(
            'The body is not JSON; send an object, like {"queries": ["…"]}.'
        ) from None


def _require_few_values(text: str) -> None:
    """Parsed, three bytes of `[],` take seventy."""
    if len(text) <= MOST_VALUES:
        return
    sizes: Counter[str] = Counter()
    name, depth, count = "", 0, 0
    for part in _PART.finditer(text.replace("\\\\", "").replace('\\"', "")):
        first = part.string[part.start()]
        depth += (first in "[{") - (first in "]}")
        if depth <= 0:
            return  # the parser reads no further
        if depth == 1 and part["colon"]:
            name = part["string"][1:-1][:80]
        if first not in "]}":
            count += 1
            sizes[name] += depth > 1
        if count > MOST_VALUES:
            ((largest, size),) = sizes.most_common(1)
            where = f", mostly in {one_line(largest)}" if largest and size > count / 2 else ""
            raise InvalidInputError(
                f"The request has over {MOST_VALUES:,} names and values{where}; "
                "send less at a time."
            )
