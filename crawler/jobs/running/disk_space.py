"""Makes work wait, at no cost in tries, while there is nowhere to put its files."""

import asyncio
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from crawler.db.queue import pacing
from crawler.errors import (
    DatabaseUnwritableError,
    NotNowError,
    ServiceUnavailableError,
    StorageUnavailableError,
    TransientError,
)
from crawler.jobs.running.context import JobContext
from crawler.storage.store import Store
from crawler.util.concurrency import task_group
from crawler.util.processes.link import explained

_LOOK_AGAIN_S = 3
_WATCH_S = 0.25
_DISK_FULL = "disk_full"
_STORAGE = "file storage"
_NOTABLY_MORE = 1.1


@asynccontextmanager
async def waiting_for_storage(job: JobContext, platform: str) -> AsyncIterator[None]:
    try:
        yield
    except StorageUnavailableError as error:
        await _show_outage(job, platform, error)
        raise NotNowError(str(error), delay_s=_LOOK_AGAIN_S, error_type=error.error_type) from None


async def outlast_outage(
    job: JobContext, platform: str, send: Callable[[], Awaitable[None]]
) -> None:
    """Keep sending finished work, which a job that stepped back would have to do again."""
    deadline = time.monotonic() + job.settings.max_wait_s
    while True:
        try:
            return await send()
        except StorageUnavailableError as error:
            if time.monotonic() > deadline:
                raise
            await _show_outage(job, platform, error)
            await asyncio.sleep(_LOOK_AGAIN_S)


async def _show_outage(job: JobContext, platform: str, error: StorageUnavailableError) -> None:
    """For `status` alone, so it lasts until the next look has had time to fail."""
    with suppress(ServiceUnavailableError):
        async with job.fenced() as tx:
            await pacing.forget_strikes(tx, platform, _STORAGE)
            await pacing.pause(
                tx, platform, _STORAGE, base_s=2 * _LOOK_AGAIN_S, reason=error.stored_message
            )


@asynccontextmanager
async def scratch_folder(
    job: JobContext, store: Store, platform: str, *, floor_share: float = 1
) -> AsyncIterator[Path]:
    """A staging folder, unless its disk is under the floor; raises `NotNowError` then.

    Work that takes the disk down to half of that is broken off, since the database may be on it.
    """
    floor_mb = job.settings.min_free_disk_mb * floor_share
    scope = f"{store.root.name} disk of {socket.gethostname()}"
    has_begun = False
    try:
        await _require_no_pause(job, store, platform, scope, floor_mb)
        _require_space(job, store, floor_mb)
        has_begun = True
        with store.staging((job.lease.serial, job.lease.attempt)) as folder:
            async with task_group() as group:
                watch = group.create_task(_watch(job, store, floor_mb / 2))
                yield folder
                watch.cancel()
    except (OSError, TransientError, DatabaseUnwritableError) as cause:
        if (error := explained(cause)).error_type != _DISK_FULL:
            raise error from cause.__cause__
        async with job.fenced() as tx:
            if has_begun:  # looking is free, but a file that does not fit costs a download
                store.too_little_mb = max(store.too_little_mb, store.free_mb())
            else:
                await pacing.forget_strikes(tx, platform, scope)
            await pacing.pause(
                tx, platform, scope, base_s=_LOOK_AGAIN_S, reason=error.stored_message
            )
        raise _wait_for_space(error.stored_message) from None
    store.too_little_mb = 0
    await pacing.forget_strikes(job.db, platform, scope)


async def _require_no_pause(
    job: JobContext, store: Store, platform: str, scope: str, floor_mb: float
) -> None:
    """A pause doubles while a file keeps not fitting, and ends as soon as space is freed."""
    if (pause := await pacing.current_pause(job.db, platform, scope)) is None:
        return
    if store.free_mb() > max(floor_mb, store.too_little_mb * _NOTABLY_MORE):
        await pacing.lift(job.db, platform, scope)
        return
    if job.lease.video_ref:
        await asyncio.sleep(1)  # or this worker would race through the backlog, putting it all off
    raise _wait_for_space(pause["reason"])


def _wait_for_space(reason: str) -> NotNowError:
    """Short, however long this disk is paused, since another machine may have room."""
    return NotNowError(reason, delay_s=_LOOK_AGAIN_S, error_type=_DISK_FULL)


async def _watch(job: JobContext, store: Store, floor_mb: float) -> None:
    while True:
        await asyncio.sleep(_WATCH_S)
        _require_space(job, store, floor_mb)


def _require_space(job: JobContext, store: Store, floor_mb: float) -> None:
    if (free_mb := store.free_mb()) < floor_mb:
        raise TransientError(
            f"Only {free_mb:,.0f} MB is free on the disk of {store.root}; work resumes when space "
            f"is freed. MIN_FREE_DISK_MB is {job.settings.min_free_disk_mb:,.0f}.",
            error_type=_DISK_FULL,
        )
