"""A worker's hold on a job: claiming, renewing, fencing, ending and rescuing."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal

from crawler.db.connection import Database, Sql, Transaction
from crawler.db.queue.jobs import WAKE_UP_COLUMNS, WakeUp, insert_children
from crawler.errors import FramecrawlError, LeaseLostError
from crawler.models.plans import VideoPlan

LEASE_S = 10
MAX_TRIES = 3

# The status alone is not enough: a rescued job may be running elsewhere.
STILL_LEASED = """
    job_id = %(job_id)s AND attempt = %(attempt)s AND status = 'running' AND lease_until > now()
"""


@dataclass(frozen=True)
class Lease:
    """One attempt at one job."""

    job_id: str
    attempt: int
    serial: int
    tries: int
    job_type: str
    requested_type: str
    parent_job_id: str | None
    video_ref: int | None
    plan: dict[str, Any]

    @property
    def fence(self) -> dict[str, Any]:
        """The values for `STILL_LEASED`."""
        return {"job_id": self.job_id, "attempt": self.attempt}


async def claim(sql: Sql, job_id: str, attempt: int, *, worker: str) -> Lease | None:
    """Start a pending job; None when the wake-up is stale."""
    row = await sql.one(
        """
        WITH claimed AS (
            UPDATE crawl_jobs
               SET status = 'running', tries = tries + 1, waiting_reason = NULL,
                   lease_until = now() + make_interval(secs => %(lease_s)s),
                   started_at = coalesce(started_at, now())
             WHERE job_id = %(job_id)s AND attempt = %(attempt)s AND status = 'pending'
            RETURNING job_id, attempt, serial, tries, job_type, requested_type, parent_job_id,
                      video_ref, plan
        ), recorded AS (
            INSERT INTO job_attempts (job_id, attempt, worker)
            SELECT job_id, attempt, %(worker)s FROM claimed
        )
        SELECT * FROM claimed
        """,
        job_id=job_id,
        attempt=attempt,
        worker=worker,
        lease_s=LEASE_S,
    )
    return Lease(**row) if row else None


async def renew(sql: Sql, lease: Lease) -> None:
    """Extend the lease and everything held under it."""
    renewed = await sql.one(
        f"""
        WITH job AS (
            UPDATE crawl_jobs SET lease_until = now() + make_interval(secs => %(lease_s)s)
             WHERE {STILL_LEASED} RETURNING lease_until
        ), held AS (
            UPDATE holds SET expires_at = job.lease_until FROM job
             WHERE job_id = %(job_id)s AND attempt = %(attempt)s
        )
        SELECT * FROM job
        """,
        lease_s=LEASE_S,
        **lease.fence,
    )
    if not renewed:
        raise LeaseLostError


async def extend_after_restart(sql: Sql) -> None:
    """Give every lease a fresh term, once per start of the server: nobody could renew meanwhile.

    A restart ends all connections, so running this on each new one puts it before any rescue.
    """
    await sql.run(
        """
        WITH restart AS (
            UPDATE reconciler
               SET server_started_at = pg_postmaster_start_time(),
                   grace_until = now() + make_interval(secs => %(lease_s)s)
             WHERE server_started_at <> pg_postmaster_start_time()
            RETURNING grace_until
        ), extended AS (
            UPDATE crawl_jobs SET lease_until = grace_until FROM restart
             WHERE status = 'running' RETURNING job_id, attempt, lease_until
        )
        UPDATE holds h SET expires_at = e.lease_until FROM extended e
         WHERE (h.job_id, h.attempt) = (e.job_id, e.attempt)
        """,
        lease_s=LEASE_S,
    )


@asynccontextmanager
async def fenced(db: Database, lease: Lease) -> AsyncIterator[Transaction]:
    """A transaction that exists only while the lease does, and that locks the job's row."""
    async with db.transaction() as tx:
        statement = f"SELECT 1 FROM crawl_jobs WHERE {STILL_LEASED} FOR NO KEY UPDATE"
        if not await tx.one(statement, **lease.fence):
            raise LeaseLostError
        yield tx


