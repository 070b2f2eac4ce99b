"""The state of each platform within one crawl."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.tallies import tallied
from crawler.models.results import Summary

_THIS_RUN = "job_id = %(job_id)s AND platform = %(platform)s"


async def add(tx: Transaction, job_id: str, platforms: list[str]) -> None:
    await tx.run(
        """
        INSERT INTO crawl_platforms (job_id, platform)
        SELECT %(job_id)s, unnest(%(platforms)s::text[]) ON CONFLICT DO NOTHING
        """,
        job_id=job_id,
        platforms=platforms,
    )


async def unfinished(sql: Sql, job_id: str) -> list[str]:
    return await sql.column(
        "SELECT platform FROM crawl_platforms WHERE job_id = %(job_id)s AND ended_at IS NULL",
        job_id=job_id,
    )


async def mark_running(tx: Transaction, job_id: str, platform: str) -> None:
    await tx.run(
        f"""
        UPDATE crawl_platforms
           SET status = 'running', started_at = coalesce(started_at, now()), ended_at = NULL
         WHERE {_THIS_RUN}
        """,
        job_id=job_id,
        platform=platform,
    )


async def mark_waiting(tx: Transaction, job_id: str, platform: str) -> float:
    """Return the seconds for which the platform has now waited without getting a video."""
    waited_s = await tx.value(
        f"""
        UPDATE crawl_platforms
           SET status = 'waiting',
               waiting_since = greatest(coalesce(waiting_since, now()), (
                   SELECT max(ended_at) FROM crawl_items WHERE {_THIS_RUN} AND state = 'done'))
         WHERE {_THIS_RUN}
        RETURNING extract(epoch FROM now() - waiting_since)::float
        """,
        job_id=job_id,
        platform=platform,
    )
    return float(waited_s)


async def mark_ended(tx: Transaction, job_id: str, platform: str, *, failed: bool) -> None:
    await tx.run(
        f"UPDATE crawl_platforms SET status = %(status)s, ended_at = now() WHERE {_THIS_RUN}",
        job_id=job_id,
        platform=platform,
        status="failed" if failed else "succeeded",
    )


async def tally(sql: Sql, job_id: str, platform: str) -> Row:
    """The platform's video_count and query_count so far."""
    counts = tallied(
        "%(job_id)s", platform="%(platform)s", video_count="videos_done", query_count="sources"
    )
    return await sql.row(counts, job_id=job_id, platform=platform)


async def first_error(sql: Sql, job_id: str, platform: str) -> Row | None:
    return await sql.one(
        f"""
        SELECT error_type, error FROM crawl_sources WHERE {_THIS_RUN} AND status = 'failed'
         UNION ALL
        SELECT error_type, error FROM crawl_items WHERE {_THIS_RUN} AND state = 'failed'
         LIMIT 1
        """,
        job_id=job_id,
        platform=platform,
    )


async def summary(sql: Sql, job_id: str) -> Summary:
    row = await sql.row(
        f"""
        WITH runs AS (SELECT * FROM crawl_platforms WHERE job_id = %(job_id)s ORDER BY platform)
        SELECT array(SELECT platform FROM runs) AS platforms_attempted,
               array(SELECT platform FROM runs WHERE status = 'succeeded') AS platforms_succeeded,
               array(SELECT platform FROM runs WHERE status = 'failed') AS platforms_failed,
               {tallied("%(job_id)s", videos="videos_done")} AS total_videos
        """,
        job_id=job_id,
    )
    return Summary(**row)
