"""The outbox's rows for webhooks: being sent, and delivered or failed."""

from dataclasses import dataclass, field

from crawler.db.connection import Row, Sql


@dataclass(frozen=True)
class Delivery:
    """One try at one message."""

    id: int
    job_id: str
    url: str = field(repr=False)
    message_id: str
    body: str
    tries: int


async def claim(sql: Sql, *, limit: int, max_tries: int, lease_s: float) -> list[Delivery]:
    """Take due messages. One whose worker dies comes due again after `lease_s`, or fails."""
    return await sql.into(
        Delivery,
        """
        WITH due AS (
            SELECT id, tries >= %(max_tries)s AS spent FROM outbox
             WHERE status = 'sending' AND url <> '' AND next_try_at <= now()
             ORDER BY next_try_at LIMIT %(limit)s FOR UPDATE SKIP LOCKED
        ), abandoned AS (
            UPDATE outbox w SET status = 'failed', next_try_at = NULL, body = NULL,
                                error = 'The worker stopped during the last try.'
              FROM due WHERE w.id = due.id AND spent
        )
        UPDATE outbox w
           SET tries = tries + 1, error = NULL,
               next_try_at = now() + make_interval(secs => %(lease_s)s)
          FROM due WHERE w.id = due.id AND NOT spent
        RETURNING w.id, job_id, url, message_id, body, tries
        """,
        limit=limit,
        max_tries=max_tries,
        lease_s=lease_s,
    )


async def record(
    sql: Sql, delivery: Delivery, *, error: str | None = None, again_in_s: float | None = None
) -> None:
    await sql.run(
        """
        UPDATE outbox SET status = %(status)s, error = %(error)s,
                          body = CASE WHEN %(status)s = 'sending' THEN body END,
                          next_try_at = now() + make_interval(secs => %(again_in_s)s::float)
         WHERE id = %(id)s AND tries = %(tries)s AND status = 'sending'
        """,
        id=delivery.id,
        tries=delivery.tries,
        status="delivered" if error is None else "failed" if again_in_s is None else "sending",
        error=error,
        again_in_s=again_in_s,
    )


async def of_job(sql: Sql, job_id: str, *, latest: int) -> list[Row]:
    rows = await sql.all(
        """
        SELECT url, message_id, status, tries, next_try_at, error FROM outbox
         WHERE job_id = %(job_id)s AND (url = '') = false ORDER BY id DESC LIMIT %(latest)s
        """,
        job_id=job_id,
        latest=latest,
    )
    return rows[::-1]
