"""Turns the bytes of a user's text file into text. Code pages are refused, never guessed."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

_LINE_END = re.compile(r"\r\r\n|\r\n?|[\u2028\u2029\x85]")


class UndecodableError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("this is not UTF-8; save the file as UTF-8 (in Excel, as 'CSV UTF-8')")
        self.line = line


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32 as `json.loads` does, and give it plain line ends."""
    return "".join(decode_chunks([data]))


def decode_chunks(chunks: Iterable[bytes]) -> Iterator[str]:
    """The same, for a file of any length."""
    first = next(remaining := iter(chunks), b"")
    decoder, line, rest = codecs.getincrementaldecoder(json.detect_encoding(first))(), 1, ""
    for chunk in chain([first], remaining, [None]):
        try:
            text = rest + decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeDecodeError as error:
            text = rest + error.object[: error.start].decode(error.encoding, "ignore") + "\0"
        # A line end may go on in the next chunk, and DOS tools end a file with Ctrl-Z.
        cut = len(text.rstrip("\x1a" if chunk is None else "\r\x1a"))
        # Joined files keep their marks.
        text, rest = _LINE_END.sub("\n", text[:cut].replace("\ufeff", "")), text[cut:]
        before, nul, _ = text.partition("\0")  # which is valid, but only binary files hold it
        line += before.count("\n")
        if nul:
            raise UndecodableError(line)
        yield text
