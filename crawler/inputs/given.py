"""A file that a user hands to a command, or pipes into it."""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from crawler.errors import InvalidInputError
from crawler.util.decoding import UndecodableError, decode_chunks
from crawler.util.text import one_line, printable

LARGEST_FILE_MB = 32
LARGEST_FILE_BYTES = LARGEST_FILE_MB * 2**20
TOO_LONG = f"this entry is over {LARGEST_FILE_MB} MB; give each row a line of its own"

_CHUNK_BYTES = 2**20
_CODE_FENCE = re.compile(r"(?m)^```\w* *$")  # around text that was copied from a chat

_CONTENT = re.compile(r"\S")
_HINTS = {
    r",\s*[\]}]": "remove the comma before the closing bracket",
    r"\s*(//|/\*|#)": "JSON has no comments",
    r"\s*['\u2018\u201c\u201d\u201e]": "use straight double quotes",
    r"\s*(True|False|None)": "write true, false and null",
    r"\\": "double each backslash",
}


class GivenFile:
    """It is read once, from its start: as bytes, as text or as lines."""

    def __init__(self, name: str, suffix: str, stream: BinaryIO) -> None:
        self.name, self.suffix, self._stream = name, suffix, stream
        self.head = self._read(_CHUNK_BYTES)

    def data(self, remedy: str = "split it") -> bytes:
        if len(data := self.head + self._read(LARGEST_FILE_BYTES)) > LARGEST_FILE_BYTES:
            raise InvalidInputError(f"{self.name} is over {LARGEST_FILE_MB} MB; {remedy}.")
        return data

    def text(self) -> str:
        return "".join(self._lines([self.data()]))

    def lines(self) -> Iterator[str]:
        return self._lines(chain([self.head], iter(partial(self._read, _CHUNK_BYTES), b"")))

    def problem(self, line: int, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.name}, line {line}: {cause}.")

    def _lines(self, chunks: Iterable[bytes]) -> Iterator[str]:
        rest, count = "", 0
        try:
            for text in decode_chunks(chunks):
                whole, end, rest = (rest + text).rpartition("\n")
                count += whole.count("\n") + len(end)
                if len(rest) > LARGEST_FILE_BYTES:
                    raise self.problem(count + 1, TOO_LONG)
                yield from io.StringIO(_CODE_FENCE.sub("", whole + end))
        except UndecodableError as error:
            raise self.problem(error.line, str(error)) from None
        yield from io.StringIO(_CODE_FENCE.sub("", rest))

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except OSError as error:
            raise _unreadable(self.name, error) from None


@contextmanager
def open_given(path: Path) -> Iterator[GivenFile]:
    """`-` is standard input."""
    if str(path) == "-":
        yield GivenFile("Standard input", "", sys.stdin.buffer if sys.stdin else io.BytesIO())
        return
    name = printable(str(path))
    try:
        stream = path.open("rb")
    except OSError as error:
        raise _unreadable(name, error) from None
    with stream:
        yield GivenFile(name, path.suffix.lower(), stream)


def _unreadable(name: str, error: OSError) -> InvalidInputError:
    return InvalidInputError(f"Cannot read {name}: {error.strerror}.")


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
