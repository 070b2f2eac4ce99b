"""Finds and deletes old video files and job trees, a batch at a time."""

from datetime import datetime, timedelta

from crawler.db.catalog import pending_files
from crawler.db.connection import Row, Sql, Transaction
from crawler.db.queue.jobs import ROOT, beneath

_UNFINISHED = "(status = 'pending' OR status = 'running')"  # each has its own index
_BENEATH_ANY = "parent_job_id = ANY(%(ids)s) OR grandparents && %(ids)s::text[]"

# An event that is still to be sent names its files.
NO_JOB_NEEDS_V = f"""
    NOT EXISTS (SELECT FROM crawl_jobs WHERE video_ref = v.id AND finished_at IS NULL)
    AND NOT EXISTS (SELECT FROM outbox WHERE video_ref = v.id AND status = 'sending')
    AND (v.platform, v.video_id) NOT IN (  -- hashed once; NOT EXISTS would loop over them
        SELECT platform, video_id FROM crawl_items WHERE job_id = ANY(array(
               SELECT DISTINCT {ROOT} FROM crawl_jobs
                WHERE {_UNFINISHED})))
"""

_OLD_VIDEO = f"""
    v.path IS NOT NULL AND v.retrieved_at < %(before)s
    AND (v.platform <> 'local' OR v.user_path IS NOT NULL AND NOT v.uploaded) AND {NO_JOB_NEEDS_V}
"""

# A download without stills is all there is to show for its crawl.
_UNEXTRACTED = """(
    v.platform <> 'local'
    AND NOT EXISTS (SELECT FROM extractions WHERE video_ref = v.id AND keyframe_count > 0))
"""

_OLD_ROOT = f"""
    j.parent_job_id IS NULL AND j.finished_at < %(before)s AND NOT EXISTS (
        SELECT FROM crawl_jobs WHERE {beneath("j.job_id")}
           AND (finished_at IS NULL OR finished_at >= %(before)s))
    AND NOT EXISTS (
        SELECT FROM outbox WHERE job_id = j.job_id AND status IN ('waiting', 'sending'))
"""


async def moment_before(sql: Sql, age: timedelta) -> datetime:
    """By the database's clock, which dated the rows."""
    moment: datetime = await sql.value("SELECT now() - %(age)s", age=age)
    return moment


async def spare_upload(sql: Sql, ref: int) -> None:
    """Whoever sent it may have no other copy, even if a file here has the same bytes."""
    await sql.run("UPDATE videos SET uploaded = true WHERE id = %(ref)s", ref=ref)


async def old_videos(sql: Sql, before: datetime, *, after: int, limit: int) -> list[Row]:
    return await sql.all(
        f"""
        SELECT id, video_id, path, user_path, {_UNEXTRACTED} AS unextracted FROM videos v
         WHERE id > %(after)s AND {_OLD_VIDEO} ORDER BY id LIMIT %(limit)s
        """,
        before=before,
        after=after,
        limit=limit,
    )


async def release_files(tx: Transaction, refs: list[int], before: datetime) -> list[int]:
    """Give up the files of those videos that still qualify, and return which."""
    # A job that is being added holds a lock on its video. The second look sees those just added.
    locked = await tx.all(
        "SELECT id FROM videos WHERE id = ANY(%(refs)s) FOR UPDATE SKIP LOCKED", refs=refs
    )
    rows = await tx.all(
        f"""
        WITH old AS (SELECT id, path FROM videos v WHERE id = ANY(%(refs)s) AND {_OLD_VIDEO})
        UPDATE videos SET path = NULL FROM old WHERE videos.id = old.id RETURNING old.*
        """,
        refs=[row["id"] for row in locked],
        before=before,
    )
    await pending_files.condemn(tx, "videos", [row["path"] for row in rows])
    return [row["id"] for row in rows]


async def release_deleted(sql: Sql, paths: list[str]) -> None:
    await sql.run("UPDATE videos SET path = NULL WHERE path = ANY(%(paths)s)", paths=paths)


async def old_trees(sql: Sql, before: datetime, *, after: int, limit: int) -> list[Row]:
    """The job_id and serial of each root, and how many jobs its tree has."""
    return await sql.all(
        f"""
        SELECT job_id, serial,
               1 + (SELECT count(*) FROM crawl_jobs WHERE {beneath("j.job_id")}) AS jobs
          FROM crawl_jobs j WHERE serial > %(after)s AND {_OLD_ROOT}
         ORDER BY serial LIMIT %(limit)s
        """,
        before=before,
        after=after,
        limit=limit,
    )


async def delete_trees(tx: Transaction, root_ids: list[str], before: datetime) -> int:
    """Delete those trees that still qualify, keeping their sightings; return how many jobs."""
    # Roots before children, as in a cancel. After this, nothing can reopen or extend a tree.
    for members in ("job_id = ANY(%(ids)s)", _BENEATH_ANY):
        statement = f"SELECT FROM crawl_jobs WHERE {members} ORDER BY serial FOR UPDATE"
        await tx.run(statement, ids=root_ids)
    roots = await tx.value(
        f"""
        SELECT array(SELECT job_id FROM crawl_jobs j WHERE job_id = ANY(%(ids)s) AND {_OLD_ROOT})
        """,
        ids=root_ids,
        before=before,
    )
    await tx.run(
        """
        INSERT INTO past_sightings (video_ref, job_id, query, found_in, seen_at, named)
        SELECT i.video_ref, i.job_id, CASE WHEN kind = 'query' THEN target END,
               CASE WHEN kind <> 'query' THEN target END, i.ended_at, kind = 'video'
          FROM crawl_items i,
               LATERAL (SELECT source_id FROM crawl_matches WHERE item_id = i.id OFFSET 0) m,
               LATERAL (SELECT * FROM crawl_sources WHERE id = m.source_id LIMIT 1) s
         WHERE i.job_id = ANY(%(ids)s) AND i.state = 'done'
         UNION ALL
        SELECT video_ref, job_id, NULL, NULL, created_at, false
          FROM crawl_jobs WHERE job_id = ANY(%(ids)s) AND job_type = 'extract'
           AND video_ref IS NOT NULL
        """,
        ids=roots,
    )
    deleted = await tx.all(
        f"DELETE FROM crawl_jobs WHERE job_id = ANY(%(ids)s) OR {_BENEATH_ANY} RETURNING job_id",
        ids=roots,
    )
    job_ids = [row["job_id"] for row in deleted]
    await tx.run("DELETE FROM tallies WHERE job_id = ANY(%(ids)s)", ids=job_ids)
    await pending_files.orphan(tx, job_ids)
    return len(deleted)
