"""Files that callers send: videos for extract-only jobs, and pictures to look up."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Request

from crawler.catalog.uploading import receive, require_within_limit
from crawler.models.catalog import MatchList, Upload
from crawler.web.api.multipart import OTHER_FIELDS_BYTES, FormFile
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
