"""Exports as jobs, and their zips."""

from typing import Any

from fastapi import APIRouter, Request, Response

from crawler.errors import InvalidInputError
from crawler.inputs.remote import parse_json
from crawler.jobs.export.submitting import zip_of
from crawler.models.catalog import ExportJob
from crawler.web.api import files
from crawler.web.failures import documented
from crawler.web.routing import Client, Db, Segment, path_of, read_body

router = APIRouter(prefix="/api/exports", tags=["exports"], responses=documented(404, 422))

_REQUEST = {"application/json": {"schema": {"$ref": "#/components/schemas/ExportRequest"}}}
_ZIP: dict[str, Any] = {"content": {"application/zip": {}}}


@router.post(
    "",
    status_code=202,
    responses={200: {"model": ExportJob, "description": "A replay"}} | documented(409, 413),
    openapi_extra={"requestBody": {"required": True, "content": _REQUEST}},
)
async def start_export(client: Client, request: Request, response: Response) -> ExportJob:
    """Enqueue an export of the stills that match every filter given."""
    if not isinstance(fields := parse_json(await read_body(request, limit_mb=0.1)), dict):
        raise InvalidInputError('Send an object, like {"collection": "…", "format": "parquet"}.')
    job = await client.start_export(**fields)
    response.status_code = 202 if job.created else 200
    response.headers["Location"] = path_of("api", "exports", job.export_id)
    return job


@router.get("/{export_id}")
async def get_export(client: Client, export_id: Segment) -> ExportJob:
    return await client.export_job(export_id)


@router.get(
    "/{export_id}/file", response_class=Response, responses=documented(416) | {200: _ZIP, 206: _ZIP}
)
@router.head("/{export_id}/file", include_in_schema=False)
async def get_export_file(client: Client, db: Db, request: Request, export_id: Segment) -> Response:
    file = await zip_of(db, client.connections.storage, export_id)
    reply = await files.reply_with(file, request)
    reply.headers["Content-Type"] = "application/zip"
    reply.headers["Content-Disposition"] = files.disposition("attachment", file.name)
    reply.headers["Cache-Control"] = "no-store"
    return reply
