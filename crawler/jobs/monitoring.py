"""What is going on: the newest jobs, one job's progress, and the queues."""

from typing import TYPE_CHECKING

from crawler.db.connection import Database
from crawler.db.paging import checked_limit, paged, parse_cursor
from crawler.db.queue import events, jobs, pacing, workers
from crawler.db.views import reports
from crawler.db.views.progress import extract_progress, index_progress, platform_progress
from crawler.errors import ServiceUnavailableError
from crawler.jobs import kinds
from crawler.models.results import JobList, JobOverview, JobStatus
from crawler.models.status import ExtractProgress, IndexProgress, PlatformProgress, Progress, Status
from crawler.util.text import plural

if TYPE_CHECKING:
    from crawler.jobs.dispatch import Dispatcher

_STUCK_AFTER_S = 30


async def newest(
    db: Database,
    status: JobStatus | None,
    job_type: str | None,
    children: bool,
    limit: int | None,
    cursor: str | None,
) -> JobList:
    rows = await reports.newest_jobs(
        db,
        status=status,
        job_types=[job_type] if job_type else list(kinds.KINDS),
        roots_only=not children and job_type not in kinds.child_kinds(),
        before=parse_cursor(cursor).get("jobs"),
        limit=None if limit is None else checked_limit(limit) + 1,
    )
    rows, following = paged(rows, "jobs", limit)
    return JobList(
        jobs=[JobOverview(**row) for row in rows], next={"jobs": following} if following else {}
    )


async def progress(db: Database, job_id: str) -> Progress:
    async with db.snapshot() as sql:
        await jobs.get(sql, job_id)
        job = await reports.overview(sql, job_id)
        platforms = await platform_progress(sql, job_id)
        extraction = await extract_progress(sql, job_id)
        indexing = await index_progress(sql, job_id)
    return Progress(
        **job,
        indexing=IndexProgress(**indexing),
        platforms=[PlatformProgress(**row) for row in platforms],
        extraction=ExtractProgress(**extraction, keyframe_count=job["counts"]["keyframes"]),
    )


async def status(db: Database, dispatcher: "Dispatcher") -> Status:
    async with db.snapshot() as sql:
        queues = {name: await workers.queue_status(sql, t) for t, name in kinds.queues().items()}
        alive, pauses = await workers.alive(sql, kinds.queues()), await pacing.all_pauses(sql)
        outbox = await events.backlog(sql)
    warnings = [
        f"The {name} queue has {plural(waiting, 'job')} but no worker; "
        f"start `framecrawl up` or `framecrawl worker {job_type}`."
        for job_type, name in kinds.queues().items()
        if (queue := queues[name]).workers == 0
        and (waiting := queue.backlog + queue.waiting + queue.running)
    ]
    if (outbox.oldest_wait_s or 0) > _STUCK_AFTER_S:
        warnings.append(
            f"The outbox has {plural(outbox.unsent, 'event')} that no worker sends; "
            "start one with EVENT_STREAM, or see its log."
        )
    queue_error = None
    try:
        await dispatcher.ping()
    except ServiceUnavailableError as error:
        warnings.insert(0, queue_error := str(error))
    return Status(
        queues=queues,
        workers=alive,
        pauses=pauses,
        events=outbox,
        warnings=warnings,
        queue_error=queue_error,
    )
