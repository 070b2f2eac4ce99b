"""Repairs what crashes and outages leave behind, and starts what has come due."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from crawler.catalog.housekeeping.files import delete_taken
from crawler.db.catalog import export_jobs, pending_files
from crawler.db.connection import Database
from crawler.db.crawls import watches
from crawler.db.queue import endings, holds, leases, pacing, workers
from crawler.errors import RowTooLargeError, ServiceUnavailableError, StatementFailedError
from crawler.events.messages import write_up
from crawler.jobs.kinds import KINDS
from crawler.jobs.running.context import Resources
from crawler.jobs.watches import fire_if_due
from crawler.util.logs.events import log

_JOBS_PER_QUEUE = 500
_HEAD_OF_QUEUE = 100
_DUE_PER_SWEEP = 200
_ENDINGS_PER_SWEEP = 1000
_FILES_PER_SWEEP = 20


async def sweep(resources: Resources, *, every_s: float) -> bool:
    """Return whether it left so much undone that the next one should follow at once."""
    db, lost, is_behind = resources.db, [], False
    with _failing_alone():
        await _remove_abandoned_files(resources)  # by everyone, since workers may not share a disk
    if not await workers.win_sweep(db, every_s=0.9 * every_s):
        return False
    with _failing_alone():
        lost = await leases.rescue_expired(db)
    for attempt in lost:
        log.warning("job.rescued", job_id=attempt.job_id)
    for tidy in (holds.delete_lapsed, workers.delete_dead, pacing.delete_stale, export_jobs.expire):
        with _failing_alone():
            await tidy(db)
    with _failing_alone():
        await _fire_watches(db)  # these two need no queue, and so come before it
    with _failing_alone():
        is_behind = await _write_up_endings(db) == _ENDINGS_PER_SWEEP
    await resources.dispatcher.withdraw(lost)
    for step in (_wake_the_forgotten, _discard_ended_attempts, _delete_files_without_rows):
        with _failing_alone():
            await step(resources)
    return is_behind


async def _fire_watches(db: Database) -> None:
    for name in await watches.due(db, _DUE_PER_SWEEP):
        with _failing_alone(watch=name):
            if firing := await fire_if_due(db, name):
                log.info("watch.fired", watch=name, job_id=firing.job_id)


async def _write_up_endings(db: Database) -> int:
    written = 0
    for ending_id in await endings.with_finished_trees(db, _ENDINGS_PER_SWEEP):
        with _failing_alone(ending_id=ending_id):
            await write_up(db, ending_id)
            written += 1
    return written


@contextmanager
def _failing_alone(**subject: object) -> Iterator[None]:
    """One bad row or step must not keep the rest of every sweep from running."""
    try:
        yield
    except (StatementFailedError, RowTooLargeError) as error:
        log.warning("chore.failed", error=str(error), **subject)
    except ServiceUnavailableError:
        raise
    except Exception:
        log.exception("chore.failed", **subject)


async def _wake_the_forgotten(resources: Resources) -> None:
    db, dispatcher = resources.db, resources.dispatcher
    for job_type in KINDS:
        due = await leases.next_due(db, job_type, _JOBS_PER_QUEUE)
        missing, stuck = await dispatcher.audit(due)
        for wake_up in stuck:
            if successor := await leases.supersede(db, wake_up):
                await dispatcher.withdraw([wake_up])
                missing.append(successor)
        await dispatcher.wake(missing)


async def _discard_ended_attempts(resources: Resources) -> None:
    """arq keeps a job whose end it could not record, and enough of those would hide the rest."""
    for job_type in KINDS:
        if queued := await resources.dispatcher.oldest(job_type, _HEAD_OF_QUEUE):
            live = await leases.unfinished_attempts(resources.db, [job_id for job_id, _ in queued])
            await resources.dispatcher.discard(job_type, queued - live)


async def _remove_abandoned_files(resources: Resources) -> None:
    storage = resources.storage
    # Listed before asking who runs: the other order could hit an attempt that just began.
    if staged := storage.videos.staged() | storage.frames.staged():
        running = await leases.running_attempts(resources.db)
        for folder, owner in staged.items():
            if owner not in running:
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)


async def _delete_files_without_rows(resources: Resources) -> None:
    for _ in range(_FILES_PER_SWEEP):
        async with resources.db.transaction() as tx:
            if (pending := await pending_files.take_abandoned(tx)) is None:
                return
            if refusal := await delete_taken(tx, resources.storage, [pending]):
                log.warning("chore.failed", error=str(refusal))
