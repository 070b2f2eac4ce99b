"""Turns the bytes of a user's text file into text. Code pages are refused, never guessed."""

import json
import re

_LINE_END = re.compile(r"\r\r\n|\r\n?|[\u2028\u2029\x85]")


class UndecodableError(ValueError):
    def __init__(self, text_before: str) -> None:
        super().__init__("this is not UTF-8; save the file as UTF-8 (in Excel, as 'CSV UTF-8')")
        self.line = _LINE_END.sub("\n", text_before).count("\n") + 1


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32 as `json.loads` does, and give it plain line ends."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise UndecodableError(error.object[: error.start].decode(error.encoding)) from None
    if "\0" in text:  # valid, but only binary files hold it
        raise UndecodableError(text.partition("\0")[0])
    # Joined files keep their marks, and DOS tools end a file with Ctrl-Z.
    return _LINE_END.sub("\n", text.replace("\ufeff", "").rstrip("\x1a"))
