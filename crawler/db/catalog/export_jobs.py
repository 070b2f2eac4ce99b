"""Exports that run as jobs: their progress, and their zips."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.models.catalog import Export

KEPT_DAYS = 7


async def find(sql: Sql, job_id: str) -> Row | None:
    return await sql.one(
        """
        SELECT job_id AS export_id, status, error, plan, coalesce(done, 0) AS done, total, result,
               path, CASE WHEN path IS NOT NULL THEN size_bytes END AS size_bytes,
               CASE WHEN path IS NOT NULL THEN expires_at END AS expires_at
          FROM crawl_jobs LEFT JOIN export_jobs USING (job_id)
         WHERE job_id = %(job_id)s AND job_type = 'export'
        """,
        job_id=job_id,
    )


async def show_progress(tx: Transaction, job_id: str, done: int, total: int | None) -> None:
    await tx.run(
        """
        INSERT INTO export_jobs VALUES (%(job_id)s, %(done)s, %(total)s)
        ON CONFLICT (job_id) DO UPDATE SET done = excluded.done, total = excluded.total
        """,
        job_id=job_id,
        done=done,
        total=total,
    )


async def are_held(tx: Transaction, video_refs: list[int]) -> bool:
    """If so, none can be forgotten until the transaction ends."""
    statement = "SELECT FROM videos WHERE id = ANY(%(refs)s) ORDER BY id FOR KEY SHARE"
    return len(await tx.all(statement, refs=video_refs)) == len(video_refs)


async def finish(
    tx: Transaction, job_id: str, result: Export, video_refs: list[int], path: str | None, size: int
) -> None:
    await tx.run(
        f"""
        UPDATE export_jobs
           SET done = %(count)s, total = %(count)s, result = %(result)s, path = %(path)s,
               size_bytes = %(size)s, video_refs = %(refs)s::bigint[],
               expires_at = now() + interval '{KEPT_DAYS} days'
         WHERE job_id = %(job_id)s
        """,
        job_id=job_id,
        count=result.keyframe_count,
        result=result,
        path=path,
        size=size,
        refs=video_refs,
    )


async def expire(sql: Sql) -> None:
    await sql.run(
        "UPDATE export_jobs SET path = NULL WHERE path IS NOT NULL AND expires_at < now()"
    )
