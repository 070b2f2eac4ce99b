"""A producer's own JSON object, which comes back in its job and in every message about it."""

import json
import math
import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

MOST_BYTES = 4096
MOST_LEVELS = 64
_TOO_LARGE = f"should be at most {MOST_BYTES:,} bytes as compact JSON"
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def checked_metadata(given: object) -> dict[str, Any]:
    """Return it as the database will give it back, so that a replay compares equal."""
    if not isinstance(given, dict):
        raise ValueError('should be an object, like {"order": 17}')
    values = 0

    def stored(value: object, level: int) -> Any:
        nonlocal values
        if (values := values + 1) > MOST_BYTES:
            raise ValueError(_TOO_LARGE)
        if isinstance(value, dict | list | tuple) and level > MOST_LEVELS:
            raise ValueError(f"should be nested at most {MOST_LEVELS} deep")
        match value:
            case dict() if all(isinstance(key, str) for key in value):
                return {stored(k, level): stored(v, level + 1) for k, v in value.items()}
            case list() | tuple():
                return [stored(each, level + 1) for each in value]
            case str() if _UNSTORABLE.search(value):
                raise ValueError("should hold no NUL character and no lone surrogate")
            case float() if math.isfinite(value):
                return int(Decimal(str(value))) if abs(value) >= 1e16 else value
            case str() | int() | None:
                return value
        raise ValueError("should hold only what JSON can, and so no NaN or infinity")

    metadata: dict[str, Any] = stored(given, 1)
    if len(json.dumps(metadata, ensure_ascii=False, separators=(",", ":")).encode()) > MOST_BYTES:
        raise ValueError(_TOO_LARGE)
    return metadata


Metadata = Annotated[
    dict[str, Any], PlainValidator(checked_metadata), WithJsonSchema({"type": "object"})
]
