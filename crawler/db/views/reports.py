"""The reads behind `jobs`, `job` and `lineage`.

Every list has a `key` column, ascending, from which the next page continues. A `limit` of
None means no limit. `LATERAL (... LIMIT 1)` stands for a join that must stay a look-up by key:
the planner would otherwise scan a whole table to serve one page.
"""

from typing import get_args

from crawler.db.catalog.cues import SPEECH
from crawler.db.catalog.list_rows import extra_of
from crawler.db.connection import Row, Sql
from crawler.db.queue.jobs import beneath
from crawler.db.tallies import descendants, tallied
from crawler.models.results import JobStatus

CHILDREN = " ".join(f"children_{status}" for status in get_args(JobStatus))

_TREE = tallied(
    # A look-up is spared for each leaf.
    "CASE WHEN j.video_ref IS NULL OR j.child_job_id IS NOT NULL THEN j.job_id END",
    children=CHILDREN,
    unfinished=descendants("pending", "running"),
    failed=descendants("failed"),
    cancelled=descendants("cancelled"),
    videos="videos_done",
    keyframes="keyframes",
    failures="sources_failed videos_failed extractions_failed " + descendants("failed"),
)

IS_AHEAD_OF_J = """
    status = 'running' AND job_type = j.job_type AND j.status = 'pending'
    AND j.parent_job_id IS NULL AND j.run_after < now() - interval '2 seconds'
"""
"""The jobs that keep workers from the root `j`, which an idle one would have taken by now."""

_OVERVIEW = f"""
    SELECT j.job_id, j.job_type, j.requested_type, j.status, j.parent_job_id, j.child_job_id,
           j.label, j.created_at, j.started_at, j.finished_at, j.tries, j.watch, j.metadata,
           coalesce('The worker is busy with job ' || busy.job_id || '.',
                    j.waiting_reason) AS waiting_reason,
           j.serial AS key, j.video_ref, j.extraction_id, j.error_type, j.error, own.folder,
           own.partial AS own_partial, own.notes AS own_notes,
           CASE WHEN j.video_ref IS NOT NULL THEN j.plan #>> '{{file,path}}' END AS user_path,
           CASE WHEN j.video_ref IS NOT NULL THEN j.plan -> 'keyframes' END AS keyframe_options,
           CASE WHEN j.waiting_reason IS NOT NULL AND j.status = 'pending' AND busy.job_id IS NULL
                THEN j.run_after END AS run_after,
           CASE WHEN j.status = 'pending' AND tree.children = 0 THEN 'pending'
                WHEN j.finished_at IS NULL OR tree.unfinished > 0 THEN 'running'
                WHEN j.status <> 'completed' THEN j.status
                WHEN tree.failed > 0 THEN 'failed'
                WHEN tree.cancelled > 0 THEN 'cancelled'
                ELSE 'completed' END AS tree_status,
           json_build_object(
               'videos', tree.videos + (j.video_ref IS NOT NULL)::integer,
               'children', tree.children,
               'keyframes', tree.keyframes + coalesce(own.keyframe_count, 0),
               'failures', tree.failures
                           + (j.status = 'failed' AND j.error_type <> 'all_platforms_failed')::int
           ) AS counts
      FROM page j
      LEFT JOIN LATERAL (SELECT * FROM extractions WHERE id = j.extraction_id LIMIT 1) own ON true
      LEFT JOIN LATERAL (
           SELECT job_id FROM crawl_jobs WHERE {IS_AHEAD_OF_J} ORDER BY serial LIMIT 1) busy ON true
     CROSS JOIN LATERAL {_TREE} tree
"""


def _overviews(where: str, order: str) -> str:
    page = f"SELECT * FROM crawl_jobs WHERE {where} ORDER BY {order} LIMIT %(limit)s"
    return f"WITH page AS ({page}) {_OVERVIEW} ORDER BY j.{order}"


async def overview(sql: Sql, job_id: str) -> Row:
    return await sql.row(_overviews("job_id = %(job_id)s", "serial"), job_id=job_id, limit=1)


async def overviews(sql: Sql, job_ids: list[str]) -> list[Row]:
    """Newest first."""
    statement = _overviews("job_id = ANY(%(job_ids)s)", "serial DESC")
    return await sql.all(statement, job_ids=job_ids, limit=None)


async def newest_jobs(
    sql: Sql,
    *,
    status: str | None,
    job_types: list[str],
    roots_only: bool,
    before: int | None,
    limit: int | None,
) -> list[Row]:
    # The newest of each kind, merged: one index then serves every filter, however rare its match.
    # BETWEEN, unlike =, keeps its column in the ordering, which only that index can then supply.
    newest = """
        serial = ANY(array(
            SELECT serial
              FROM unnest(%(job_types)s::text[]) AS wanted_type,
                   unnest(%(statuses)s::text[]) AS wanted_status,
                   unnest(%(roots)s::boolean[]) AS is_root,
                   LATERAL (SELECT serial FROM crawl_jobs
                             WHERE job_type = wanted_type AND status = wanted_status
                               AND (parent_job_id IS NULL) BETWEEN is_root AND is_root
                               AND serial < %(before)s
                             ORDER BY parent_job_id IS NULL DESC, serial DESC
                             LIMIT %(limit)s) kind
             ORDER BY serial DESC LIMIT %(limit)s))
    """
    return await sql.all(
        _overviews(newest, "serial DESC"),
        job_types=job_types,
        statuses=[status] if status else list(get_args(JobStatus)),
        roots=[True] if roots_only else [True, False],
        before=before or 2**63 - 1,
        limit=limit,
    )


