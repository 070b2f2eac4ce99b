"""`crawl`, `extract` and `index`: enqueue, and leave the work to running workers."""

from pathlib import Path
from typing import Annotated

import typer

from crawler.cli import flows, views
from crawler.cli.options import (
    Client,
    DryRun,
    Indexing,
    Json,
    Requests,
    Stills,
    Subtitles,
    Wait,
    Webhook,
    Whole,
    only_request,
)
from crawler.errors import InvalidInputError


async def crawl(
    client: Client,
    requests: Requests,
    wait: Wait = False,
    dry_run: DryRun = False,
    whole: Whole = False,
    as_json: Json = False,
) -> int:
    """Enqueue a crawl for running workers.

    Example: framecrawl crawl "espresso machine" -p youtube -p peertube -n 5 --days 30
    """
    if dry_run:
        return await flows.waiting.dry_run(client, only_request(requests, "a dry run"), as_json)
    submissions = await client.submit_each(requests)
    if wait:
        job_ids = flows.waiting.announce(submissions)
        code = await flows.waiting.follow_or_detach(client, job_ids)
        await flows.waiting.show_outcome(client, job_ids, whole=whole, as_json=as_json)
        return code
    shown = submissions if len(submissions) > 1 else submissions[0]
    views.console.result(shown, as_json, views.jobs.submitted(submissions))
    await flows.waiting.warn_if_unattended(client, as_json)
    return 0


async def extract(
    client: Client,
    stills: Stills,
    indexing: Indexing,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", readable=False, help="Videos, and folders of them."),
    ] = None,
    job: Annotated[str | None, typer.Option(metavar="ID", help="Every video of a crawl.")] = None,
    video: Annotated[
        str | None, typer.Option(metavar="PLATFORM:ID", help="One video that is held.")
    ] = None,
    subtitles: Subtitles = None,
    collection: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="File the videos under a name; alone, extract it again."),
    ] = None,
    job_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Names the new job; a repeat returns it.")
    ] = None,
    webhook: Webhook = None,
    wait: Wait = False,
    whole: Whole = False,
    as_json: Json = False,
) -> int:
    """Enqueue extract-only jobs for files, a crawl, one held video, or a collection.

    Example: framecrawl extract ~/Videos --every-s 5 --wait
    """
    submissions = await client.extract(
        *paths or [],
        job_id=job,
        video=video,
        keyframes=stills,
        subtitles=subtitles,
        collection=collection,
        webhook=webhook,
        new_job_id=job_id,
        **indexing,
    )
    if wait:
        job_ids = flows.waiting.announce(submissions)
        return await flows.waiting.see_all_through(client, job_ids, whole=whole, as_json=as_json)
    views.console.result(submissions, as_json, views.jobs.submitted(submissions, tree=job))
    await flows.waiting.warn_if_unattended(client, as_json)
    return 0


async def index(
    client: Client,
    job: Annotated[str | None, typer.Option(metavar="ID", help="The stills of a job.")] = None,
    collection: Annotated[str | None, typer.Option(metavar="NAME", help="Of a collection.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every still that is held.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="Show progress, and start workers if none run.")
    ] = False,
    as_json: Json = False,
) -> int:
    """Make the stills that are already held searchable.

    Example: framecrawl index --all --wait
    """
    if (job is not None) + (collection is not None) + everything != 1:
        raise InvalidInputError("Say what to index: one of --job, --collection and --all.")
    submissions = await client.index(job_id=job, collection=collection)
    if not submissions:
        views.console.result([], as_json, "There is no still left to index.")
    elif wait:
        return await flows.one_shot.index_to_the_end(client, submissions, as_json)
    else:
        views.console.result(submissions, as_json, views.jobs.submitted(submissions, tree=job))
        await flows.waiting.warn_if_unattended(client, as_json)
    return 0