async def forgive_tries(tx: Transaction, lease: Lease) -> None:
    """A job that makes progress is not the kind that the budget is there to stop."""
    await tx.run(
        "UPDATE crawl_jobs SET tries = 1 WHERE job_id = %(job_id)s AND tries > 1",
        job_id=lease.job_id,
    )


async def show_waiting(sql: Sql, lease: Lease, reason: str | None) -> None:
    statement = f"UPDATE crawl_jobs SET waiting_reason = %(reason)s WHERE {STILL_LEASED}"
    await sql.run(statement, reason=reason, **lease.fence)


async def is_awaited(sql: Sql, job_type: str) -> bool:
    """Whether a job has been due for so long that no worker can be idle."""
    statement = """
        SELECT EXISTS (SELECT FROM crawl_jobs WHERE status = 'pending' AND job_type = %(job_type)s
                          AND run_after < now() - interval '2 seconds')
    """
    return bool(await sql.value(statement, job_type=job_type))


async def finish(
    db: Database,
    lease: Lease,
    error: FramecrawlError | None = None,
    followers: Callable[[VideoPlan], Iterable[str]] = lambda _: (),
) -> list[WakeUp]:
    """Complete the job, or fail it for good with `error`. Its video gets each kind of child."""
    status = "failed" if error else "completed"
    async with fenced(db, lease) as tx:
        ended = await tx.row(
            """
            UPDATE crawl_jobs
               SET status = %(status)s, lease_until = NULL, finished_at = now(),
                   waiting_reason = NULL, error_type = %(error_type)s, error = %(error)s
             WHERE job_id = %(job_id)s RETURNING plan, extraction_id
            """,
            job_id=lease.job_id,
            status=status,
            **error_columns(error),
        )
        await _end_attempt(tx, lease, status, error)
        if lease.video_ref is None:
            return []
        # The plan may have grown since the claim.
        plan = VideoPlan(**ended["plan"] | {"extraction_id": ended["extraction_id"]})
        return await add_followers(tx, lease, followers(plan), lease.video_ref, plan)


async def add_followers(
    tx: Transaction, lease: Lease, kinds: Iterable[str], video_ref: int, plan: VideoPlan
) -> list[WakeUp]:
    return [
        child
        for kind in kinds
        for child in await insert_children(tx, lease.job_id, kind, [video_ref], plan)
    ]


async def release(
    db: Database,
    lease: Lease,
    outcome: Literal["waiting", "handed_back", "retrying"],
    *,
    delay_s: float = 0,
    reason: str | None = None,
    error: FramecrawlError | None = None,
) -> WakeUp:
    """Make the job pending again. Only `retrying` costs a try; no delay keeps its place."""
    async with fenced(db, lease) as tx:
        row = await tx.row(
            f"""
            UPDATE crawl_jobs
               SET status = 'pending', attempt = attempt + 1, lease_until = NULL,
                   tries = tries - %(refund)s, waiting_reason = %(reason)s,
                   urgent = urgent AND (video_ref IS NOT NULL OR %(delay_s)s = 0),
                   run_after = CASE WHEN %(delay_s)s > 0
                               THEN now() + make_interval(secs => %(delay_s)s) ELSE run_after END
             WHERE job_id = %(job_id)s
            RETURNING {WAKE_UP_COLUMNS}
            """,
            job_id=lease.job_id,
            refund=int(outcome != "retrying"),
            reason=reason,
            delay_s=float(delay_s),
        )
        await _end_attempt(tx, lease, outcome, error)
        if outcome == "waiting":  # a long wait is many short ones, and only its last is kept
            await tx.run(
                """
                DELETE FROM job_attempts
                 WHERE job_id = %(job_id)s AND attempt = %(attempt)s - 1 AND outcome = 'waiting'
                """,
                **lease.fence,
            )
    return WakeUp.of(row)


