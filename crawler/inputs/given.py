"""A file that a user hands to a command, or pipes into it."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crawler.errors import InvalidInputError
from crawler.util.decoding import UndecodableError, decode
from crawler.util.text import one_line, printable

LARGEST_FILE_MB = 32

_CODE_FENCE = re.compile(r"(?m)^```\w* *$")  # around text that was copied from a chat

_CONTENT = re.compile(r"\S")
_HINTS = {
    r",\s*[\]}]": "remove the comma before the closing bracket",
    r"\s*(//|/\*|#)": "JSON has no comments",
    r"\s*['\u2018\u201c\u201d\u201e]": "use straight double quotes",
    r"\s*(True|False|None)": "write true, false and null",
    r"\\": "double each backslash",
}


@dataclass(frozen=True)
class GivenFile:
    name: str
    suffix: str
    data: bytes

    def text(self) -> str:
        try:
            return _CODE_FENCE.sub("", decode(self.data))
        except UndecodableError as error:
            raise self.problem(error.line, str(error)) from None

    def problem(self, line: int, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.name}, line {line}: {cause}.")


def read_given(path: Path) -> GivenFile:
    """Read `path` whole, or standard input for `-`."""
    is_piped = str(path) == "-"
    name = "Standard input" if is_piped else printable(str(path))
    limit = LARGEST_FILE_MB * 2**20
    try:
        if is_piped:
            data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > limit:
        raise InvalidInputError(f"{name} is over {LARGEST_FILE_MB} MB; split it.")
    return GivenFile(name, path.suffix.lower(), data)


class _RepeatedKeyError(Exception):
    pass


def json_values(file: GivenFile, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its first line. Keys come trimmed, in small letters.

    People type these files, so a mistake is named by its line, and a repeated key is one.
    """
    decoder = json.JSONDecoder(object_pairs_hook=_tidy_object)
    line, start, end = 1, 0, 0
    while found := _CONTENT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise file.problem(error.lineno, _explained(error)) from None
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
