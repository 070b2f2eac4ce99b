"""Measures the queries behind `jobs`, `lineage`, `status` and a sweep, on a long history.

    .venv/bin/python scripts/bench/queries.py [--jobs N] [--runs N]

A figure is the median time that one call spends on its statements, from sending each to holding
its rows. The whole call, which also builds the result and talks to Redis, is shown beside it.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from itertools import product
from statistics import median
from typing import Any, get_args

import history
import rig

from crawler import AsyncClient
from crawler.db.connection import Database, Row, Transaction
from crawler.jobs.dispatch import Dispatcher
from crawler.jobs.kinds import KINDS
from crawler.jobs.running.context import Resources
from crawler.local.services import open_services
from crawler.models.results import JobStatus
from crawler.settings import load_settings
from workers import reconciler

MOST_MS = 100
MOST_RATIO = 2
FRAMES_PER_JOB = 10

Call = Callable[[], Awaitable[object]]


class Stopwatch:
    """Every statement goes through `Transaction.all`, so it is timed there."""

    def __init__(self) -> None:
        self._in_queries_s = 0.0
        run = Transaction.all

        async def timed(tx: Transaction, statement: str, /, **values: Any) -> list[Row]:
            started = time.perf_counter()
            rows = await run(tx, statement, **values)
            self._in_queries_s += time.perf_counter() - started
            return rows

        Transaction.all = timed

    async def time_ms(self, call: Call) -> tuple[float, float]:
        """The time in queries, and the whole time."""
        self._in_queries_s, started = 0.0, time.perf_counter()
        await call()
        return self._in_queries_s * 1000, (time.perf_counter() - started) * 1000


@asynccontextmanager
async def calls_on_history(jobs: int) -> AsyncIterator[dict[str, Call]]:
    with rig.empty_data_dir(), open_services(settings := load_settings()) as services:
        async with AsyncClient(settings) as client, AsyncExitStack() as stack:
            await client.migrate()
            history.fill(services.database_url, jobs=jobs, frames=FRAMES_PER_JOB * jobs)
            db, dispatcher = Database(services.database_url), Dispatcher(services.redis_url)
            await db.open()
            stack.push_async_callback(db.close)
            stack.push_async_callback(dispatcher.close)
            resources = stack.enter_context(closing(Resources(settings, db, dispatcher)))
            yield {
                **listings(client),
                "`lineage`, a small crawl": partial(client.lineage, history.SMALL),
                "`lineage`, a tenth of all jobs": partial(client.lineage, history.LARGEST),
                "progress, a tenth of all jobs": partial(client.progress, history.LARGEST),
                "`status`": client.status,
                "One sweep": partial(reconciler.sweep, resources, every_s=0),
            }


def listings(client: AsyncClient) -> dict[str, Call]:
    filters = [{"job_type": job_type} for job_type in KINDS]
    for status, children in product((None, *get_args(JobStatus)), (False, True)):
        filters.append({"status": status, "children": children})
    filters.append({"status": "failed", "job_type": "extract"})
    filters.append({"cursor": "jobs.1000", "children": True})
    return {spelled(**wanted): partial(client.jobs, **wanted) for wanted in filters}


def spelled(*, children: bool = False, **options: str | None) -> str:
    words = [f"--{name.removeprefix('job_')} {value}" for name, value in options.items() if value]
    return f"`{' '.join(['jobs', *words, *['--children'] * children])}`"


async def compare(jobs: int, runs: int) -> list[str]:
    watch, misses = Stopwatch(), []
    async with calls_on_history(jobs // 10) as small, calls_on_history(jobs) as large:
        title = f"Milliseconds, with {FRAMES_PER_JOB} frames for each job"
        rig.heading(title, "Call", f"{jobs // 10:,} jobs", f"{jobs:,} jobs", "Ratio", "Whole call")
        for name in large:
            # Taking turns spreads any change in the machine's load over both.
            rounds = [
                (*await watch.time_ms(small[name]), *await watch.time_ms(large[name]))
                for _ in range(runs)
            ]
            small_ms, _, large_ms, whole_ms = map(median, zip(*rounds, strict=True))
            ratio = large_ms / small_ms
            rig.row(name, f"{small_ms:.1f}", f"{large_ms:.1f}", f"{ratio:.2f}", f"{whole_ms:.1f}")
            if large_ms > MOST_MS:
                misses.append(f"{name} takes more than {MOST_MS} ms.")
            if ratio > MOST_RATIO:
                misses.append(f"{name} grows more than {MOST_RATIO} times.")
    return misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=100_000, help="in the long history")
    parser.add_argument("--runs", type=rig.positive, default=21, help="of each call")
    options = parser.parse_args()
    if options.jobs < 10 * history.FEWEST_JOBS:
        parser.error(f"--jobs should be at least {10 * history.FEWEST_JOBS:,}")
    with rig.scratch():
        rig.fail_on(asyncio.run(compare(options.jobs, options.runs)))


if __name__ == "__main__":
    main()