async def rescue_expired(sql: Sql) -> list[WakeUp]:
    """Requeue the jobs of dead workers, or fail those with no tries left.

    An attempt not heard from since the server restarted costs no try: it had nobody to hand
    its job back to. Returns the wake-ups of the attempts that ended.
    """
    rows = await sql.all(
        f"""
        WITH expired AS (
            SELECT {WAKE_UP_COLUMNS}, excused, tries >= %(max_tries)s AND NOT excused AS spent
              FROM crawl_jobs, LATERAL (SELECT EXISTS (
                       SELECT FROM reconciler WHERE grace_until = lease_until) AS excused) outage
             WHERE status = 'running' AND lease_until <= now()
               FOR NO KEY UPDATE OF crawl_jobs SKIP LOCKED
        ), rescued AS (
            UPDATE crawl_jobs j
               SET status = CASE WHEN spent THEN 'failed' ELSE 'pending' END,
                   attempt = j.attempt + 1, tries = tries - excused::integer, lease_until = NULL,
                   finished_at = CASE WHEN spent THEN now() END, waiting_reason = NULL,
                   error_type = CASE WHEN spent THEN 'worker_lost' END,
                   error = CASE WHEN spent THEN %(error)s END
              FROM expired WHERE j.job_id = expired.job_id
        ), attempts AS (
            UPDATE job_attempts a
               SET ended_at = now(), outcome = 'lost', error_type = 'worker_lost', error = %(error)s
              FROM expired e WHERE (a.job_id, a.attempt) = (e.job_id, e.attempt)
        )
        SELECT * FROM expired
        """,
        max_tries=MAX_TRIES,
        error="The worker died or froze during this job; check its memory and its log.",
    )
    return [WakeUp.of(row) for row in rows]


async def next_due(sql: Sql, job_type: str, limit: int) -> list[WakeUp]:
    rows = await sql.all(
        f"""
        SELECT {WAKE_UP_COLUMNS} FROM crawl_jobs
         WHERE status = 'pending' AND job_type = %(job_type)s AND run_after <= now()
         ORDER BY urgent DESC, run_after LIMIT %(limit)s
        """,
        job_type=job_type,
        limit=limit,
    )
    return [WakeUp.of(row) for row in rows]


async def supersede(sql: Sql, wake_up: WakeUp) -> WakeUp | None:
    """Give a job that is still pending a new attempt number, and so a new id in the queue."""
    row = await sql.one(
        f"""
        UPDATE crawl_jobs SET attempt = attempt + 1
         WHERE job_id = %(job_id)s AND attempt = %(attempt)s AND status = 'pending'
        RETURNING {WAKE_UP_COLUMNS}
        """,
        job_id=wake_up.job_id,
        attempt=wake_up.attempt,
    )
    return WakeUp.of(row) if row else None


async def unfinished_attempts(sql: Sql, job_ids: list[str]) -> set[tuple[str, int]]:
    """The (job_id, attempt) of those of the jobs that are pending or running."""
    rows = await sql.all(
        """
        SELECT job_id, attempt FROM crawl_jobs
         WHERE job_id = ANY(%(job_ids)s) AND finished_at IS NULL
        """,
        job_ids=job_ids,
    )
    return {(row["job_id"], row["attempt"]) for row in rows}


async def running_attempts(sql: Sql) -> set[tuple[int, int]]:
    """The (serial, attempt) of every job that is running."""
    rows = await sql.all("SELECT serial, attempt FROM crawl_jobs WHERE status = 'running'")
    return {(row["serial"], row["attempt"]) for row in rows}


def error_columns(error: FramecrawlError | None) -> dict[str, str | None]:
    if error is None:
        return {"error_type": None, "error": None}
    return {"error_type": error.error_type, "error": error.stored_message}


async def _end_attempt(
    tx: Transaction, lease: Lease, outcome: str, error: FramecrawlError | None
) -> None:
    await tx.run(
        """
        UPDATE job_attempts
           SET ended_at = now(), outcome = %(outcome)s, error_type = %(error_type)s,
               error = %(error)s
         WHERE job_id = %(job_id)s AND attempt = %(attempt)s
        """,
        outcome=outcome,
        **error_columns(error),
        **lease.fence,
    )
