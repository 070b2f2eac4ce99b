"""Webhook messages: waiting for their tree, being sent, and delivered or failed."""

from dataclasses import dataclass, field

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.tallies import descendants, tallied

# The update locks a message that waits already. Without that, it could be written up from the
# tree as it was before this transaction, and no message would follow the new work.
_ONE_WAITING = (
    "ON CONFLICT (job_id, md5(url)) WHERE status = 'waiting' DO UPDATE SET url = excluded.url"
)


@dataclass(frozen=True)
class Delivery:
    """One try at one message."""

    id: int
    job_id: str
    url: str = field(repr=False)
    message_id: str
    body: str
    tries: int


async def expect(tx: Transaction, root_id: str, url: str) -> None:
    await tx.run(
        f"INSERT INTO webhooks (job_id, url) VALUES (%(job_id)s, %(url)s) {_ONE_WAITING}",
        job_id=root_id,
        url=url,
    )


async def expect_again(tx: Transaction, root_id: str) -> None:
    """Each receiver of a tree that has been reopened hears of its next end too."""
    await tx.run(
        f"""
        INSERT INTO webhooks (job_id, url)
        SELECT DISTINCT job_id, url FROM webhooks WHERE job_id = %(job_id)s ORDER BY url
        {_ONE_WAITING}
        """,
        job_id=root_id,
    )


async def with_finished_trees(sql: Sql, limit: int) -> list[int]:
    return await sql.column(
        f"""
        SELECT w.id FROM webhooks w,
               LATERAL (SELECT job_id FROM crawl_jobs
                         WHERE job_id = w.job_id AND finished_at IS NOT NULL LIMIT 1) j,
               LATERAL {tallied("j.job_id", unfinished=descendants("pending", "running"))} tree
         WHERE w.status = 'waiting' AND tree.unfinished = 0 LIMIT %(limit)s
        """,
        limit=limit,
    )


async def lock_if_waiting(tx: Transaction, webhook_id: int) -> str | None:
    """Return the id of its job."""
    row = await tx.one(
        "SELECT job_id FROM webhooks WHERE id = %(id)s AND status = 'waiting' "
        "FOR UPDATE SKIP LOCKED",
        id=webhook_id,
    )
    return row["job_id"] if row else None


async def findings(sql: Sql, job_id: str) -> Row:
    """What a crawl downloaded, and which of its platforms refused it or failed to list."""
    refusal = """
        error_type IN ('throttled', 'needs_credentials', 'needs_setup')
        OR error ILIKE '%%HTTP Error 403%%'
    """
    return await sql.row(
        f"""
        SELECT (SELECT count(*) FROM crawl_items
                 WHERE job_id = %(job_id)s AND state = 'done' AND is_new) AS downloaded,
               EXISTS (SELECT FROM crawl_sources
                        WHERE job_id = %(job_id)s AND error_type IS NOT NULL) AS search_failed,
               array(SELECT platform FROM crawl_sources
                      WHERE job_id = %(job_id)s AND error_type IS NOT NULL AND platform IS NOT NULL
                        AND ({refusal} OR error_type = 'restricted')
                      UNION
                     SELECT platform FROM crawl_items
                      WHERE job_id = %(job_id)s AND error_type IS NOT NULL AND ({refusal})
                      ORDER BY 1) AS blocked,
               (SELECT plan ->> 'collection' FROM crawl_jobs WHERE job_id = %(job_id)s)
               AS collection
        """,
        job_id=job_id,
    )


async def make_due(tx: Transaction, webhook_id: int, body: str) -> None:
    await tx.run(
        """
        UPDATE webhooks SET status = 'sending', body = %(body)s, next_try_at = now()
         WHERE id = %(id)s
        """,
        id=webhook_id,
        body=body,
    )


async def claim(sql: Sql, *, limit: int, max_tries: int, lease_s: float) -> list[Delivery]:
    """Take due messages. One whose worker dies comes due again after `lease_s`, or fails."""
    return await sql.into(
        Delivery,
        """
        WITH due AS (
            SELECT id, tries >= %(max_tries)s AS spent FROM webhooks
             WHERE status = 'sending' AND next_try_at <= now()
             ORDER BY next_try_at LIMIT %(limit)s FOR UPDATE SKIP LOCKED
        ), abandoned AS (
            UPDATE webhooks w SET status = 'failed', next_try_at = NULL,
                                  error = 'The worker stopped during the last try.'
              FROM due WHERE w.id = due.id AND spent
        )
        UPDATE webhooks w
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
        UPDATE webhooks SET status = %(status)s, error = %(error)s,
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
        SELECT url, message_id, status, tries, next_try_at, error FROM webhooks
         WHERE job_id = %(job_id)s ORDER BY id DESC LIMIT %(latest)s
        """,
        job_id=job_id,
        latest=latest,
    )
    return rows[::-1]
