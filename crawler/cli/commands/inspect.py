"""Commands that look at jobs and queues, and the two that change a job's course."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from crawler.cli.options import Cursor, JobId, Json, Wait, Whole
from crawler.errors import InvalidInputError
from crawler.jobs.kinds import KindName
from crawler.util.text import plural, printable

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient


def jobs(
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
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.jobs import listing

    page = with_client(
        lambda client: client.jobs(
            status=status,
            job_type=job_type,
            children=children,
            limit=None if whole else limit,
            cursor=cursor,
        )
    )
    console.result(page, as_json, listing(page))


def job(job_id: JobId, cursor: Cursor = None, whole: Whole = False, as_json: Json = False) -> None:
    """Show one job: its videos, stills and failures.

    Example: framecrawl job crawl-1f3a9c0b72de --json
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.job_details import details

    found = with_client(lambda client: client.job(job_id, cursor=cursor, whole=whole))
    console.result(found, as_json, details(found))


def lineage(
    job_id: JobId, cursor: Cursor = None, whole: Whole = False, as_json: Json = False
) -> None:
    """Draw the tree that a job belongs to, from any of its members.

    Example: framecrawl lineage extract-8d02e4c61b57
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.lineage import tree

    root = with_client(lambda client: client.lineage(job_id, cursor=cursor, whole=whole))
    console.result(root, as_json, tree(root, marked=job_id))


def status(as_json: Json = False) -> None:
    """Show each queue's backlog, oldest wait and live workers.

    Example: framecrawl status
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.status import overview

    current = with_client(lambda client: client.status())
    console.result(current, as_json, overview(current))


def cancel(job_id: JobId, as_json: Json = False) -> None:
    """Cancel a job and its descendants. What has finished stays finished.

    Example: framecrawl cancel crawl-1f3a9c0b72de
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.lineage import tree

    cancelled = with_client(lambda client: client.cancel(job_id))
    console.result(cancelled, as_json, tree(cancelled))


def retry(
    job_id: Annotated[str | None, typer.Argument(metavar="ID", show_default=False)] = None,
    error_type: Annotated[
        str | None,
        typer.Option(metavar="TYPE", help="Only these failures; without an ID, in every job."),
    ] = None,
    wait: Wait = False,
    as_json: Json = False,
) -> None:
    """Rerun what failed or was cancelled, and nothing else.

    Example: framecrawl retry --error-type throttled
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console
    from crawler.cli.views.jobs import outcome
    from crawler.cli.views.lineage import tree
    from crawler.cli.waiting import follow_or_detach, see_through, warn_if_unattended

    async def one_tree(client: "AsyncClient", job_id: str) -> int:
        reopened = await client.retry(job_id, error_type=error_type)
        if not wait:
            console.result(reopened, as_json, tree(reopened))
            await warn_if_unattended(client, as_json)
            return 0
        return await see_through(client, job_id, whole=False, as_json=as_json)

    async def every_tree(client: "AsyncClient", error_type: str) -> int:
        pending = await client.retry_all(error_type)
        summary = f"Reopened {plural(len(pending), 'job')} with {printable(error_type)} failures."
        if not (wait and pending):
            console.result(pending, as_json, summary)
            await warn_if_unattended(client, as_json)
            return 0
        console.note(summary)
        parents = {job.job_id: (await client.job(job.job_id)).parent_job_id for job in pending}
        topmost = [job_id for job_id, parent in parents.items() if parent not in parents]
        code = await follow_or_detach(client, topmost)
        finished = [await client.job(job_id) for job_id in topmost]
        console.result(finished, as_json, outcome(finished))
        return code

    if job_id is not None:
        raise typer.Exit(with_client(lambda client: one_tree(client, job_id)))
    if error_type:
        raise typer.Exit(with_client(lambda client: every_tree(client, error_type)))
    raise InvalidInputError("Say what to retry: a job's ID, or --error-type, or both.")
