"""Reads a file out of a multipart form as it arrives."""

from collections.abc import AsyncIterator

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from crawler.errors import InvalidInputError

OTHER_FIELDS_BYTES = 10**6


class FormFile:
    """Streams the first file of a form, which Starlette would first copy to a temporary folder.

    Call `name`, and then read `chunks`.
    """

    def __init__(self, content_type: str, body: AsyncIterator[bytes]) -> None:
        self._body = body
        self._header = b""
        self._name: str | None = None
        self._unread: list[bytes] = []
        self._has_ended = False
        try:
            self._parser = MultipartParser(
                parse_options_header(content_type)[1][b"boundary"],
                {
                    "on_header_field": self._on_header_field,
                    "on_header_value": self._on_header_value,
                    "on_header_end": self._on_header_end,
                    "on_part_data": self._on_part_data,
                    "on_part_end": self._on_part_end,
                },
            )
        except (KeyError, ValueError):
            raise _no_file() from None

    async def name(self) -> str:
        passed_over = 0
        while self._name is None:
            if passed_over > OTHER_FIELDS_BYTES:
                raise _no_file()
            passed_over += await self._parse_more()
        return self._name

    async def chunks(self) -> AsyncIterator[bytes]:
        idle = 0
        while self._unread or not self._has_ended:
            if self._unread:
                chunk, self._unread, idle = b"".join(self._unread), [], 0
                yield chunk
            else:
                idle += await self._parse_more()
                if idle > OTHER_FIELDS_BYTES and not self._unread:
                    raise _no_file()

    async def _parse_more(self) -> int:
        try:
            self._parser.write(chunk := await anext(self._body))
        except (StopAsyncIteration, FormParserError):
            raise _no_file() from None
        return len(chunk)

    def _on_header_field(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end].lower()

    def _on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def _on_header_end(self) -> None:
        header, self._header = self._header, b""
        if self._name is None and header.startswith(b"content-disposition"):
            name = parse_options_header(header)[1].get(b"filename")
            self._name = None if name is None else name.decode(errors="replace")

    def _on_part_data(self, data: bytes, start: int, end: int) -> None:
        if self._name is not None and not self._has_ended:
            self._unread.append(data[start:end])

    def _on_part_end(self) -> None:
        self._has_ended = self._name is not None


def _no_file() -> InvalidInputError:
    return InvalidInputError(
        "The form holds no complete file; send one as `curl -F file=@clip.mp4` does."
    )
