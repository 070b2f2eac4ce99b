"""Measures the time from enqueueing a job to its start on an idle worker.

    .venv/bin/python scripts/bench/latency.py [--count N]

The clock runs from just before `Client.submit` to the job's `started_at`.
"""

import argparse
import random
import time
from datetime import UTC, datetime
from statistics import median
from typing import Any

import rig

from crawler import Client

MOST_MS = 100


def start_ms(client: Client, request: dict[str, Any]) -> float:
    time.sleep(random.uniform(0.1, 0.3))  # or submissions would fall in step with the polling
    before = datetime.now(UTC)
    job = client.wait(client.submit(request).job_id)
    if job.tree_status != "completed":
        raise SystemExit(f"A job did not complete: {job.failures}")
    return (job.started_at - before).total_seconds() * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=rig.positive, default=30, help="jobs on each queue")
    count = parser.parse_args().count
    misses = []
    with (
        rig.scratch() as folder,
        rig.serving(folder) as site,
        rig.running("up", "--extract-workers", "1", workers=5) as (client, _),
    ):
        (name,) = rig.write_tiny_videos(folder, 1)
        requests = {
            "crawl": {"job_type": "crawl", "urls": [f"{site}/{name}"]},
            "extract": {"job_type": "extract", "source": {"path": str(folder / name)}},
            "default": {"split": False, "urls": [f"{site}/{name}"]},
        }
        rig.heading(f"Enqueue to start, {count} jobs each", "Queue", "Median ms", "Longest ms")
        for queue, request in requests.items():
            start_ms(client, request)  # the worker finishes warming up
            times_ms = [start_ms(client, request) for _ in range(count)]
            rig.row(queue, f"{median(times_ms):.0f}", f"{max(times_ms):.0f}")
            if median(times_ms) > MOST_MS:
                misses.append(f"The {queue} queue takes more than {MOST_MS} ms.")
    rig.fail_on(misses)


if __name__ == "__main__":
    main()
