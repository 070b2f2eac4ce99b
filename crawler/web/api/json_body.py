"""Parses a body as JSON, once a count has shown that the result will be small."""

import json
import re
from collections import Counter
from typing import Any

from crawler.errors import InvalidInputError
from crawler.util.text import one_line

MOST_VALUES = 300_000  # twice those of a request whose every list is full
_PART = re.compile(r'(?P<string>"[^"]*"?)\s*(?P<colon>:)?|[\[\]{}]|[^\s"\[\]{},:]+')


def parse_json(body: bytes) -> Any:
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
