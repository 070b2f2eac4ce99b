"""`/metrics`: what the database knows of all the workers, in Prometheus's text format."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector, CollectorRegistry
from prometheus_client.utils import floatToGoString

from crawler.client.connections import Connections
from crawler.db.catalog.videos import LOCAL
from crawler.db.views.metrics import read_totals
from crawler.errors import ServiceUnavailableError
from crawler.jobs import kinds
from crawler.models.metrics import BOUNDS_MS, Reading, Total
from crawler.platforms.registry import BUILT_IN_NAMES
from crawler.web.routing import Client

router = APIRouter()

_SCRAPE_PATIENCE_S = 4  # Prometheus gives up after ten seconds, and Redis may take three
# A series that first appears at 1 shows no increase, so these start at 0.
_ALWAYS_LISTED = {LOCAL, *BUILT_IN_NAMES}

_COUNTERS = (
    ("platform_started", "platform.start", "Stretches of work begun on a platform."),
    ("platform_completed", "platform.done", "Stretches of work ended, in any outcome."),
    ("platform_failed", "platform.error", "Times that a platform failed in a crawl."),
    ("download_started", "download.start", "Tries at a download begun."),
    ("download_completed", "download.done", "Tries at a download ended, in any outcome."),
    ("download_succeeded", "download.ok", "Tries at a download that gave a whole video."),
    ("download_failed", "download.failed", "Videos given up after their last try."),
)
_HISTOGRAMS = (
    ("platform_duration_ms", "platform.done", "Length of a stretch of work on a platform."),
    ("download_duration_ms", "download.done", "Length of a try at a download."),
    ("extract_duration_ms", "extract.done", "Length of an extraction that was not a reuse."),
    ("index_duration_ms", "index.done", "Length of an index job that encoded stills."),
)
_QUEUE_GAUGES = (
    ("queue_backlog", "backlog", "Jobs that are ready for a worker."),
    ("queue_waiting", "waiting", "Jobs that wait out a pause or a backoff."),
    ("queue_oldest_wait_seconds", "oldest_wait_s", "Longest wait so far in the backlog."),
    ("queue_running", "running", "Jobs that are running."),
    ("queue_workers", "workers", "Live workers."),
)


@router.get("/metrics", response_class=PlainTextResponse, summary="Prometheus metrics")
async def metrics(client: Client) -> Response:
    """Totals across all workers. An outage shows as `crawler_database_up` or `crawler_redis_up`."""
    registry = CollectorRegistry()
    registry.register(_Scrape(*await _read(client.connections)))
    return Response(generate_latest(registry), media_type="text/plain; version=0.0.4")


async def _read(connections: Connections) -> tuple[Reading | None, bool]:
    """The totals, or None if the database gives none in time; and whether Redis answers."""

    async def read() -> Reading | None:
        with suppress(ServiceUnavailableError):
            async with (await connections.database()).snapshot() as sql:
                return await read_totals(sql, kinds.queues())
        return None

    reading = None
    with suppress(TimeoutError):
        # Shielded, since cancelling a statement waits for the server too.
        reading = await asyncio.wait_for(asyncio.shield(read()), _SCRAPE_PATIENCE_S)
    with suppress(ServiceUnavailableError):
        if connections.redis_url:  # known once the client has connected
            await connections.queue().ping()
            return reading, True
    return reading, False


@dataclass(eq=False)
class _Scrape(Collector):
    reading: Reading | None
    redis_up: bool

    def collect(self) -> Iterator[Metric]:
        database_up = self.reading is not None
        yield GaugeMetricFamily("crawler_database_up", "1 if PostgreSQL answered.", database_up)
        yield GaugeMetricFamily("crawler_redis_up", "1 if Redis answered.", self.redis_up)
        if self.reading is not None:  # zeros in its place would pass for a reset
            yield from _by_platform(self.reading)
            yield from _by_queue(self.reading)
            yield from _of_events(self.reading)


def _by_platform(reading: Reading) -> Iterator[Metric]:
    totals: defaultdict[tuple[str, str], dict[float, Total]] = defaultdict(dict)
    for bucket, total in reading.totals.items():
        totals[bucket.stage, bucket.platform][bucket.up_to_ms] = total
    platforms = sorted({*_ALWAYS_LISTED, *reading.pauses, *(name for _, name in totals)})

    for name, stage, meaning in _COUNTERS:
        counter = CounterMetricFamily(f"crawler_{name}", meaning, labels=["platform"])
        for platform in platforms:
            counter.add_metric([platform], sum(t.times for t in totals[stage, platform].values()))
        yield counter

    for name, stage, meaning in _HISTOGRAMS:
        histogram = HistogramMetricFamily(f"crawler_{name}", meaning, labels=["platform"])
        for platform in platforms:
            own = totals[stage, platform]
            histogram.add_metric(
                [platform], _cumulative(own), sum(t.elapsed_ms for t in own.values())
            )
        yield histogram

    pauses = GaugeMetricFamily("crawler_platform_pauses", "Pauses in force.", labels=["platform"])
    for platform in platforms:
        pauses.add_metric([platform], reading.pauses.get(platform, 0))
    yield pauses


def _cumulative(totals: dict[float, Total]) -> list[tuple[str, float]]:
    return [
        (floatToGoString(bound), sum(t.times for up_to, t in totals.items() if up_to <= bound))  # type: ignore[no-untyped-call]
        for bound in BOUNDS_MS
    ]


def _by_queue(reading: Reading) -> Iterator[Metric]:
    for name, field, meaning in _QUEUE_GAUGES:
        gauge = GaugeMetricFamily(f"crawler_{name}", meaning, labels=["queue"])
        for queue, status in reading.queues.items():
            gauge.add_metric([queue], getattr(status, field) or 0)
        yield gauge


def _of_events(reading: Reading) -> Iterator[Metric]:
    unsent, wait_s = reading.events.unsent, reading.events.oldest_wait_s or 0
    yield GaugeMetricFamily("crawler_events_unsent", "Events that wait in the outbox.", unsent)
    yield GaugeMetricFamily("crawler_events_oldest_wait_seconds", "Their longest wait.", wait_s)
