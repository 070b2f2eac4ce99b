"""Commands that run and size workers and the web server, and that check the set-up."""

import os
from typing import Annotated, get_args

import typer

from crawler.cli import flows, views
from crawler.cli.options import (
    LOOPBACK,
    Client,
    ExtractWorkers,
    Host,
    Json,
    Port,
)
from crawler.errors import InvalidInputError
from crawler.jobs.kinds import KINDS, KindName, ScalingKindName
from crawler.util.text import plural
from crawler.util.urls import looks_like_url


async def up(
    client: Client,
    extract_workers: ExtractWorkers = None,
    index_workers: Annotated[
        int,
        typer.Option(min=0, max=256, metavar="N", help="Each loads the models at its first job."),
    ] = 1,
    host: Host = LOOPBACK,
    port: Port = None,
) -> None:
    """Run the services, one set of workers, the web UI and the API, until Ctrl-C.

    Example: framecrawl up --extract-workers 4
    """
    workers = {"extract": extract_workers, "index": index_workers}
    await flows.serving.stay_up(client, workers, host, port)


async def serve(client: Client, host: Host = LOOPBACK, port: Port = None) -> None:
    """Run the web UI and the API, with no workers, until Ctrl-C.

    Example: framecrawl serve --port 8080
    """
    await flows.serving.serve_alone(client, host, port)


async def scale(
    client: Client,
    kind: Annotated[ScalingKindName, typer.Argument(metavar="|".join(get_args(ScalingKindName)))],
    count: Annotated[int, typer.Argument(min=0, max=256, metavar="N")],
    as_json: Json = False,
) -> None:
    """Set the number of extract or index workers of a running `up`.

    Example: framecrawl scale extract 3
    """
    await flows.serving.resize(client, kind, count)
    text = f"Running {plural(count, f'{kind} worker')}."
    views.console.result({"queue": KINDS[kind].queue, "workers": count}, as_json, text)


def worker(kind: Annotated[KindName, typer.Argument(metavar="|".join(KINDS))]) -> None:
    """Run one worker, which logs JSON lines to standard error.

    Example: framecrawl worker extract
    """
    from crawler.local.fleet import worker_command

    command = worker_command(kind)
    os.execv(command[0], command)


async def migrate(client: Client, as_json: Json = False) -> None:
    """Bring the database up to date. Every other command does so too, when needed.

    Example: framecrawl migrate
    """
    applied = await client.migrate()
    text = f"Applied {', '.join(applied)}." if applied else "The database is up to date."
    views.console.result({"applied": applied}, as_json, text)


async def doctor(
    client: Client,
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET", help="For --live: one query, and URLs to try."),
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Also search and download once on each platform.")
    ] = False,
    platforms: Annotated[
        list[str] | None,
        typer.Option("--platform", "-p", metavar="P", help="For --live: only these; repeatable."),
    ] = None,
    as_json: Json = False,
) -> int:
    """Check the services, disks, yt-dlp and each platform's credentials.

    Example: framecrawl doctor --live -p youtube
    """
    if (targets or platforms) and not live:
        raise InvalidInputError("Targets and platforms are only tried with --live; add it.")
    urls = [target for target in targets or [] if looks_like_url(target)]
    query = " ".join(target for target in targets or [] if target not in urls) or None
    found = await client.doctor(live=live, platforms=platforms or [], query=query, urls=urls)
    healthy = all(check.status != "failed" for check in found)
    views.console.result({"healthy": healthy, "checks": found}, as_json, views.status.report(found))
    return 0 if healthy else 1


async def update(
    client: Client,
    nightly: Annotated[
        bool, typer.Option("--nightly", help="Take the nightly build, which gets fixes first.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring yt-dlp and its helpers up to date, as when a site has stopped working.

    Example: framecrawl update --nightly
    """
    done = await client.update(nightly=nightly)
    lines = [f"{each.name}: {each.before or 'none'} → {each.after}" for each in done.changed]
    lines = lines or [f"yt-dlp {done.version} and its helpers are up to date."]
    views.console.result(done, as_json, *lines, done.advice)
