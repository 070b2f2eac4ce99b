"""A file that a user hands to a command, or pipes into it."""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from crawler.errors import InvalidInputError
from crawler.util.decoding import UndecodableError, decode_chunks
from crawler.util.text import printable

LARGEST_FILE_MB = 32
LARGEST_FILE_BYTES = LARGEST_FILE_MB * 2**20
TOO_LONG = f"this entry is over {LARGEST_FILE_MB} MB; give each row a line of its own"

_CHUNK_BYTES = 2**20
_CODE_FENCE = re.compile(r"(?m)^```\w* *$")  # around text that was copied from a chat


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