async def children_of_all(sql: Sql, job_ids: list[str]) -> list[Row]:
    statement = _overviews("parent_job_id = ANY(%(job_ids)s)", "serial")
    return await sql.all(statement, job_ids=job_ids, limit=None)


async def children(sql: Sql, job_id: str, *, after: int, limit: int | None) -> list[Row]:
    statement = _overviews("parent_job_id = %(job_id)s AND serial > %(after)s", "serial")
    return await sql.all(statement, job_id=job_id, after=after, limit=limit)


_VIDEO = "LATERAL (SELECT * FROM videos WHERE id = {}.video_ref LIMIT 1) v"

PAGE_OF_ITEMS = """
    WITH page AS (
        SELECT * FROM crawl_items
         WHERE job_id = %(job_id)s AND state = 'done' AND (platform, id) > (
               coalesce((SELECT platform FROM crawl_items WHERE id = %(after)s), ''), %(after)s)
         ORDER BY platform, id LIMIT %(limit)s
    )
"""

_PROVENANCE = """
    LATERAL (
        SELECT i.is_new AS new, i.extraction_id, i.stills_pruned,
               coalesce(array_agg(target) FILTER (WHERE kind = 'query'), '{}') AS queries,
               coalesce(array_agg(target) FILTER (WHERE kind <> 'query'), '{}') AS found_in
          FROM (SELECT target, kind FROM crawl_matches,
                       LATERAL (SELECT * FROM crawl_sources WHERE id = source_id LIMIT 1) s
                 WHERE item_id = i.id ORDER BY source_id) finders) provenance
"""


async def crawled_videos(sql: Sql, job_id: str, *, after: int, limit: int | None) -> list[Row]:
    return await sql.all(
        f"""
        {PAGE_OF_ITEMS}
        SELECT v.*, i.id AS key, provenance.*,
               (SELECT notes FROM extractions WHERE id = i.extraction_id) AS own_notes
          FROM page i, {_VIDEO.format("i")}, {_PROVENANCE} ORDER BY i.platform, i.id
        """,
        job_id=job_id,
        after=after,
        limit=limit,
    )


async def crawled_video(sql: Sql, item_id: int) -> Row:
    return await sql.row(
        f"""
        SELECT v.*, provenance.* FROM crawl_items i, {_VIDEO.format("i")}, {_PROVENANCE}
         WHERE i.id = %(id)s
        """,
        id=item_id,
    )


async def has_partial_video(sql: Sql, job_id: str) -> bool:
    statement = """
        SELECT EXISTS (SELECT FROM videos v JOIN crawl_items i ON i.video_ref = v.id
                        WHERE v.partial AND i.job_id = %(job_id)s)
    """
    return bool(await sql.value(statement, job_id=job_id))


async def extracted_videos(sql: Sql, job_ids: list[str]) -> list[Row]:
    """The video of each extract job, with how the job's parent found it."""
    return await sql.all(
        f"""
        SELECT v.*, provenance.*
          FROM crawl_jobs j CROSS JOIN {_VIDEO.format("j")}
          LEFT JOIN LATERAL (
               SELECT * FROM crawl_items
                WHERE (job_id, platform, video_id) = (j.parent_job_id, v.platform, v.video_id)
                LIMIT 1) i ON true
         CROSS JOIN {_PROVENANCE}
         WHERE j.job_id = ANY(%(job_ids)s)
        """,
        job_ids=job_ids,
    )


async def frames(sql: Sql, job_id: str, after: dict[int, int], *, limit: int | None) -> list[Row]:
    """A page of frames from each extraction, given as {extraction id: last key seen}.

    The content box comes as four numbers, since an array in each row is slow to load.
    """
    return await sql.all(
        f"""
        SELECT extraction_id, position + 1 AS key, path, time_s, shot, width, height, sharpness,
               brightness, text_card, phash, content_box[1] AS box_left, content_box[2] AS box_top,
               content_box[3] AS box_width, content_box[4] AS box_height,
               frame_id(e.key, position) AS frame_id, rejected, tags,
               CASE WHEN v.subtitles <> '{{}}' THEN (
                    SELECT {SPEECH.format(video="v", shot="s")} FROM shots s
                     WHERE (extraction_id, shot) = (f.extraction_id, f.shot)) END AS speech,
               CASE WHEN v.has_rows THEN {extra_of("v.id", "f.time_s")} END AS extra
          FROM unnest(%(ids)s::bigint[], %(afters)s::bigint[]) AS wanted (id, after)
         CROSS JOIN LATERAL (SELECT key, video_ref FROM extractions WHERE id = wanted.id LIMIT 1) e
         CROSS JOIN LATERAL (
               SELECT id, subtitles, EXISTS (SELECT FROM list_rows WHERE video_ref = id) AS has_rows
                 FROM videos WHERE id = e.video_ref LIMIT 1) v
         CROSS JOIN LATERAL (
               SELECT * FROM frames WHERE extraction_id = wanted.id AND position >= wanted.after
                ORDER BY position LIMIT %(limit)s) f
        """,
        collection=None,
        job_id=job_id,
        ids=list(after),
        afters=list(after.values()),
        limit=limit,
    )


