"""`crawl` and `extract`: enqueue, and leave the work to running workers."""

from pathlib import Path
from typing import Annotated

import typer

from crawler.cli import flows, views
from crawler.cli.options import (
    Client,
    Collection,
    DryRun,
    Json,
    Request,
    Stills,
    Wait,
    Webhook,
    Whole,
)


async def crawl(
    client: Client,
    request: Request,
    wait: Wait = False,
    dry_run: DryRun = False,
    whole: Whole = False,
    as_json: Json = False,
) -> int:
    """Enqueue a crawl for running workers.

    Example: framecrawl crawl "espresso machine" -p youtube -p peertube -n 5 --days 30
    """
    if dry_run:
        return await flows.waiting.dry_run(client, request, as_json)
    submission = await client.submit(request)
    if wait:
        (job_id,) = flows.waiting.announce([submission])
        return await flows.waiting.see_through(client, job_id, whole=whole, as_json=as_json)
    views.console.result(submission, as_json, views.jobs.submitted([submission]))
    await flows.waiting.warn_if_unattended(client, as_json)
    return 0


async def extract(
    client: Client,
    stills: Stills,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", readable=False, help="Videos, and folders of them."),
    ] = None,
    job: Annotated[str | None, typer.Option(metavar="ID", help="Every video of a crawl.")] = None,
    video: Annotated[
        str | None, typer.Option(metavar="PLATFORM:ID", help="One video that is held.")
    ] = None,
    collection: Collection = None,
    webhook: Webhook = None,
    wait: Wait = False,
    whole: Whole = False,
    as_json: Json = False,
) -> int:
    """Enqueue extract-only jobs for files, a crawl, or one held video.

    Example: framecrawl extract ~/Videos --every-s 5 --wait
    """
    submissions = await client.extract(
        *paths or [],
        job_id=job,
        video=video,
        keyframes=stills,
        collection=collection,
        webhook=webhook,
    )
    if wait:
        job_ids = flows.waiting.announce(submissions)
        return await flows.waiting.see_all_through(client, job_ids, whole=whole, as_json=as_json)
    views.console.result(submissions, as_json, views.jobs.submitted(submissions, tree=job))
    await flows.waiting.warn_if_unattended(client, as_json)
    return 0
