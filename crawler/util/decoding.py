"""Turns the bytes of a text file into text, whichever program saved them."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # first, since it starts with the mark of UTF-16
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# As in browsers, these labels stand for the larger sets that their users really write.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_LINE_END = re.compile(r"\r\r\n|\r\n?|[\u2028\u2029\x85]")
_DAMAGE = re.compile("[\0\ufffd]")
# What other alphabets look like when they are taken for Windows-1252.
_NOT_WESTERN = re.compile(
    r"[\xa1-\xff]{4}|[\xc0-\xff]{3}|[a-z][¹³¿¾¥£ƒ‡‰ŸŽŠ]+[a-z]|[\xc2-\xc5][\x80-\xbf]|â€"
)


class UndecodableError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("this is not UTF-8, UTF-16 or Western text; save the file as UTF-8")
        self.line = line


def decode(data: bytes, declared: Iterable[str] = ()) -> str:
    """The likeliest reading, with plain line ends. What is unreadable becomes U+FFFD.

    Declarations are often wrong, so they count only where the bytes are not plainly Unicode.
    """
    return _decode(data, declared)[0]


def decode_exactly(data: bytes) -> str:
    """As `decode`, but raises `UndecodableError` rather than return garbled text."""
    text, encoding = _decode(data, ())
    if encoding == "utf-8" and "\0" not in text and _is_utf8(data):
        return text
    if flaw := _DAMAGE.search(text) or (encoding == "cp1252" and _NOT_WESTERN.search(text)):
        raise UndecodableError(text.count("\n", 0, flaw.start()) + 1)
    return text


def is_unicode(data: bytes) -> bool:
    return _decode(data, ())[1].startswith("utf")


def _decode(data: bytes, declared: Iterable[str]) -> tuple[str, str]:
    encoding = _evident_encoding(data) or _first_that_fits(data, declared) or _fallback(data)
    # Joined files keep their marks, and DOS tools end a file with Ctrl-Z.
    text = data.decode(encoding, "replace").replace("\ufeff", "").rstrip("\x1a")
    return _LINE_END.sub("\n", text), encoding


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2], data[1:400:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 10:
            return encoding
    is_shifted = b"\x1b$" in data  # ISO-2022 is valid ASCII too
    return (
        "utf-8" if data.startswith(codecs.BOM_UTF8) or (_is_utf8(data) and not is_shifted) else None
    )


def _first_that_fits(data: bytes, labels: Iterable[str]) -> str | None:
    for label in labels:
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            encoding = _SUPERSETS.get(name, name)
            if not name.startswith(("utf", "unicode", "raw", "idna", "punycode")):
                data.decode(encoding)
                return encoding
    return None


def _fallback(data: bytes) -> str:
    """One stray byte in UTF-8 must not garble every other accent."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    intact = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return "utf-8" if intact >= damaged else "cp1252"


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True