async def sample_frame_folders(sql: Sql, job_id: str) -> list[str]:
    """Enough of a crawl's frame folders that what they share, all of them share.

    A folder is PLATFORM/VIDEO/RECIPE, so those of two videos on each platform will do.
    """
    return await sql.column(
        """
        SELECT unnest(folders) AS folder FROM crawl_platforms p CROSS JOIN LATERAL (
               SELECT folders FROM crawl_items i CROSS JOIN LATERAL (
                      SELECT array_agg(folder) AS folders FROM extractions
                       WHERE id = ANY(i.extraction_id || array(
                             SELECT extraction_id FROM crawl_jobs
                              WHERE parent_job_id = i.job_id AND video_ref = i.video_ref))) own
                WHERE i.job_id = p.job_id AND i.platform = p.platform AND i.state = 'done'
                  AND folders IS NOT NULL
                ORDER BY i.id LIMIT 2) sample
         WHERE p.job_id = %(job_id)s
        """,
        job_id=job_id,
    )


async def failures(sql: Sql, job_id: str, *, after: int, limit: int | None) -> list[Row]:
    """Failed searches, then videos, then jobs. The key's high bits say which."""
    return await sql.all(
        f"""
        SELECT * FROM (
            (SELECT id AS key, job_id, CASE WHEN status = 'done' THEN 'extract'
                    WHEN kind = 'video' THEN 'download' ELSE 'search' END AS stage,
                    platform, CASE WHEN kind <> 'query' THEN target END AS url,
                    CASE WHEN kind = 'query' THEN target END AS query, error_type, error AS message
               FROM crawl_sources
              WHERE job_id = %(job_id)s AND error_type IS NOT NULL AND id > %(after)s
              ORDER BY id LIMIT %(limit)s)
              UNION ALL
            (SELECT id + (1::bigint << 50), job_id,
                    CASE state WHEN 'done' THEN 'extract' ELSE 'download' END, platform,
                    candidate ->> 'url', NULL, error_type, error
               FROM crawl_items
              WHERE job_id = %(job_id)s AND error_type IS NOT NULL
                AND id > %(after)s - (1::bigint << 50)
              ORDER BY id LIMIT %(limit)s)
              UNION ALL
             SELECT serial + (2::bigint << 50), job_id,
                    CASE WHEN video_ref IS NULL THEN 'job' ELSE job_type END, v.platform, v.url,
                    NULL, error_type, error
               FROM ((SELECT * FROM crawl_jobs WHERE job_id = %(job_id)s) UNION ALL
                     (SELECT * FROM crawl_jobs
                       WHERE {beneath("%(job_id)s")} AND status = 'failed'
                         AND serial > %(after)s - (2::bigint << 50)
                       ORDER BY serial LIMIT %(limit)s)) j
               LEFT JOIN LATERAL (SELECT * FROM videos WHERE id = j.video_ref LIMIT 1) v ON true
              WHERE status = 'failed' AND error_type <> 'all_platforms_failed'
        ) failures WHERE key > %(after)s ORDER BY key LIMIT %(limit)s
        """,
        job_id=job_id,
        after=after,
        limit=limit,
    )


async def searches(sql: Sql, job_id: str, *, after: int, limit: int | None) -> list[Row]:
    return await sql.all(
        """
        SELECT id AS key, platform, target, route, wanted, found,
               CASE WHEN status = 'done' AND found < wanted THEN passed_over ELSE '{}' END
               AS shortfall
          FROM crawl_sources WHERE job_id = %(job_id)s AND kind <> 'video' AND id > %(after)s
         ORDER BY id LIMIT %(limit)s
        """,
        job_id=job_id,
        after=after,
        limit=limit,
    )


async def attempts(sql: Sql, job_ids: list[str], *, latest: int) -> list[Row]:
    return await sql.all(
        """
        SELECT a.* FROM unnest(%(job_ids)s::text[]) AS job (id) CROSS JOIN LATERAL (
               SELECT * FROM job_attempts WHERE job_id = job.id
                ORDER BY attempt DESC LIMIT %(latest)s) a
         ORDER BY attempt
        """,
        job_ids=job_ids,
        latest=latest,
    )
