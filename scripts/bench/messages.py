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
from pathlib import Path

import psutil
import psycopg
import redis
from rig import empty_data_dir, fail_on, heading, positive, row, scratch, started

from crawler import Client, Settings
from crawler.local.services import open_services

REQUESTS, EVENTS = "videos.search.request", "videos.events"
COLUMNS = ("In, clock ms", "In, CPU ms", "Out, clock ms", "Out, CPU ms", "Worker's peak MB")
MOST_RATIO = 2.0
PATIENCE_S = 600


class Gauge:
    """Watches a worker and its servers. Their CPU time varies less with the machine's load."""

    def __init__(self, pid: int, data_dir: Path) -> None:
        self._worker, self._data_dir = psutil.Process(pid), data_dir
        self.peak_mb = 0.0

    def ms_for_each(self, count: int, done: Callable[[], int]) -> list[float]:
        """On the clock and in CPU, from the first that is done: a worker looks now and then."""
        deadline, before = time.monotonic() + PATIENCE_S, 0
        while (so_far := done()) < count:
            if time.monotonic() > deadline:
                raise SystemExit(f"Only {so_far:,} of {count:,} were done.")
            if so_far and not before:
                began, before, used = time.monotonic(), so_far, self._cpu_s()
            self.peak_mb = max(self.peak_mb, self._worker.memory_info().rss / 1e6)
            time.sleep(0.1)
        if not before:
            raise SystemExit("That was too quick to time; raise --few.")
        clock_s = time.monotonic() - began
        cpu_s = sum(now - used.get(pid, 0) for pid, now in self._cpu_s().items())
        return [1000 * seconds / (count - before) for seconds in (clock_s, cpu_s)]

    def _cpu_s(self) -> dict[int, float]:
        return {
            process.pid: process.info["cpu_times"].user + process.info["cpu_times"].system
            for process in psutil.process_iter(["cwd", "cpu_times"])
            if process == self._worker or str(self._data_dir) in (process.info["cwd"] or "")
        }


def measure(count: int) -> list[float]:
    """A figure for each of the columns."""
    with empty_data_dir() as data_dir, open_services(Settings()) as services:
        streams = {"REQUEST_STREAM": REQUESTS, "EVENT_STREAM": EVENTS}
        env = os.environ | streams | {"REDIS_URL": services.redis_url}
        with (
            Client() as client,
            started(client, "worker", "crawl", workers=1, env=env) as pid,
            redis.Redis.from_url(services.redis_url) as server,
            psycopg.connect(services.database_url, autocommit=True) as db,
        ):
            gauge = Gauge(pid, data_dir)
            pipe = server.pipeline()
            for number in range(count):
                request = {"urls": ["http://127.0.0.1:9/"], "split": False}
                pipe.xadd(REQUESTS, {"data": json.dumps(request | {"metadata": {"n": number}})})
            pipe.execute()
            in_ms = gauge.ms_for_each(count, lambda: server.zcard("default"))
            db.execute("UPDATE crawl_jobs SET status = 'cancelled', finished_at = now()")
            out_ms = gauge.ms_for_each(count, lambda: server.xlen(EVENTS))
            heard = [json.loads(e[b"data"])["metadata"]["n"] for _, e in server.xrange(EVENTS)]
            if sorted(heard) != list(range(count)):
                raise SystemExit("The requests did not each end with one event.")
            return [*in_ms, *out_ms, gauge.peak_mb]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--few", type=positive, default=1000)
    parser.add_argument("--many", type=positive, default=10_000)
    options = parser.parse_args()
    heading("For each request in and each event out, with one crawl worker", "Requests", *COLUMNS)
    figures = []
    with scratch():
        for count in (options.few, options.many):
            figures.append(measure(count))
            row(f"{count:,}", *(f"{figure:.1f}" for figure in figures[-1]))
    ratios = [many / few for few, many in zip(*figures, strict=True)]
    row("Ratio", *(f"{ratio:.2f}" for ratio in ratios))
    fail_on(
        f"{name} grew {ratio:.1f} times."
        for name, ratio in zip(COLUMNS, ratios, strict=True)
        if ratio > MOST_RATIO and "clock" not in name
    )


if __name__ == "__main__":
    main()
