"""Finds and deletes the sets of stills that no collection uses and that a newer set replaces."""

from datetime import datetime

from crawler.db.catalog import pending_files
from crawler.db.catalog.pruning import NO_JOB_NEEDS_V
from crawler.db.connection import Row, Sql, Transaction

# The newest such set has no successor of its own, so it outlasts the prune.
_SUCCESSOR = """
    SELECT max(n.id) FROM extractions n
     WHERE n.video_ref = e.video_ref AND n.id > e.id AND n.created_at < %(before)s
       AND n.options -> 'ranges' IS NOT DISTINCT FROM e.options -> 'ranges'
       AND n.keyframe_count > 0 AND (e.partial OR NOT n.partial)
       AND NOT EXISTS (SELECT FROM unmarked_extractions WHERE extraction_id = n.id)"""

# Until it starts, the export of a collection or of everything needs no set in particular.
_NO_EXPORT_NEEDS_E = """NOT EXISTS (
    SELECT FROM unnest(array(
           SELECT plan -> 'filters' || jsonb_build_object('status', status) FROM crawl_jobs
            WHERE job_type = 'export' AND status IN ('pending', 'running'))) export
     WHERE export ->> 'status' = 'running' OR export ->> 'set_id' = e.key OR EXISTS (
           SELECT FROM job_extractions WHERE job_id = export ->> 'job_id' AND extraction_id = e.id))
"""


async def videos_with_several_sets(sql: Sql, *, after: int, limit: int) -> list[int]:
    return await sql.column(
        """
        SELECT video_ref FROM extractions WHERE video_ref > %(after)s
         GROUP BY video_ref HAVING count(*) > 1 ORDER BY video_ref LIMIT %(limit)s
        """,
        after=after,
        limit=limit,
    )


async def sets_of(sql: Sql, refs: list[int], before: datetime) -> list[Row]:
    """Each with its `successor_id`, and whether it `is_free` of unfinished jobs."""
    return await sql.all(
        f"""
        SELECT e.id, e.video_ref, e.keyframe_count, e.size_bytes, successor_id,
               {NO_JOB_NEEDS_V} AND {_NO_EXPORT_NEEDS_E} AS is_free
          FROM extractions e JOIN videos v ON v.id = e.video_ref,
               LATERAL ({_SUCCESSOR}) newer (successor_id)
         WHERE e.video_ref = ANY(%(refs)s) AND successor_id IS NOT NULL AND e.id <> ALL(array(
               SELECT extraction_id FROM collection_extractions WHERE video_ref = ANY(%(refs)s)))
         ORDER BY e.id
        """,
        refs=refs,
        before=before,
    )


async def delete(tx: Transaction, sets: list[Row], before: datetime) -> list[Row]:
    """Delete those that still qualify, condemn their folders, and return which."""
    refs = list({row["video_ref"] for row in sets})
    # Jobs before videos, as workers lock them. A job that is being added holds a lock on its video.
    await tx.run(
        "SELECT FROM crawl_jobs WHERE video_ref = ANY(%(refs)s) ORDER BY serial FOR NO KEY UPDATE",
        refs=refs,
    )
    locked = await tx.column(
        "SELECT id FROM videos WHERE id = ANY(%(refs)s) FOR UPDATE SKIP LOCKED", refs=refs
    )
    free = {row["id"] for row in await sets_of(tx, locked, before) if row["is_free"]}
    sets = [row for row in sets if row["id"] in free]
    ids = [row["id"] for row in sets]
    await _hand_on_exports(tx, ids)
    await _release_jobs(tx, locked, ids)
    folders = await tx.column(
        "DELETE FROM extractions WHERE id = ANY(%(ids)s) RETURNING folder", ids=ids
    )
    await pending_files.condemn(tx, "frames", folders)
    return sets


async def _hand_on_exports(tx: Transaction, ids: list[int]) -> None:
    """So that `--since-last` still knows these pictures in the video's other sets."""
    await tx.run(
        """
        WITH exported AS MATERIALIZED (
            SELECT scope, video_ref, time_s, start_s, end_s, copy_group
              FROM exported_frames JOIN frames USING (extraction_id, position)
              JOIN shots USING (extraction_id, shot) JOIN extractions e ON e.id = extraction_id
              LEFT JOIN frame_copies USING (extraction_id, position)
             WHERE extraction_id = ANY(%(ids)s)
        ), staying AS MATERIALIZED (
            SELECT extraction_id, position, video_ref, time_s, copy_group
              FROM extractions e JOIN frames ON extraction_id = e.id
              LEFT JOIN frame_copies USING (extraction_id, position)
             WHERE video_ref = ANY(array(SELECT DISTINCT video_ref FROM exported))
               AND e.id <> ALL(%(ids)s)
        )
        INSERT INTO exported_frames (scope, extraction_id, position)
        SELECT scope, extraction_id, position FROM exported JOIN staying USING (video_ref, time_s)
         UNION
        SELECT scope, extraction_id, position FROM exported JOIN staying s
         USING (video_ref, copy_group) WHERE s.time_s >= start_s AND s.time_s < end_s
        ON CONFLICT DO NOTHING
        """,
        ids=ids,
    )


async def _release_jobs(tx: Transaction, refs: list[int], ids: list[int]) -> None:
    """Before the sets go, from which tallies are counted.

    Their index jobs go too: one would stand in the way of indexing the same recipe again.
    """
    await tx.run(
        """
        UPDATE crawl_jobs SET extraction_id = NULL, child_job_id = NULL
         WHERE extraction_id = ANY(%(ids)s)
        """,
        ids=ids,
    )
    await tx.run(
        """
        DELETE FROM crawl_jobs WHERE video_ref = ANY(%(refs)s) AND job_type = 'index'
           AND (plan ->> 'extraction_id')::bigint = ANY(%(ids)s)
        """,
        refs=refs,
        ids=ids,
    )
    await tx.run(
        """
        UPDATE crawl_items SET extraction_id = NULL, stills_pruned = true
         WHERE extraction_id = ANY(%(ids)s)
        """,
        ids=ids,
    )
