"""What a request from another program may say, whether over HTTP or on the stream."""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

from crawler.errors import ForbiddenError, InvalidInputError
from crawler.models.requests import JobRequest, parse_request
from crawler.settings import Settings
from crawler.util.text import one_line

REQUEST_LIMIT_MB = 16
MOST_VALUES = 300_000  # twice those of a request whose every list is full
_PART = re.compile(r'(?P<string>"[^"]*"?)\s*(?P<colon>:)?|[\[\]{}]|[^\s"\[\]{},:]+')


def checked_request(fields: object, settings: Settings) -> JobRequest:
    request = parse_request(fields)
    if request.source and request.source.path:
        _require_allowed(request.source.path, settings)
    return request


def _require_allowed(path: str, settings: Settings) -> None:
    """A refusal says nothing of what lies outside the folders, not even whether it exists."""
    real, folders = Path(os.path.realpath(path)), settings.source_dirs
    if not Path(path).is_absolute() or not any(real.is_relative_to(f.resolve()) for f in folders):
        raise ForbiddenError(
            "Over HTTP or a stream, source.path has to be an absolute path in a folder that "
            "API_SOURCE_DIRS lists; add its folder there, or send the file to POST /api/uploads."
        )


def parse_json(body: bytes) -> Any:
    """Only once a count has shown that the result will be small."""
    try:
        text = body.decode(json.detect_encoding(body), "surrogatepass")
        _require_few_values(text)
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidInputError(
            'The request is not JSON; send an object, like {"queries": ["…"]}.'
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
