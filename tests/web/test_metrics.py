"""`/metrics`, as Prometheus reads it, against what real workers did and logged."""

import asyncio
import math
import signal
import subprocess
import sys
import threading

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from crawler.client.asynchronous import AsyncClient
from crawler.db.connection import Database
from crawler.db.views import metrics
from crawler.jobs.running.meter import Meter
from crawler.models.metrics import Bucket, Total
from crawler.web.app import create_app
from tests.faults.conftest import exposed, servers  # noqa: F401
from tests.support.site import Reply, as_video
from tests.support.stack import eventually


async def scrape_from(app):
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
        reply = (await http.get("/metrics")).raise_for_status()
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    return {
        (sample.name.removeprefix("crawler_"), *(v for _, v in sorted(sample.labels.items()))): (
            sample.value
        )
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def scrape(stack):
    """From a new server each time, so that nothing can come from its memory."""

    async def once():
        async with AsyncClient(stack.settings) as client:
            return await scrape_from(create_app(client))

    return asyncio.run(once())


def totals(samples):
    kinds = ("_total", "_count", "_sum", "_bucket")
    return {key: value for key, value in samples.items() if key[0].endswith(kinds) and value}


def test_an_idle_system_reports_zeros_and_its_backlog(stack):
    stack.submit(queries=["anything"])
    stack.sql("UPDATE crawl_jobs SET run_after = now() - interval '1 hour'")
    samples = scrape(stack)

    assert samples["database_up",] == samples["redis_up",] == 1
    assert samples["download_started_total", "youtube"] == 0
    assert totals(samples) == {}
    assert [samples["queue_backlog", name] for name in ("crawl", "extract", "default")] == [1, 0, 0]
    assert samples["queue_oldest_wait_seconds", "crawl"] >= 3600
    assert samples["queue_workers", "crawl"] == 0


@pytest.mark.slow
def test_totals_match_the_logs_of_several_workers_and_outlive_them(stack, site, clip, queue):
    workers = [stack.worker(kind) for kind in ("crawl", "crawl", "extract")]
    gate = threading.Event()
    urls = [site.video(f"/{n}.mp4", clip, gate=gate) for n in range(2)]
    job_ids = [stack.submit(urls=[url]) for url in urls]
    eventually(lambda: site.active_videos == 2 and scrape(stack)["queue_workers", "extract"])
    busy = scrape(stack)
    assert busy["queue_running", "crawl"] == busy["queue_workers", "crawl"] == 2
    gate.set()
    assert len({stack.wait(job_id).attempts[0].worker for job_id in job_ids}) == 2
    stack.finish(urls=urls)  # both are reused, and so are their stills
    stack.crawl(urls=[f"{site.url}/gone.mp4"])

    samples = scrape(stack)
    for name, lines in {
        "platform_started": stack.logs("platform.start"),
        "platform_completed": stack.logs("platform.done"),
        "platform_failed": stack.logs("platform.error"),
        "download_started": stack.logs("download.start"),
        "download_completed": stack.logs("download.done"),
        "download_succeeded": stack.logs("download.done", ok=True),
        "download_failed": stack.logs("download.failed"),
    }.items():
        assert samples[f"{name}_total", "web"] == len(lines) > 0, name
    for name, expected, lines in (
        ("platform", 4, stack.logs("platform.done")),
        ("download", 3, stack.logs("download.done")),
        ("extract", 2, stack.logs("extract.done", reused=False)),
    ):
        times_ms = [line["elapsed_ms"] for line in lines]
        assert samples[f"{name}_duration_ms_count", "web"] == len(times_ms) == expected
        assert samples[f"{name}_duration_ms_sum", "web"] == sum(times_ms)
        for (series, *labels), value in samples.items():
            if series == f"{name}_duration_ms_bucket" and labels[1] == "web":
                assert value == sum(ms <= float(labels[0]) for ms in times_ms)

    for worker in workers:
        worker.kill()
        worker.wait()
    queue.flushall()
    stack.sql("DELETE FROM crawl_jobs")
    assert totals(scrape(stack)) == totals(samples)


@pytest.mark.slow
def test_each_try_counts_at_any_log_level_and_made_up_platforms_share_a_label(stack, site, clip):
    stack.worker("crawl", LOG_LEVEL="ERROR", DOWNLOAD_TRIES=2)
    feed = site.feed(
        "/feed.xml",
        site.route("/good.mp4", as_video(clip)),
        site.route("/broken.mp4", Reply("Oops", 500)),
    )
    stack.crawl(urls=[feed], platforms=["nope", "nix"], queries=["anything"])

    samples = scrape(stack)
    outcomes = ("started", "completed", "failed")
    assert [samples[f"download_{name}_total", "feed"] for name in outcomes] == [3, 3, 1]
    assert [samples[f"platform_{name}_total", "unknown"] for name in outcomes] == [2, 2, 2]
    assert not {"nope", "nix"} & {key[-1] for key in samples}
    assert not stack.logs("download.start")


@pytest.mark.slow
def test_a_platform_that_waits_shows_as_paused_and_counts_each_stretch(stack, site, clip, queue):
    stack.worker("crawl", PER_PLATFORM__WEB__HOURLY_LIMIT=1)
    job_id = stack.submit(job_type="crawl", urls=[site.video(f"/{n}.mp4", clip) for n in "ab"])
    eventually(lambda: stack.client.job(job_id).waiting_reason)
    paused = scrape(stack)
    assert paused["platform_pauses", "web"] == paused["queue_waiting", "crawl"] == 1
    assert paused["platform_completed_total", "web"] == 1

    stack.sql("DELETE FROM recent_downloads; UPDATE pauses SET until = now()")
    stack.sql("UPDATE crawl_jobs SET run_after = now()")
    queue.flushall()
    stack.wait(job_id)
    resumed = scrape(stack)
    assert resumed["platform_started_total", "web"] == 2
    assert resumed["platform_pauses", "web"] == resumed["download_failed_total", "web"] == 0


@pytest.mark.slow
async def test_an_outage_is_reported_and_loses_no_count(exposed, servers):  # noqa: F811
    db = Database(exposed.env["DATABASE_URL"], patience_s=0.2)
    await db.open()
    meter = Meter(db)
    async with AsyncClient(exposed.settings) as client:
        app = create_app(client)
        meter.count("download.start", "web")
        await meter.save()
        before = await scrape_from(app)
        with servers.down("redis", signal.SIGKILL):
            assert await scrape_from(app) == before | {("redis_up",): 0}
        with servers.down("postgres", signal.SIGINT):
            meter.count("download.start", "web")
            samples = await scrape_from(app)
            assert (set(samples), samples["database_up",]) == ({("database_up",), ("redis_up",)}, 0)
        async with asyncio.timeout(60):
            while (await scrape_from(app)).get(("download_started_total", "web")) != 2:
                await asyncio.sleep(0.1)
    await db.close()


async def test_writers_never_wait_for_each_other_and_lose_nothing(database_url):
    db = Database(database_url)
    await db.open()
    bucket = Bucket("download.done", "web", math.inf)
    gain = {bucket: Total(1, 7)}
    await metrics.add(db, gain)
    async with db.transaction() as frozen, asyncio.timeout(60):
        await metrics.add(frozen, gain)
        await asyncio.gather(*(metrics.add(db, gain) for _ in range(198)))

    assert (await metrics.read_totals(db, {})).totals == {bucket: Total(200, 1400)}
    assert await db.value("SELECT count(*) FROM stage_totals") < 20
    await db.close()


@pytest.mark.slow
def test_a_server_with_a_token_is_scraped_with_it(start_server):
    token = "a-long-enough-token-for-a-scraper"
    http = start_server(API_TOKEN=token).http

    assert http.get("/metrics").status_code == 401
    reply = http.get("/metrics", headers={"Authorization": f"Bearer {token}"})
    assert "crawler_database_up 1.0" in reply.text


@pytest.mark.slow
def test_workers_do_not_load_prometheus_client():
    check = "import sys, workers.worker; assert 'prometheus_client' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)
