"""Files that callers send: videos for extract-only jobs, and pictures to look up."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from crawler.catalog.uploading import receive, require_within_limit
from crawler.errors import InvalidInputError
from crawler.models.catalog import MatchList, Upload
from crawler.web.failures import documented
from crawler.web.routing import Client, Db, Limit, read_body

router = APIRouter()

_FORM = "multipart/form-data"
_FILE = {"type": "string", "format": "binary", "minLength": 1}
_BODY = {"application/octet-stream": {"schema": _FILE}}
_CONTENT = _BODY | {
    _FORM: {"schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}},
}
PICTURE_BODY = {"requestBody": {"required": True, "content": _BODY}}
_LARGEST_PICTURE_MB = 50
OTHER_FIELDS_BYTES = 10**6


@router.post(
    "/api/uploads",
    tags=["jobs"],
    status_code=201,
    responses=documented(413, 422),
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
async def upload_video(
    client: Client,
    db: Db,
    request: Request,
    name: Annotated[str, Query(max_length=1000, description="Its title and file type")] = "",
) -> Upload:
    """Keep a video, sent as the body or in a form, for use as `source.upload_id`."""
    content_type = request.headers.get("content-type", "")
    stated_size = int(request.headers.get("content-length", 0))
    chunks: AsyncIterator[bytes] = request.stream()
    is_form = content_type.lower().startswith(_FORM)
    require_within_limit(stated_size - (OTHER_FIELDS_BYTES if is_form else 0), client.settings)
    if is_form:
        file = FormFile(content_type, chunks)
        own_name = await file.name()
        name, chunks = name or own_name, file.chunks()
    return await receive(db, client.settings, client.connections.storage, name, chunks)


@router.post(
    "/api/similar",
    tags=["videos and frames"],
    responses=documented(413, 422),
    openapi_extra=PICTURE_BODY,
)
async def find_similar(client: Client, request: Request, limit: Limit = 20) -> MatchList:
    """Copy detection: the videos and moments that a JPEG, PNG or WebP in the body came from."""
    return await client.similar(await read_picture_body(request), limit=limit)


async def read_picture_body(request: Request) -> bytes:
    return await read_body(request, limit_mb=_LARGEST_PICTURE_MB)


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
            elif (
                idle := idle + await self._parse_more()
            ) > OTHER_FIELDS_BYTES and not self._unread:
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
