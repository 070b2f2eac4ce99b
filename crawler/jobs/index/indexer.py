"""A job's side of the child that holds the models."""

from base64 import b64encode
from contextlib import suppress
from typing import Any

from crawler.catalog.reading import read_stills
from crawler.db.connection import Row
from crawler.db.queue import leases
from crawler.errors import ServiceUnavailableError
from crawler.jobs.running.context import JobContext
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.logs.events import log

_BATCH = 32


def in_batches(stills: list[Row]) -> list[list[Row]]:
    return [stills[start : start + _BATCH] for start in range(0, len(stills), _BATCH)]


async def contents_of(job: JobContext, stills: list[Row]) -> list[str]:
    """In base64, and empty for a file that is gone."""
    store = job.resources.storage.frames
    return await in_stoppable_thread(
        lambda stop: [
            b64encode(file or b"").decode() for _, file in read_stills(store, stills, stop)
        ]
    )


async def ask(job: JobContext, task: str, order: dict[str, Any]) -> Any:
    """What the child says of a download shows as the reason that the job waits."""
    has_said = False

    async def say(news: str) -> None:
        nonlocal has_said
        has_said = True
        log.info("model.progress", job_id=job.job_id, message=news)
        with suppress(ServiceUnavailableError):
            await leases.show_waiting(job.db, job.lease, news)

    timeout_s = job.settings.extract_timeout_s
    result = await job.resources.indexer.call(task, order, timeout_s=timeout_s, say=say)
    if has_said:
        await leases.show_waiting(job.db, job.lease, None)
    return result
