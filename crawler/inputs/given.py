"""A file that a user hands to a command, or pipes into it."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.util.decoding import UndecodableError, decode
from crawler.util.text import printable

LARGEST_FILE_MB = 32

_CODE_FENCE = re.compile(r"(?m)^```\w* *$")  # around text that was copied from a chat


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
