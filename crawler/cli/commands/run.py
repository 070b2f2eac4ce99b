"""Commands that go from a request or a file to stills, with nothing running beforehand."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from crawler.cli import flows, views
from crawler.cli.options import (
    LOOPBACK,
    Client,
    DryRun,
    ExtractWorkers,
    Host,
    Json,
    Port,
    Requests,
    Stills,
    Whole,
    only_request,
)
from crawler.errors import InvalidInputError
from crawler.util.urls import looks_like_url


async def run(
    client: Client,
    requests: Requests,
    extract_workers: ExtractWorkers = None,
    dry_run: DryRun = False,
    whole: Whole = False,
    # It always waits, and takes this so that a `crawl` command line works unchanged.
    _wait: Annotated[bool, typer.Option("--wait", hidden=True)] = False,
    as_json: Json = False,
) -> int:
    """Crawl and extract now, starting workers if none run. Ctrl-C cancels the job.

    Example: framecrawl run "espresso machine" -n 5 --days 30
    """
    if dry_run:
        return await flows.waiting.dry_run(client, only_request(requests, "a dry run"), as_json)
    job_ids, code = await flows.one_shot.run_to_the_end(client, requests, extract_workers)
    await flows.waiting.show_outcome(client, job_ids, whole=whole, as_json=as_json)
    return code


async def digest(
    client: Client,
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A video file, or one URL.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    frames: Annotated[int, typer.Option(min=1, max=200, metavar="N", help="How many stills.")] = 16,
    subtitles: Annotated[
        str, typer.Option(metavar="LANGUAGE", help="Such as en; '' for no speech.")
    ] = "original",
    max_side: Annotated[
        int | None, typer.Option(min=16, metavar="PIXELS", help="Shrink stills to this.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Write a video for a language model: N stills, with what is said between them.

    Example: framecrawl digest talk.mp4 --frames 8 --out talk
    """
    source: dict[str, Any] = {"file": target}
    if looks_like_url(target) and not os.path.lexists(target):  # noqa: ASYNC240
        if not (video := await flows.one_shot.fetch_one(client, target, subtitles, out)):
            return 1
        source = {"video": video}
    made = await client.digest(
        **source, out=out, frames=frames, subtitles=subtitles, max_side=max_side
    )
    views.console.result(made, as_json, views.catalog.digest(made))
    return 0


def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Stay up afterwards, with the web UI and workers.")
    ] = False,
    index: Annotated[
        bool, typer.Option("--index", help="Show search too. The first use downloads its models.")
    ] = False,
    host: Host = LOOPBACK,
    port: Port = None,
    as_json: Json = False,
) -> int:
    """Run the real pipeline against sample sites on this machine. Needs no internet.

    Example: framecrawl demo --serve
    """
    if not serve and (host, port) != (LOOPBACK, None):
        raise InvalidInputError("--host and --port say where the web UI listens; add --serve.")
    return flows.demo.run(serve=serve, index=index, host=host, port=port, as_json=as_json)


def keyframes(
    stills: Stills,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", readable=False, help="Videos, and folders of them."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets one folder per video.")],
    timeout_s: Annotated[
        float | None,
        typer.Option(
            "--timeout", min=0.001, metavar="S", help="For each video. Default: EXTRACT_TIMEOUT_S."
        ),
    ] = None,
    as_json: Json = False,
) -> int:
    """Extract stills from files on every core, with no services and no jobs.

    Example: framecrawl keyframes talk.mp4 --out stills
    """
    from crawler.settings import load_settings  # pydantic, which nothing else here needs

    timeout_s = timeout_s or load_settings().extract_timeout_s
    return flows.batch.extract_files(files, out, stills, timeout_s=timeout_s, as_json=as_json)
