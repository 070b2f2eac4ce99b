"""Commands that look at jobs and queues, and the two that change a job's course."""

from typing import Annotated, Literal

import typer

from crawler.cli import flows, views
from crawler.cli.options import Client, Cursor, JobId, Json, Wait, Whole
from crawler.errors import InvalidInputError
from crawler.jobs.kinds import KindName
from crawler.util.text import plural, printable


async def jobs(
    client: Client,
    status: Annotated[
        Literal["pending", "running", "completed", "failed", "cancelled"] | None,
        typer.Option(help="Only jobs in this state."),
    ] = None,
    job_type: Annotated[KindName | None, typer.Option("--type", help="Only this type.")] = None,
    children: Annotated[bool, typer.Option("--children", help="List child jobs too.")] = False,
    limit: Annotated[int, typer.Option(metavar="N", help="Up to 1,000.")] = 50,
    cursor: Cursor = None,
    whole: Whole = False,
    as_json: Json = False,
) -> None:
    """List jobs, newest first.

    Example: framecrawl jobs --status failed --children
    """
    most = None if whole else limit
    page = await client.jobs(
        status=status, job_type=job_type, children=children, limit=most, cursor=cursor
    )
    views.console.result(page, as_json, views.jobs.listing(page))


async def job(
    client: Client,
    job_id: JobId,
    cursor: Cursor = None,
    whole: Whole = False,
    as_json: Json = False,
) -> None:
    """Show one job: its videos, stills and failures.

    Example: framecrawl job crawl-1f3a9c0b72de --json
    """
    found = await client.job(job_id, cursor=cursor, whole=whole)
    views.console.result(found, as_json, views.job_details.details(found))


async def lineage(
    client: Client,
    job_id: JobId,
    cursor: Cursor = None,
    whole: Whole = False,
    as_json: Json = False,
) -> None:
    """Draw the tree that a job belongs to, from any of its members.

    Example: framecrawl lineage extract-8d02e4c61b57
    """
    root = await client.lineage(job_id, cursor=cursor, whole=whole)
    views.console.result(root, as_json, views.lineage.tree(root, marked=job_id))


async def status(client: Client, as_json: Json = False) -> None:
    """Show each queue's backlog, oldest wait and live workers.

    Example: framecrawl status
    """
    current = await client.status()
    views.console.result(current, as_json, views.status.overview(current))


async def cancel(client: Client, job_id: JobId, as_json: Json = False) -> None:
    """Cancel a job and its descendants. What has finished stays finished.

    Example: framecrawl cancel crawl-1f3a9c0b72de
    """
    if (await client.progress(job_id)).finished:
        views.console.note("This job has already ended, so there is nothing to cancel.")
    cancelled = await client.cancel(job_id)
    views.console.result(cancelled, as_json, views.lineage.tree(cancelled))


async def retry(
    client: Client,
    job_id: Annotated[str | None, typer.Argument(metavar="ID", show_default=False)] = None,
    error_type: Annotated[
        str | None,
        typer.Option(metavar="TYPE", help="Only these failures; without an ID, in every job."),
    ] = None,
    wait: Wait = False,
    as_json: Json = False,
) -> int:
    """Rerun what failed or was cancelled, and nothing else.

    Example: framecrawl retry --error-type throttled
    """
    if job_id is not None:
        reopened = await client.retry(job_id, error_type=error_type)
        if wait:
            return await flows.waiting.see_through(client, job_id, whole=False, as_json=as_json)
        views.console.result(reopened, as_json, views.lineage.tree(reopened))
    elif error_type:
        pending = await client.retry_all(error_type)
        summary = f"Reopened {plural(len(pending), 'job')} with {printable(error_type)} failures."
        if wait and pending:
            views.console.note(summary)
            parents = {job.job_id: (await client.job(job.job_id)).parent_job_id for job in pending}
            tops = [job_id for job_id, parent in parents.items() if parent not in parents]
            return await flows.waiting.see_all_through(client, tops, whole=False, as_json=as_json)
        views.console.result(pending, as_json, summary)
    else:
        raise InvalidInputError("Say what to retry: a job's ID, or --error-type, or both.")
    await flows.waiting.warn_if_unattended(client, as_json)
    return 0
