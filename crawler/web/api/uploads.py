"""Videos sent for extract-only jobs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from crawler.catalog.uploading import require_within_limit
from crawler.models.catalog import Upload
from crawler.web.api.forms import OTHER_FIELDS_BYTES, FormFile
from crawler.web.failures import documented
from crawler.web.routing import Client

router = APIRouter(tags=["jobs"])

_FORM = "multipart/form-data"
_FILE = {"type": "string", "format": "binary", "minLength": 1}
_CONTENT = {
    "application/octet-stream": {"schema": _FILE},
    _FORM: {"schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}},
}


@router.post(
    "/api/uploads",
    status_code=201,
    responses=documented(413, 422),
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
async def upload_video(
    client: Client,
    request: Request,
    name: Annotated[str, Query(max_length=1000, description="Its title and file type")] = "",
) -> Upload:
    """Keep a video, sent as the body or in a form, for use as `source.upload_id`."""
    content_type = request.headers.get("content-type", "")
    stated_size = int(request.headers.get("content-length", 0))
    if not content_type.lower().startswith(_FORM):
        require_within_limit(stated_size, client.settings)
        return await client.upload(name, request.stream())
    require_within_limit(stated_size - OTHER_FIELDS_BYTES, client.settings)
    file = FormFile(content_type, request.stream())
    own_name = await file.name()
    return await client.upload(name or own_name, file.chunks())
