"""Measures 10,000 requests on the stream beside 1,000, and as many events out.

    .venv/bin/python scripts/bench/messages.py [--few N] [--many N]

One crawl worker reads a stream that is already full. The jobs go to a queue with no worker, so
no site is asked. They are then cancelled at once, and the same worker tells of each one's end.
"""

import argparse
import json
import os
import time
from collections.abc import Callable

import psutil
import psycopg
import redis
from rig import empty_data_dir, fail_on, heading, positive, row, scratch, started

from crawler import Client, Settings
from crawler.local.services import open_services

REQUESTS, EVENTS = "videos.search.request", "videos.events"
MOST_RATIO = 2.0  # of the time for each one, and of the memory
PATIENCE_S = 600


def measure(count: int) -> tuple[float, float, float]:
    """Milliseconds for each request and for each event, and the worker's peak memory in MB."""
    with empty_data_dir(), open_services(Settings(redis_url=None)) as services:
        streams = {"REQUEST_STREAM": REQUESTS, "EVENT_STREAM": EVENTS}
        env = os.environ | streams | {"REDIS_URL": services.redis_url}
        with (
            Client() as client,
            started(client, "worker", "crawl", workers=1, env=env) as pid,
            redis.Redis.from_url(services.redis_url) as server,
            psycopg.connect(services.database_url, autocommit=True) as db,
        ):
            worker, peak = psutil.Process(pid), 0

            def each_ms(done: Callable[[], int]) -> float:
                """From the first that is done, since a worker looks only now and then."""
                nonlocal peak
                deadline, began, before = time.monotonic() + PATIENCE_S, 0.0, 0
                while (so_far := done()) < count:
                    if time.monotonic() > deadline:
                        raise SystemExit(f"Only {so_far:,} of {count:,} were done.")
                    if so_far and not before:
                        began, before = time.monotonic(), so_far
                    peak = max(peak, worker.memory_info().rss)
                    time.sleep(0.1)
                if not before:
                    raise SystemExit("That was too quick to time; raise --few.")
                return 1000 * (time.monotonic() - began) / (count - before)

            pipe = server.pipeline()
            for number in range(count):
                request = {"urls": ["http://127.0.0.1:9/"], "split": False}
                pipe.xadd(REQUESTS, {"data": json.dumps(request | {"metadata": {"n": number}})})
            pipe.execute()
            in_ms = each_ms(lambda: server.zcard("default"))
            db.execute("UPDATE crawl_jobs SET status = 'cancelled', finished_at = now()")
            out_ms = each_ms(lambda: server.xlen(EVENTS))
            heard = [json.loads(e[b"data"])["metadata"]["n"] for _, e in server.xrange(EVENTS)]
            if sorted(heard) != list(range(count)):
                raise SystemExit("The requests did not each end with one event.")
            return in_ms, out_ms, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--few", type=positive, default=1000)
    parser.add_argument("--many", type=positive, default=10_000)
    options = parser.parse_args()
    columns = ("ms for each request in", "ms for each event out", "Worker's peak MB")
    heading("Requests in and events out, with one crawl worker", "Requests", *columns)
    figures = []
    with scratch():
        for count in (options.few, options.many):
            figures.append(measure(count))
            row(f"{count:,}", *(f"{figure:.1f}" for figure in figures[-1]))
    ratios = [many / few for few, many in zip(*figures, strict=True)]
    row("Ratio", *(f"{ratio:.2f}" for ratio in ratios))
    fail_on(
        f"{name} grew {ratio:.1f} times."
        for name, ratio in zip(columns, ratios, strict=True)
        if ratio > MOST_RATIO
    )


if __name__ == "__main__":
    main()
