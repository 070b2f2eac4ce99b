"""`demo`: the real pipeline, against sample sites on this machine."""

import os
import shlex
from typing import Any

from crawler.cli.flows.one_shot import run_to_the_end
from crawler.cli.flows.running import with_client
from crawler.cli.flows.serving import stay_up
from crawler.cli.flows.waiting import follow
from crawler.cli.views import console, jobs, lineage, search
from crawler.client.asynchronous import AsyncClient
from crawler.local.demo import serve_demo_sites
from crawler.settings import load_settings
from crawler.storage.folders import make_data_dir

_PHRASES = ("a lighthouse at night", "hot air balloons", "northern lights")


def run(*, serve: bool, index: bool, host: str, port: int | None, as_json: bool) -> int:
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
            index_stills=False,
            crawl_delay_min_s=0.1,
            crawl_delay_max_s=0.3,
        )
        request = {
            "platforms": ["peertube"],
            "queries": [sites.query],
            "urls": [sites.feed_url],
            "recency_days": 30,
            "index": index,
        }

        async def show(client: AsyncClient, job_id: str) -> None:
            job = await client.job(job_id)
            console.result(job, as_json, lineage.tree(job), "", jobs.totals([job]))
            for phrase in _PHRASES if index and not as_json and not job.failures else ():
                found = await client.search(phrase, within="pictures", limit=2)
                console.show(f'\nframecrawl search "{phrase}"', search.matches(found.matches))

        async def once(client: AsyncClient) -> int:
            (job_id,), code = await run_to_the_end(client, iter([request]), None)
            await show(client, job_id)
            return code

        async def as_first_job(client: AsyncClient) -> None:
            job_id = (await client.submit(request)).job_id
            await follow(client, [job_id])
            await show(client, job_id)
            console.note(f'For a new job, search PeerTube for "{sites.query}", or give the feed:')
            console.note(sites.feed_url)

        if serve:
            with_client(lambda c: stay_up(c, {}, host, port, as_first_job), settings)
        code = 0 if serve else with_client(once, settings)
    console.note(
        f"The demo keeps its own data. Explore it: DATA_DIR={shlex.quote(str(folder))} "
        "framecrawl jobs"
    )
    return code
