"""Puts a job's finished files on a store, together with their rows."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from crawler.db.catalog import pending_files
from crawler.db.connection import Transaction
from crawler.errors import ServiceUnavailableError, StatementFailedError, StorageUnavailableError
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import outlast_outage
from crawler.util.concurrency import in_stoppable_thread

T = TypeVar("T")

_RETRY_S = 0.3
_TRIES = 8


async def commit_files(
    job: JobContext,
    platform: str,
    store_name: Literal["videos", "frames"],
    staged: Path,
    path: str,
    record: Callable[[Transaction], Awaitable[T]],
) -> T:
    """Put `staged` at `path`, and commit `record`, which has to be safe to repeat."""
    store = job.resources.storage.stores[store_name]

    async def publish(tx: Transaction) -> T:
        await pending_files.settle(tx, store_name, path)
        recorded = await record(tx)
        await asyncio.to_thread(store.publish, staged, path)
        return recorded

    await _commit(job, lambda tx: pending_files.announce(tx, store_name, path, job.job_id))
    send = partial(in_stoppable_thread, partial(store.send, staged, path))
    await outlast_outage(job, platform, send)
    return await _commit(job, publish)


async def _commit(job: JobContext, work: Callable[[Transaction], Awaitable[T]]) -> T:
    async def commit() -> T:
        async with job.fenced() as tx:
            return await work(tx)

    return await repeat_through_outages(commit)


async def repeat_through_outages(work: Callable[[], Awaitable[T]]) -> T:
    """Outlast a restart of the database or a deadlock, or the job would start again.

    A worker's statement waits for its connection, so even a long outage is only one failure.
    """
    failures = 0
    while True:
        try:
            return await work()
        except StorageUnavailableError:
            raise
        except ServiceUnavailableError as error:
            if (failures := failures + 1) < _TRIES:
                await asyncio.sleep(_RETRY_S)
            elif isinstance(error, StatementFailedError):
                raise
            else:
                raise StatementFailedError(
                    "The database broke off the connection at every try to record this work; "
                    "its own log says why."
                ) from error
