"""The outbox's `job.finished` messages, which wait there for their tree to finish."""

import json
from typing import Any

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.tallies import descendants, tallied
from crawler.util.credentials import without_credentials

# The update locks a message that waits already. Without that, it could be written up from the
# tree as it was before this transaction, and no message would follow the new work.
_ONE_WAITING = """
    ON CONFLICT (job_id, md5(url), md5(metadata::text)) WHERE status = 'waiting'
    DO UPDATE SET url = excluded.url
"""


async def expect(
    tx: Transaction, root_id: str, webhook: str | None, metadata: dict[str, Any]
) -> None:
    """For a request that adds to a tree, and is answered even if it found nothing to add."""
    await tx.run(
        f"""
        INSERT INTO outbox (job_id, url, metadata)
        SELECT job_id, url, CASE WHEN metadata = %(metadata)s THEN '{{}}' ELSE %(metadata)s END
          FROM crawl_jobs, (SELECT %(webhook)s::text AS url UNION SELECT '' FROM event_stream) asked
         WHERE job_id = %(job_id)s AND url IS NOT NULL
        {_ONE_WAITING}
        """,
        job_id=root_id,
        webhook=webhook,
        metadata=metadata,
    )


async def expect_again(tx: Transaction, root_id: str) -> None:
    """Each webhook of a tree that has been reopened hears of its next end too."""
    await tx.run(
        f"""
        INSERT INTO outbox (job_id, url, metadata)
        SELECT DISTINCT job_id, url, metadata FROM outbox
         WHERE job_id = %(job_id)s AND (url = '') = false ORDER BY url, metadata
        {_ONE_WAITING}
        """,
        job_id=root_id,
    )


async def with_finished_trees(sql: Sql, limit: int) -> list[int]:
    return await sql.column(
        f"""
        SELECT w.id FROM outbox w,
               LATERAL (SELECT job_id FROM crawl_jobs
                         WHERE job_id = w.job_id AND finished_at IS NOT NULL LIMIT 1) j,
               LATERAL {tallied("j.job_id", unfinished=descendants("pending", "running"))} tree
         WHERE w.status = 'waiting' AND tree.unfinished = 0 LIMIT %(limit)s
        """,
        limit=limit,
    )


async def lock_if_waiting(tx: Transaction, ending_id: int) -> Row | None:
    """Its job_id, url and metadata. The lock on the job keeps `forget` from slipping past."""
    return await tx.one(
        """
        SELECT job_id, url, coalesce(nullif(w.metadata, '{}'), j.metadata) AS metadata
          FROM outbox w JOIN crawl_jobs j USING (job_id)
         WHERE id = %(id)s AND w.status = 'waiting'
           FOR UPDATE OF w SKIP LOCKED FOR SHARE OF j SKIP LOCKED
        """,
        id=ending_id,
    )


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


async def videos_of(sql: Sql, job_id: str, *, only_downloaded: bool, limit: int) -> list[Row]:
    return await sql.all(
        """
        SELECT v.* FROM (SELECT id, platform, video_ref FROM crawl_items
                          WHERE job_id = %(job_id)s AND state = 'done' AND (is_new OR NOT %(only)s)
                          ORDER BY platform, id LIMIT %(limit)s) i,
               LATERAL (SELECT * FROM videos WHERE id = i.video_ref LIMIT 1) v
         ORDER BY i.platform, i.id
        """,
        job_id=job_id,
        only=only_downloaded,
        limit=limit,
    )


async def make_due(tx: Transaction, ending_id: int, body: str) -> None:
    """The new id puts it behind every event of its tree, all of which have been committed."""
    await tx.run(
        """
        UPDATE outbox SET id = DEFAULT, status = 'sending', body = %(body)s, next_try_at = now()
         WHERE id = %(id)s
        """,
        id=ending_id,
        body=body,
    )


async def roots_for(sql: Sql, refs: list[int]) -> list[str]:
    return await sql.column(
        "SELECT job_id FROM crawl_jobs WHERE video_ref = ANY(%(refs)s) AND parent_job_id IS NULL",
        refs=refs,
    )


async def lock_for_the_stream(tx: Transaction, root_ids: list[str]) -> list[int]:
    return await tx.column(
        """
        SELECT id FROM outbox WHERE job_id = ANY(%(root_ids)s) AND url = '' AND status = 'waiting'
         ORDER BY id FOR UPDATE
        """,
        root_ids=root_ids,
    )


async def detach(tx: Transaction, root_ids: list[str]) -> None:
    """Let the stream's endings outlast their jobs, without the lists that name a video."""
    await tx.run(
        """
        UPDATE outbox
           SET job_id = NULL, body = (body::jsonb || '{"failures": [], "matches": []}')::text
         WHERE job_id = ANY(%(root_ids)s) AND url = '' AND type = 'job.finished'
           AND body IS NOT NULL
        """,
        root_ids=root_ids,
    )


async def strike_videos(tx: Transaction, refs: list[int]) -> None:
    """Take videos that are being forgotten out of the lists in messages that are written up."""
    videos = await tx.all(
        """
        SELECT v.platform, v.video_id, ARRAY[v.url, i.candidate ->> 'url'] AS urls, i.job_id
          FROM videos v JOIN crawl_items i ON i.video_ref = v.id WHERE v.id = ANY(%(refs)s)
        """,
        refs=refs,
    )
    names = {(video["platform"], video["video_id"]) for video in videos}
    urls = {without_credentials(url) for video in videos for url in video["urls"] if url}
    for row in await tx.all(
        """
        SELECT id, url, body FROM outbox
         WHERE job_id = ANY(%(job_ids)s) AND type = 'job.finished' AND body IS NOT NULL
         ORDER BY id FOR UPDATE
        """,
        job_ids=list({video["job_id"] for video in videos}),
    ):
        message = json.loads(row["body"])
        data = message["data"] if row["url"] else message
        for key in data.keys() & {"videos", "matches"}:
            data[key] = [v for v in data[key] if (v["platform"], v["video_id"]) not in names]
        data["failures"] = [failure for failure in data["failures"] if failure["url"] not in urls]
        statement = "UPDATE outbox SET body = %(body)s WHERE id = %(id)s"
        await tx.run(statement, id=row["id"], body=json.dumps(message))
