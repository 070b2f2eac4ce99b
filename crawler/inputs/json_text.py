"""Reads JSON that a person may have typed, and says where it is wrong."""

import json
import re
from collections.abc import Iterator
from typing import Any

from crawler.inputs.given import GivenFile
from crawler.util.text import one_line

_CONTENT = re.compile(r"\S")
_HINTS = {
    r",\s*[\]}]": "remove the comma before the closing bracket",
    r"\s*(//|/\*|#)": "JSON has no comments",
    r"\s*['\u2018\u201c\u201d\u201e]": "use straight double quotes",
    r"\s*(True|False|None)": "write true, false and null",
    r"\\": "double each backslash",
}


class _RepeatedKeyError(Exception):
    pass


def json_values(file: GivenFile, text: str, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its first line. Keys come trimmed, in small letters.

    People type these files, so a mistake is named by its line, and a repeated key is one.
    """
    decoder = json.JSONDecoder(object_pairs_hook=_tidy_object)
    line, start, end = first_line, 0, 0
    while found := _CONTENT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise file.problem(first_line - 1 + error.lineno, _explained(error)) from None
        except _RepeatedKeyError as error:
            key = str(error)
            places = [*re.finditer(rf'(?i)"\s*{re.escape(key)}\s*"\s*:', text[start:])][:2]
            line += text.count("\n", start, start + places[-1].start()) if places else 0
            raise file.problem(line, f"'{one_line(key, 60)}' is given twice; keep one") from None
        except (RecursionError, ValueError):
            raise file.problem(
                line, "this JSON is nested too deeply, or a number is too long"
            ) from None
        yield line, value


def _tidy_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for spelling, value in pairs:
        key = spelling.strip().lower()
        if key in fields and fields[key] != value:
            raise _RepeatedKeyError(spelling.strip())
        fields[key] = value
    return fields


def _explained(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 80]
    hints = (
        h for sign, h in _HINTS.items() if re.match(sign, after) or re.match(sign, before + after)
    )
    cause = next(hints, error.msg.lower().removesuffix(" at").removesuffix(" starting"))
    return f"this is not valid JSON at column {error.colno}; {cause}"
