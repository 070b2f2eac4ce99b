"""The list of jobs, one job, and the form for a new one."""

import asyncio
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from crawler.catalog.browsing import match_of
from crawler.db.catalog import collections, export_jobs
from crawler.db.paging import parse_cursor
from crawler.db.queue import jobs as job_rows
from crawler.db.search import matches
from crawler.db.views import board
from crawler.jobs.kinds import KindName
from crawler.jobs.overviews import job_cards, job_sheet
from crawler.models.catalog import ExportJob
from crawler.models.plans import DEFAULT_CAP, DEFAULT_PLATFORM
from crawler.models.results import UNFINISHED, JobStatus
from crawler.platforms.registry import Registry
from crawler.util.text import printable
from crawler.util.urls import authority_of
from crawler.web.access.guard import is_loopback_host
from crawler.web.pages.filters import JOBS_OFFERED
from crawler.web.pages.rendering import render
from crawler.web.pages.timeline import Timeline
from crawler.web.routing import Client, Db, Segment

_STILLS_SHOWN = 6
_MATCHES_SHOWN = 24

router = APIRouter()


@router.get("/")
async def jobs(
    request: Request,
    client: Client,
    db: Db,
    kind: Annotated[KindName | None, Query(alias="type")] = None,
    status: JobStatus | None = None,
    cursor: str | None = None,
) -> HTMLResponse:
    cards, following = await job_cards(db, kind=kind, tree_status=status, cursor=cursor)
    return render(
        request,
        "jobs.html",
        jobs=cards,
        filters={"type": kind, "status": status},
        cursor=cursor,
        following=following,
        system=await client.status(),
        watches=(await client.watches()).watches,
    )


@router.get("/jobs/{job_id}")
async def job(
    request: Request, client: Client, db: Db, job_id: Segment, cursor: str | None = None
) -> HTMLResponse:
    sheet = await job_sheet(db, job_id, cursor=cursor)
    stills = await client.frames(job_id=job_id, limit=_STILLS_SHOWN)
    found = await matches.of_job(db, await job_rows.get(db, job_id), after=0, limit=_MATCHES_SHOWN)
    export = await export_jobs.find(db, job_id)
    is_unfinished = sheet.job.tree_status in UNFINISHED
    return render(
        request,
        "job.html",
        sheet=sheet,
        job=sheet.job,
        export=export and ExportJob(**export),
        export_filters=export and export["plan"]["filters"],
        cursor=cursor,
        stills=stills.frames,
        matches=[match_of(row, client.connections.storage) for row in found],
        timeline=Timeline(sheet, datetime.now(UTC)),
        warnings=(await client.status()).warnings if is_unfinished else [],
    )


@router.get("/job-choices")
async def job_choices(
    request: Request, db: Db, text: str = "", cursor: str | None = None
) -> HTMLResponse:
    """For the dialog that finds a job to filter by."""
    before = parse_cursor(cursor).get("jobs")
    found = await board.job_labels(
        db, text=printable(text.strip()), before=before, limit=JOBS_OFFERED
    )
    return render(request, "job_choices.html", jobs=found, has_more=len(found) >= JOBS_OFFERED)


@router.get("/new-job")
async def new_job(request: Request, client: Client, db: Db) -> HTMLResponse:
    """The dialog alone, which a page fetches when it is first opened."""
    # The demo's sample site is a PeerTube on this machine.
    has_sample_site = is_loopback_host(authority_of(client.settings.peertube_url))
    return render(
        request,
        "new_job.html",
        platforms=await asyncio.to_thread(
            lambda: [p for p in Registry(client.settings) if p.route]
        ),
        collections=await collections.names(db),
        default_platform="peertube" if has_sample_site else DEFAULT_PLATFORM,
        default_count=client.settings.num_videos or DEFAULT_CAP,
        index_stills=client.settings.index_stills,
        most_videos=client.settings.num_videos,
    )
