"""Reads `.env`. Its messages name the line and never the value, which may be a secret."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import Binding, parse_stream

from crawler.errors import InvalidInputError
from crawler.util.decoding import UndecodableError, decode_exactly

_LARGEST_FILE_MB = 1
# How shells set a variable, and the invisible characters that come with pasted text.
_PREFIX = re.compile(r"(?im)^[^\S\n]*\u200b*(?:(?:export|set)[^\S\n]+|\$env:)?(?=\w+[^\S\n]*=)")
_CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e")


def read_env_file(path: Path, names: Iterable[str]) -> dict[str, str]:
    """The variables that have a value, by their names in small letters.

    Other tools share the file, so only a faulty line that sets one of `names` is an error.
    """
    text = _PREFIX.sub("", _text_of(path))
    ours = re.compile(
        rf"(?im)^[^\w#\n]*(?:(?:export|setx?)\W+)?((?:{'|'.join(names)})(?:__\w+)?)\b"
    )
    for binding in parse_stream(io.StringIO(text)):
        source = binding.original.string
        if (found := ours.search(source)) and (fault := _fault(binding, found[1].upper())):
            line = binding.original.line + source.count("\n", 0, found.start())
            raise InvalidInputError(f"{path}, line {line}: {fault}.")
    values = {name.lower(): value for name, value in dotenv_values(stream=_readable(text)).items()}
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def _text_of(path: Path) -> str:
    limit = _LARGEST_FILE_MB * 2**20
    try:
        if not (path.is_file() or path.is_fifo()):  # a folder of that name is a virtualenv
            return ""
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InvalidInputError(
                f"{path} is over {_LARGEST_FILE_MB} MB; keep only settings in it."
            )
        return decode_exactly(data)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None
    except UndecodableError as error:
        raise InvalidInputError(f"{path}, line {error.line}: {error}.") from None


def _readable(text: str) -> io.StringIO:
    """Leaves out other tools' faulty lines, which the library would warn about."""
    bindings = parse_stream(io.StringIO(text))
    return io.StringIO("\n".join(b.original.string for b in bindings if not b.error))


def _fault(binding: Binding, name: str) -> str | None:
    if binding.error or binding.value is None:
        return f"write it as {name}=value, with any quotes closed"
    if (binding.key or "").upper() != name:
        is_swallowed = "\n" in binding.value
        return (
            f"{name} is inside a quote that opens above"
            if is_swallowed
            else f"write it as {name}=value"
        )
    if binding.value.startswith(_CURLY_QUOTES):
        return f"{name} is in curly quotes; use straight ones"
    if re.search(r"[\x00-\x1f]", binding.value.strip()) and not binding.value.startswith("{"):
        return f"{name} holds a line break or an escape such as \\t; put paths in single quotes"
    return None
