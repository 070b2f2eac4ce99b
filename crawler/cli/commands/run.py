"""`run` and `demo`: from a request to stills in one command."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crawler.cli.options import (
    LOOPBACK,
    CrawlOptions,
    DryRun,
    ExtractWorkers,
    Host,
    Json,
    Port,
    StillOptions,
    Whole,
)

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient


def run(
    options: CrawlOptions,
    stills: StillOptions,
    extract_workers: ExtractWorkers = None,
    dry_run: DryRun = False,
    whole: Whole = False,
    # It always waits, and takes this so that a `crawl` command line works unchanged.
    _wait: Annotated[bool, typer.Option("--wait", hidden=True)] = False,
    as_json: Json = False,
) -> None:
    """Crawl and extract now, starting workers if none run. Ctrl-C cancels the job.

    Example: framecrawl run "espresso machine" -n 5 --days 30
    """
    from crawler.cli.dry_run import show_what_would_be_fetched
    from crawler.cli.one_shot import run_to_the_end
    from crawler.cli.running import with_client
    from crawler.cli.views import console, jobs

    request = options.fields(stills)
    if dry_run:
        raise typer.Exit(show_what_would_be_fetched(request, as_json=as_json))

    async def work(client: "AsyncClient") -> int:
        job_ids, code = await run_to_the_end(client, request, extract_workers)
        finished = [await client.job(job_id, whole=whole) for job_id in job_ids]
        console.result(finished[0], as_json, jobs.outcome(finished))
        return code

    raise typer.Exit(with_client(work))


def demo(
    serve: Annotated[
        bool, typer.Option("--serve", help="Stay up afterwards, with the web UI and workers.")
    ] = False,
    host: Host = LOOPBACK,
    port: Port = None,
    as_json: Json = False,
) -> None:
    """Run the real pipeline against sample sites on this machine. Needs no internet.

    Example: framecrawl demo --serve
    """
    import shlex

    from crawler.cli.one_shot import run_to_the_end
    from crawler.cli.running import with_client
    from crawler.cli.serving import stay_up
    from crawler.cli.views import console, jobs, lineage
    from crawler.cli.waiting import follow
    from crawler.errors import InvalidInputError
    from crawler.local.demo import serve_demo_sites
    from crawler.settings import load_settings
    from crawler.storage.folders import make_data_dir

    if not serve and (host, port) != (LOOPBACK, None):
        raise InvalidInputError("--host and --port say where the web UI listens; add --serve.")
    folder = make_data_dir(make_data_dir(load_settings().data_dir) / "demo")
    os.environ["no_proxy"] = "127.0.0.1"
    console.note("Serving a searchable video site and a feed on this machine…")
    with serve_demo_sites(folder / "sites") as sites:
        own_data: dict[str, Any] = dict.fromkeys(
            ["database_url", "redis_url", "video_dir", "storage_url"]
        )
        settings = load_settings(
            **own_data,
            data_dir=folder,
            peertube_url=sites.peertube_url,
            allow_private_hosts="127.0.0.1",
            crawl_proxy=None,
            crawl_delay_min_s=0.1,
            crawl_delay_max_s=0.3,
        )
        request = {
            "platforms": ["peertube"],
            "queries": [sites.query],
            "urls": [sites.feed_url],
            "recency_days": 30,
        }

        async def show(client: "AsyncClient", job_id: str) -> None:
            job = await client.job(job_id)
            console.result(job, as_json, lineage.tree(job), "", jobs.totals([job]))

        async def once(client: "AsyncClient") -> int:
            (job_id,), code = await run_to_the_end(client, request, None)
            await show(client, job_id)
            return code

        async def as_first_job(client: "AsyncClient") -> None:
            job_id = (await client.submit(request)).job_id
            await follow(client, [job_id])
            await show(client, job_id)
            console.note(f'For a new job, search PeerTube for "{sites.query}", or give the feed:')
            console.note(sites.feed_url)

        if serve:
            with_client(lambda c: stay_up(c, None, host, port, as_first_job), settings)
        code = 0 if serve else with_client(once, settings)
    console.note(
        f"The demo keeps its own data. Explore it: DATA_DIR={shlex.quote(str(folder))} "
        "framecrawl jobs"
    )
    raise typer.Exit(code)
