"""Watches, their firings, and what those have already dealt with."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.tallies import descendants, tallied
from crawler.errors import NotFoundError
from crawler.models.plans import WatchScope
from crawler.models.requests import JobRequest
from crawler.util.text import one_line

_FIRINGS_REMEMBERED = 400
# Another firing would end the same way, and often only after the download.
_LASTING_SKIPS = ["too_old", "too_short", "too_long", "excluded", "license"]
_LASTING_ERRORS = [
    "unavailable",
    "restricted",
    "disallowed",
    "no_video_stream",
    "too_large",
    "unsupported_url",
    "unsupported_stream",
]

# An earlier watch of the same name has firings too.
_LAST_FIRING = """
    LATERAL (SELECT * FROM (SELECT * FROM crawl_jobs WHERE watch = w.name
                             ORDER BY serial DESC LIMIT 1) newest
              WHERE created_at >= w.created_at) j
"""
_UNFINISHED_FIRING = f"""
    SELECT j.job_id, j.job_type, j.status
      FROM {_LAST_FIRING},
           LATERAL {tallied("j.job_id", unfinished=descendants("pending", "running"))} tree
     WHERE j.finished_at IS NULL OR tree.unfinished > 0
"""


async def insert(tx: Transaction, name: str, request: JobRequest, every_s: int) -> bool:
    """False when the name is taken."""
    return await tx.any(
        """
        INSERT INTO watches (name, request, every_s) VALUES (%(name)s, %(request)s, %(every_s)s)
        ON CONFLICT DO NOTHING RETURNING name
        """,
        name=name,
        request=request,
        every_s=every_s,
    )


async def lock(tx: Transaction, name: str) -> Row:
    row = await tx.one("SELECT *, now() FROM watches WHERE name = %(name)s FOR UPDATE", name=name)
    if row is None:
        raise NotFoundError(
            f"There is no watch '{one_line(name, 200)}'; `framecrawl watch list` shows them."
        )
    return row


async def lock_if_due(tx: Transaction, name: str) -> Row | None:
    return await tx.one(
        """
        SELECT *, now() FROM watches WHERE name = %(name)s AND NOT paused AND due_at <= now()
           FOR UPDATE SKIP LOCKED
        """,
        name=name,
    )


async def due(sql: Sql, limit: int) -> list[str]:
    return await sql.column(
        f"""
        SELECT name FROM watches w
         WHERE NOT paused AND due_at <= now() AND NOT EXISTS ({_UNFINISHED_FIRING})
         ORDER BY due_at LIMIT %(limit)s
        """,
        limit=limit,
    )


async def unfinished_firing(sql: Sql, name: str) -> Row | None:
    return await sql.one(
        f"SELECT f.* FROM watches w, LATERAL ({_UNFINISHED_FIRING}) f WHERE name = %(name)s",
        name=name,
    )


async def advance(tx: Transaction, name: str) -> None:
    """Move a due time on by whole periods, to the first that lies ahead."""
    await tx.run(
        """
        UPDATE watches SET due_at = due_at + make_interval(
               secs => every_s * (floor(extract(epoch FROM now() - due_at) / every_s) + 1))
         WHERE name = %(name)s AND due_at <= now()
        """,
        name=name,
    )


async def set_paused(tx: Transaction, name: str, *, paused: bool) -> None:
    await tx.run(
        "UPDATE watches SET paused = %(paused)s WHERE name = %(name)s", name=name, paused=paused
    )


async def delete(tx: Transaction, name: str) -> None:
    await tx.run("DELETE FROM watches WHERE name = %(name)s", name=name)


async def listed(sql: Sql, name: str | None = None) -> list[Row]:
    return await sql.all(
        f"""
        SELECT w.*, j.job_id AS last_job_id FROM watches w LEFT JOIN {_LAST_FIRING} ON true
         WHERE %(name)s::text IS NULL OR name = %(name)s ORDER BY name
        """,
        name=name,
    )


async def was_collected(
    sql: Sql, watch: WatchScope, platform: str, video_id: str, *, before_job: str | None
) -> bool:
    """Whether the watch's collection has a video, other than by that job's own doing.

    One whose extraction was cancelled, or never asked for, is still to be taken.
    """
    return await sql.any(
        """
        SELECT 1 FROM videos v JOIN collection_videos c ON c.video_ref = v.id
         WHERE platform = %(platform)s AND video_id = %(video_id)s AND collection = %(collection)s
           AND NOT EXISTS (
               SELECT FROM crawl_items WHERE job_id = %(job_id)s AND platform = %(platform)s
                  AND video_id = %(video_id)s AND state = 'done')
           AND (NOT %(extracts)s
                OR EXISTS (SELECT FROM extractions WHERE video_ref = v.id)
                OR EXISTS (SELECT FROM crawl_jobs WHERE video_ref = v.id AND status <> 'cancelled')
                OR EXISTS (SELECT FROM crawl_items
                            WHERE video_ref = v.id AND error_type IS NOT NULL))
        """,
        collection=watch.collection,
        extracts=watch.extracts,
        platform=platform,
        video_id=video_id,
        job_id=before_job,
    )


async def given_up(
    sql: Sql, watch: WatchScope, platform: str, *, before_job: str | None
) -> set[str]:
    """The videos that the watch's latest other firings turned down, or can never get."""
    rows = await sql.all(
        """
        SELECT video_id
          FROM (SELECT job_id, created_at FROM crawl_jobs WHERE watch = %(name)s
                 ORDER BY serial DESC LIMIT %(limit)s) j,
               LATERAL (SELECT * FROM crawl_items
                         WHERE job_id = j.job_id AND platform = %(platform)s OFFSET 0) i
         WHERE j.created_at >= %(since)s AND j.job_id <> %(job_id)s
           AND (state = 'skipped' AND skip_reason = ANY(%(skips)s)
                OR state = 'failed' AND error_type = ANY(%(errors)s))
        """,
        name=watch.name,
        since=watch.since,
        platform=platform,
        job_id=before_job,
        limit=_FIRINGS_REMEMBERED,
        skips=_LASTING_SKIPS,
        errors=_LASTING_ERRORS,
    )
    return {row["video_id"] for row in rows}
