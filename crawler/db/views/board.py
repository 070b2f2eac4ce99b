"""The reads behind the web UI's lists, which go by what they show: badges and whole trees."""

from crawler.db.connection import Row, Sql
from crawler.db.tallies import tallied
from crawler.db.views.reports import IS_AHEAD_OF_J


def _has_child(statuses: str) -> str:
    return f"""
        job_id IN (SELECT DISTINCT unnest(grandparents || parent_job_id) FROM crawl_jobs
                    WHERE job_type = ANY(%(kinds)s) AND status IN ({statuses})
                      AND parent_job_id IS NOT NULL)
    """


_BUSY = _has_child("'pending', 'running'")
_FAILED = _has_child("'failed'")
_CANCELLED = _has_child("'cancelled'")

# `tree_status` as conditions, since working it out for each job in turn reads all their tallies.
_TREE_IS = {
    None: "true",
    "pending": "status = 'pending' AND child_job_id IS NULL",
    "running": f"""
        status = 'running' OR (status = 'pending' AND child_job_id IS NOT NULL) OR {_BUSY}
    """,
    "completed": f"status = 'completed' AND NOT ({_BUSY} OR {_FAILED} OR {_CANCELLED})",
    "failed": f"(status = 'failed' OR (status = 'completed' AND {_FAILED})) AND NOT {_BUSY}",
    "cancelled": f"""
        (status = 'cancelled' OR (status = 'completed' AND {_CANCELLED} AND NOT {_FAILED}))
        AND NOT {_BUSY}
    """,
}


async def newest_job_ids(
    sql: Sql,
    child_kinds: list[str],
    *,
    kind: str | None,
    tree_status: str | None,
    before: int | None,
    limit: int,
) -> list[str]:
    """Roots, unless `kind` is one that children have."""
    of_kind = "parent_job_id IS NULL" + (" AND requested_type = %(kind)s" if kind else "")
    if kind in child_kinds:
        of_kind = "job_type = %(kind)s"
    return await sql.column(
        f"""
        SELECT job_id FROM crawl_jobs
         WHERE {of_kind} AND ({_TREE_IS[tree_status]}) AND serial < %(before)s
         ORDER BY serial DESC LIMIT %(limit)s
        """,
        kind=kind,
        kinds=child_kinds,
        before=before or 2**62,
        limit=limit,
    )


async def glances(sql: Sql, job_ids: list[str]) -> list[Row]:
    """Each job's platforms, its steps done and expected, and a still to stand for it."""
    counts = tallied(
        "j.job_id",
        expected="videos_expected",
        videos="videos_done",
        extracted="children_completed children_failed extractions_done extractions_failed",
        children="children_pending children_running children_completed children_failed "
        "children_cancelled",
    )
    return await sql.all(
        f"""
        SELECT j.job_id, videos + extracted AS steps_done,
               downloads + greatest(children, CASE requested_type WHEN 'full' THEN downloads END)
               AS steps,
               array(SELECT platform FROM crawl_platforms WHERE job_id = j.job_id
                      UNION SELECT platform FROM videos WHERE id = j.video_ref
                      ORDER BY 1) AS platforms,
               (SELECT frame_id(key, keyframe_count / 2) FROM extractions
                 WHERE keyframe_count > 0 AND id = ANY(j.extraction_id
                       || array(SELECT extraction_id FROM crawl_jobs WHERE parent_job_id = j.job_id
                                 ORDER BY serial LIMIT 5)
                       || array(SELECT extraction_id FROM crawl_items
                                 WHERE job_id = j.job_id AND state = 'done'
                                 ORDER BY platform, id LIMIT 5))
                 ORDER BY id LIMIT 1) AS cover_frame_id
          FROM crawl_jobs j, LATERAL {counts} counts, LATERAL (
               SELECT CASE WHEN finished_at IS NULL THEN greatest(expected, videos) ELSE videos END
               AS downloads) planned
         WHERE j.job_id = ANY(%(job_ids)s)
        """,
        job_ids=job_ids,
    )


async def held_platforms(sql: Sql) -> list[str]:
    """Steps through the index from one platform to the next, without reading their videos."""
    return await sql.column(
        """
        WITH RECURSIVE found (platform) AS (
            SELECT min(platform) FROM videos
             UNION ALL
            SELECT (SELECT min(platform) FROM videos WHERE platform > found.platform)
              FROM found WHERE platform IS NOT NULL
        )
        SELECT platform FROM found WHERE platform IS NOT NULL
        """
    )


async def recent_queries(sql: Sql, limit: int) -> list[str]:
    rows = await sql.all(
        "SELECT target FROM crawl_sources WHERE kind = 'query' ORDER BY id DESC LIMIT %(limit)s",
        limit=limit,
    )
    return list(dict.fromkeys(row["target"] for row in rows))


async def job_labels(
    sql: Sql, *, text: str, also: str | None = None, before: int | None = None, limit: int
) -> list[Row]:
    """The newest roots with this text in their label or id, and any job of exactly such an id."""
    return await sql.all(
        """
        SELECT job_id, label, created_at, serial FROM crawl_jobs
         WHERE job_id IN (%(also)s, %(text)s) OR serial = ANY(array(
               SELECT serial FROM crawl_jobs
                WHERE parent_job_id IS NULL AND job_type <> 'export' AND serial < %(before)s
                  AND strpos(lower(label || ' ' || job_id), lower(%(text)s)) > 0
                ORDER BY serial DESC LIMIT %(limit)s))
         ORDER BY job_id = %(text)s DESC, serial DESC
        """,
        text=text,
        also=also,
        before=before or 2**62,
        limit=limit,
    )


async def video_named(sql: Sql, platform: str | None, video_id: str | None) -> Row | None:
    return await sql.one(
        """
        SELECT platform, video_id, title FROM videos
         WHERE platform = %(platform)s AND video_id = %(video_id)s
        """,
        platform=platform,
        video_id=video_id,
    )


async def marks(sql: Sql, job_ids: list[str]) -> dict[str, str]:
    """For each job that exists, a text that changes with any row that its progress is read from.

    `xmin` is the transaction that wrote a row.
    """
    rows = await sql.all(
        f"""
        SELECT job_id, concat(
                   j.xmin,
                   (SELECT min(serial) FROM crawl_jobs WHERE {IS_AHEAD_OF_J}),
                   array(SELECT xmin FROM tallies WHERE job_id = j.job_id),
                   array(SELECT xmin FROM crawl_platforms WHERE job_id = j.job_id),
                   array(SELECT name FROM holds WHERE job_id = j.job_id AND expires_at > now())
               ) AS mark
          FROM crawl_jobs j WHERE job_id = ANY(%(job_ids)s)
        """,
        job_ids=job_ids,
    )
    return {row["job_id"]: row["mark"] for row in rows}
