"""A platform's download slots, which all jobs and workers share."""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from crawler.db.queue import holds
from crawler.jobs.context import JobContext

_POLL_S = 0.1


@asynccontextmanager
async def download_slot(job: JobContext, platform: str, *, in_turn: bool) -> AsyncIterator[None]:
    """With `in_turn`, no slot is taken once the job's turn is over."""
    name, seats = holds.download_slots(platform), job.settings.num_parallel_downloads
    with _counted(job.turn.slots_wanted, platform):
        async with job.resources.slot_queues[platform]:
            while True:
                if in_turn:
                    job.turn.require()
                async with holds.try_hold(job.db, job.lease, name, seats=seats) as held:
                    if held:
                        with _counted(job.turn.slots_held, platform):
                            yield
                        return
                await asyncio.sleep(random.uniform(0.5, 1.5) * _POLL_S)


@contextmanager
def _counted(counts: Counter[str], platform: str) -> Iterator[None]:
    counts[platform] += 1
    try:
        yield
    finally:
        counts[platform] -= 1
