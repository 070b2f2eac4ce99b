"""The stills that show what a job or a watch was asked to look out for."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.views.catalog import STILL_COLUMNS, STILLS
from crawler.models.requests import MatchRequest

_IS_KEPT = """NOT EXISTS (
    SELECT FROM frames WHERE (extraction_id, position) = (m.extraction_id, m.position) AND rejected
)"""
_LISTED = f"""
    SELECT m.id AS key, m.score, m.box, still.* FROM page m, LATERAL (
           SELECT {STILL_COLUMNS} FROM {STILLS}
            WHERE (f.extraction_id, f.position) = (m.extraction_id, m.position) LIMIT 1) still
"""


async def record(
    tx: Transaction, root_id: str, wanted: MatchRequest, extraction_id: int, found: list[Row]
) -> None:
    """What an earlier firing of the same watch has found is no news."""
    await tx.run_for_each(
        """
        INSERT INTO matches (job_id, wanted, extraction_id, position, score, box)
        SELECT %(root_id)s, %(wanted)s, extraction_id, position, %(score)s, %(box)s FROM frames f
         WHERE (extraction_id, position) = (%(id)s, %(position)s) AND NOT EXISTS (
               SELECT FROM matches m JOIN crawl_jobs USING (job_id)
                WHERE (m.extraction_id, m.position) = (f.extraction_id, f.position)
                  AND wanted = %(wanted)s
                  AND watch = (SELECT watch FROM crawl_jobs WHERE job_id = %(root_id)s))
           FOR KEY SHARE
        ON CONFLICT DO NOTHING
        """,
        ({"root_id": root_id, "wanted": wanted, "id": extraction_id, **row} for row in found),
    )


async def of_job(sql: Sql, job: Row, *, after: int, limit: int | None) -> list[Row]:
    """Of a tree, or of the one video that a job in it is about."""
    return await sql.all(
        f"""
        WITH page AS (
            SELECT * FROM matches m WHERE job_id = %(root_id)s AND id > %(after)s AND {_IS_KEPT}
               AND (%(video_ref)s::bigint IS NULL OR extraction_id IN (
                    SELECT id FROM extractions WHERE video_ref = %(video_ref)s))
             ORDER BY id LIMIT %(limit)s
        ) {_LISTED} ORDER BY m.id
        """,
        root_id=job["root_id"],
        video_ref=job["video_ref"],
        after=after,
        limit=limit,
    )


async def of_extraction(
    sql: Sql, root_id: str, extraction_id: int, wanted: MatchRequest
) -> list[Row]:
    return await sql.all(
        f"""
        WITH page AS (
            SELECT * FROM matches
             WHERE (extraction_id, job_id, wanted) = (%(id)s, %(root_id)s, %(wanted)s)
        )
        SELECT listed.*, (SELECT video_ref FROM extractions WHERE id = %(id)s)
          FROM ({_LISTED}) listed ORDER BY key
        """,
        id=extraction_id,
        root_id=root_id,
        wanted=wanted,
    )


async def of_watch(sql: Sql, watch: Row, *, latest: int) -> list[Row]:
    return await sql.all(
        f"""
        WITH page AS (
            SELECT m.* FROM matches m JOIN crawl_jobs USING (job_id)
             WHERE watch = %(name)s AND created_at >= %(since)s AND {_IS_KEPT}
             ORDER BY id DESC LIMIT %(latest)s
        ) {_LISTED} ORDER BY m.id DESC
        """,
        name=watch["name"],
        since=watch["created_at"],
        latest=latest,
    )


async def announce(tx: Transaction, ending_id: int, *, limit: int) -> list[Row]:
    """The best of those that this receiver has not heard of. Each row has their `total`."""
    return await tx.all(
        f"""
        WITH news AS (
            UPDATE matches m SET announced_to = announced_to || md5(w.url) FROM outbox w
             WHERE w.id = %(id)s AND m.job_id = w.job_id AND md5(w.url) <> ALL(announced_to)
               AND {_IS_KEPT}
            RETURNING m.*
        ), page AS (SELECT * FROM news ORDER BY score DESC, id LIMIT %(limit)s)
        SELECT *, (SELECT count(*) FROM news) AS total FROM ({_LISTED}) listed
         ORDER BY score DESC, key
        """,
        id=ending_id,
        limit=limit,
    )
