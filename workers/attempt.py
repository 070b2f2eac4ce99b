"""One attempt at one job: claim it, keep its lease while it runs, and record how it ended."""

import asyncio
import contextlib
from functools import partial
from pkgutil import resolve_name

from crawler.db.queue import holds, leases
from crawler.errors import (
    DatabaseUnwritableError,
    FramecrawlError,
    LeaseLostError,
    NotNowError,
    ServiceUnavailableError,
    StatementFailedError,
    TransientError,
)
from crawler.jobs.kinds import KINDS, followers
from crawler.jobs.running.context import JobContext, Resources
from crawler.jobs.running.retries import backoff_s
from crawler.jobs.running.turns import Turn
from crawler.util.concurrency import carry_on_after_cancel, task_group
from crawler.util.logs.events import log
from crawler.util.processes.link import explained

_HEARTBEAT_S = 1.0
_RETRY_S = 0.3
_RECORD_TRIES = 30  # about as long as the lease, which nothing renews meanwhile
_UNWRITABLE_WAIT_S = 5
_OUTAGE_WAIT_S = 1
_HAND_BACK_S = 4


class _StoppingError(Exception):
    """The worker has been told to stop."""


async def run_attempt(
    resources: Resources, job_id: str, attempt: int, *, worker: str, turn: Turn
) -> None:
    """Raises nothing. Whatever cannot be recorded here, the reconciler puts right.

    arq stops a job by cancelling it. Only the work may be cut short by that: an interrupted claim
    or record would leave the job to its lease, and cost a try.
    """
    stopping = asyncio.Event()
    running = asyncio.create_task(_attempt(resources, job_id, attempt, worker, turn, stopping))
    while not running.done():
        try:
            await asyncio.wait([running])
        except asyncio.CancelledError:
            carry_on_after_cancel()
            stopping.set()
            resources.db.stop_waiting(after_s=_HAND_BACK_S)
    running.result()


async def _attempt(
    resources: Resources,
    job_id: str,
    attempt: int,
    worker: str,
    turn: Turn,
    stopping: asyncio.Event,
) -> None:
    try:
        if lease := await leases.claim(resources.db, job_id, attempt, worker=worker):
            job = JobContext(resources, lease, turn=turn)
            await _record_despite_outages(job, await _work(job, stopping), stopping)
    except LeaseLostError:
        log.info("job.stopped", job_id=job_id, reason="cancelled, or taken over")
    except FramecrawlError as error:
        log.warning("service.unreachable", job_id=job_id, error=str(error))


async def _work(job: JobContext, stopping: asyncio.Event) -> Exception | None:
    """Run the job beside its heartbeat, and return what stopped it, if anything."""

    kind = KINDS[job.lease.job_type]

    async def interrupt() -> None:
        await stopping.wait()
        raise _StoppingError

    try:
        async with task_group() as group:
            companions = [group.create_task(_keep_lease(job)), group.create_task(interrupt())]
            if not kind.scales:
                companions.append(group.create_task(job.turn.keep(job.db, job.lease)))
            await resolve_name(kind.function)(job)
            for companion in companions:
                companion.cancel()
    except Exception as ending:
        return ending
    return None


async def _keep_lease(job: JobContext) -> None:
    """Raises once the lease is gone, which is also how a cancel reaches the job.

    An outage is no reason to give up: leases outlive a restart, and every write is fenced.
    """
    while True:
        await asyncio.sleep(_HEARTBEAT_S)
        with contextlib.suppress(ServiceUnavailableError):
            await leases.renew(job.db, job.lease)


async def _record_despite_outages(
    job: JobContext, ending: Exception | None, stopping: asyncio.Event
) -> None:
    for tries_left in reversed(range(_RECORD_TRIES)):
        try:
            await holds.release_all(job.db, job.lease)
            await _record(job, ending)
            return
        except ServiceUnavailableError:
            if stopping.is_set() or not tries_left:
                raise
            await asyncio.sleep(_RETRY_S)


async def _record(job: JobContext, ending: Exception | None) -> None:
    db, lease, wake = job.db, job.lease, job.resources.wake
    match ending:
        case None:
            await wake(
                *await leases.finish(db, lease, followers=partial(followers, lease.job_type))
            )
        case LeaseLostError():
            raise ending
        case NotNowError(delay_s=delay_s):
            reason = FramecrawlError(str(ending)).stored_message
            await wake(await leases.release(db, lease, "waiting", delay_s=delay_s, reason=reason))
            log.info("job.waiting", job_id=job.job_id, reason=reason, delay_s=round(delay_s, 1))
        case DatabaseUnwritableError():
            await _record(job, NotNowError(str(ending), delay_s=_UNWRITABLE_WAIT_S))
        case StatementFailedError():
            await _record_failure(job, TransientError(str(ending), error_type=ending.error_type))
        case ServiceUnavailableError():  # it loses its place, in case it is itself the cause
            await wake(await leases.release(db, lease, "handed_back", delay_s=_OUTAGE_WAIT_S))
        case _StoppingError():
            await wake(await leases.release(db, lease, "handed_back"))
        case Exception():
            await _record_failure(job, ending)


async def _record_failure(job: JobContext, cause: Exception) -> None:
    error, lease = explained(cause), job.lease
    final = not isinstance(error, TransientError) or lease.tries >= leases.MAX_TRIES
    log.error(
        "job.failed" if final else "job.retrying",
        job_id=job.job_id,
        error_type=error.error_type,
        error=str(error),
        exc_info=cause if error.error_type == "internal_error" else None,
    )
    if final:
        await leases.finish(job.db, lease, error)
        return
    wake_up = await leases.release(
        job.db,
        lease,
        "retrying",
        delay_s=backoff_s(lease.tries, job.settings.retry_backoff_s),
        reason=f"Retrying after: {error.stored_message}",
        error=error,
    )
    await job.resources.wake(wake_up)
