"""Finds and reopens failures. `only` is an error type, or None for every one."""

from crawler.db.connection import Sql, Transaction
from crawler.db.queue.jobs import ROOT, beneath

_WANTED = "error_type = coalesce(%(only)s, error_type)"


async def roots_with(sql: Sql, error_type: str) -> list[str]:
    return await sql.column(
        f"""
        SELECT job_id FROM crawl_jobs WHERE job_id IN (
               SELECT {ROOT} FROM crawl_jobs WHERE error_type = %(only)s
                UNION SELECT job_id FROM crawl_sources WHERE error_type = %(only)s
                UNION SELECT job_id FROM crawl_items WHERE error_type = %(only)s)
         ORDER BY serial
        """,
        only=error_type,
    )


async def unsuccessful_in_tree(sql: Sql, job_id: str, only: str | None) -> list[str]:
    return await sql.column(
        f"""
        SELECT job_id FROM crawl_jobs
         WHERE (job_id = %(job_id)s OR {beneath("%(job_id)s")})
           AND ({_WANTED} OR (status = 'cancelled' AND %(only)s::text IS NULL))
        """,
        job_id=job_id,
        only=only,
    )


async def has_cancelled(sql: Sql, job_id: str) -> bool:
    return await sql.any(
        f"""
        SELECT FROM crawl_jobs
         WHERE (job_id = %(job_id)s OR {beneath("%(job_id)s")}) AND status = 'cancelled' LIMIT 1
        """,
        job_id=job_id,
    )


async def reopen_failures(tx: Transaction, job_id: str, only: str | None) -> bool:
    """Reopen what failed in a finished crawl, and say whether there was anything.

    A failed video stays failed if others have filled its place under the cap.
    """
    reopened = await tx.value(
        f"""
        WITH items AS (
            UPDATE crawl_items i
               SET state = CASE state WHEN 'failed' THEN 'pending' ELSE state END,
                   error_type = NULL, error = NULL, extraction_id = NULL
             WHERE job_id = %(job_id)s AND {_WANTED} AND (state = 'done' OR EXISTS (
                       SELECT FROM crawl_matches JOIN crawl_sources s ON s.id = source_id
                        WHERE item_id = i.id AND s.found < s.wanted))
            RETURNING id, state
        ), sources AS (
            UPDATE crawl_sources
               SET status = 'open', error_type = NULL, error = NULL, passed_over = '{{}}'
             WHERE job_id = %(job_id)s AND found < wanted AND ({_WANTED} OR id IN (
                       SELECT source_id FROM crawl_matches JOIN items ON items.id = item_id
                        WHERE state = 'pending'))
            RETURNING platform
        ), platforms AS (
            UPDATE crawl_platforms SET status = 'pending', waiting_since = NULL, ended_at = NULL
             WHERE job_id = %(job_id)s
               AND (ended_at IS NULL OR platform IN (SELECT platform FROM sources))
        )
        SELECT EXISTS (SELECT FROM items) OR EXISTS (SELECT FROM sources)
        """,
        job_id=job_id,
        only=only,
    )
    return bool(reopened)
