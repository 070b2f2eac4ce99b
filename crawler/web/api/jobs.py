"""Submitting, reading, cancelling and retrying jobs."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from crawler.jobs.kinds import KindName
from crawler.models.results import Job, JobList, JobStatus, Submission
from crawler.web.api.submissions import collected_warnings, read_request
from crawler.web.failures import documented
from crawler.web.routing import Client, Cursor, Limit, Segment, path_of

router = APIRouter(prefix="/api/jobs", tags=["jobs"])

_REQUEST = {"application/json": {"schema": {"$ref": "#/components/schemas/JobRequest"}}}


class Receipt(Submission):
    warnings: list[str] = Field(default=[], description="Left out when there are none")


@router.post(
    "",
    status_code=202,
    response_model_exclude_defaults=True,
    responses={200: {"model": Receipt, "description": "A replay"}} | documented(404, 409, 413, 422),
    openapi_extra={"requestBody": {"required": True, "content": _REQUEST}},
)
async def submit_job(client: Client, request: Request, response: Response) -> Receipt:
    """Enqueue a request. If it extracts a whole crawl, the first child is returned."""
    fields = await read_request(request, client.settings)
    with collected_warnings() as warnings:
        submissions = await client.submit_all(fields)
    response.status_code = 202 if any(job.created for job in submissions) else 200
    response.headers["Location"] = path_of("api", "jobs", submissions[0].job_id)
    return Receipt(**submissions[0].model_dump(), warnings=warnings)


@router.get("", responses=documented(422))
async def list_jobs(
    client: Client,
    status: JobStatus | None = None,
    job_type: KindName | None = None,
    children: bool = False,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> JobList:
    """The newest jobs: roots, unless `children` or extract jobs are asked for."""
    return await client.jobs(
        status=status, job_type=job_type, children=children, limit=limit, cursor=cursor
    )


@router.get("/{job_id}", responses=documented(404, 422))
async def get_job(client: Client, job_id: Segment, cursor: Cursor = None) -> Job:
    """One job and its children."""
    return await client.job(job_id, cursor=cursor)


@router.get("/{job_id}/lineage", responses=documented(404, 422))
async def get_lineage(client: Client, job_id: Segment, cursor: Cursor = None) -> Job:
    """The tree that a job belongs to, from its root."""
    return await client.lineage(job_id, cursor=cursor)


@router.post("/{job_id}/cancel", responses=documented(404, 422))
async def cancel_job(client: Client, job_id: Segment) -> Job:
    """Cancel a job and its descendants. What has finished stays finished."""
    return await client.cancel(job_id)


@router.post("/{job_id}/retry", responses=documented(404, 422))
async def retry_job(
    client: Client, job_id: Segment, error_type: Annotated[str | None, Query(max_length=100)] = None
) -> Job:
    """Reopen what failed or was cancelled in a job's tree, or only one type of failure."""
    return await client.retry(job_id, error_type=error_type)
