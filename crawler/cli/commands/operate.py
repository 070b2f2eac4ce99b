"""Commands that run and size workers, and the web server."""

import os
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from crawler.cli.options import LOOPBACK, ExtractWorkers, Host, Json, Port
from crawler.jobs.kinds import KINDS, KindName, ScalingKindName

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient


def up(extract_workers: ExtractWorkers = None, host: Host = LOOPBACK, port: Port = None) -> None:
    """Run the services, one set of workers, the web UI and the API, until Ctrl-C.

    Example: framecrawl up --extract-workers 4
    """
    from crawler.cli.running import with_client
    from crawler.cli.serving import stay_up

    with_client(lambda client: stay_up(client, extract_workers, host, port))


def serve(host: Host = LOOPBACK, port: Port = None) -> None:
    """Run the web UI and the API, with no workers, until Ctrl-C.

    Example: framecrawl serve --port 8080
    """
    from crawler.cli.running import with_client
    from crawler.cli.serving import serve_alone

    with_client(lambda client: serve_alone(client, host, port))


def scale(
    kind: Annotated[ScalingKindName, typer.Argument(metavar="|".join(get_args(ScalingKindName)))],
    count: Annotated[int, typer.Argument(min=0, max=256, metavar="N")],
    as_json: Json = False,
) -> None:
    """Set the number of extract workers of a running `up`.

    Example: framecrawl scale extract 3
    """
    from crawler.cli.running import with_client
    from crawler.cli.serving import until_live
    from crawler.cli.views import console
    from crawler.local.remote_control import resize_workers
    from crawler.util.text import plural

    async def work(client: "AsyncClient") -> None:
        pids = await resize_workers(client.settings, kind, count)
        await until_live(client, pids)

    with_client(work)
    console.result(
        {"queue": KINDS[kind].queue, "workers": count},
        as_json,
        f"Running {plural(count, f'{kind} worker')}.",
    )


def worker(kind: Annotated[KindName, typer.Argument(metavar="|".join(KINDS))]) -> None:
    """Run one worker, which logs JSON lines to standard error.

    Example: framecrawl worker extract
    """
    from crawler.local.fleet import worker_command

    command = worker_command(kind)
    os.execv(command[0], command)


def migrate(as_json: Json = False) -> None:
    """Bring the database up to date. Every other command does so too, when needed.

    Example: framecrawl migrate
    """
    from crawler.cli.running import with_client
    from crawler.cli.views import console

    applied = with_client(lambda client: client.migrate())
    text = f"Applied {', '.join(applied)}." if applied else "The database is up to date."
    console.result({"applied": applied}, as_json, text)
