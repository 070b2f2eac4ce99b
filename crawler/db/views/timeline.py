"""What a job did to each video, and when. Every read is bounded, however large the crawl."""

from crawler.db.connection import Row, Sql
from crawler.db.queue.jobs import ROOT
from crawler.db.views.reports import PAGE_OF_ITEMS


async def platform_runs(sql: Sql, job_id: str) -> list[Row]:
    return await sql.all(
        "SELECT platform, started_at, ended_at FROM crawl_platforms WHERE job_id = %(job_id)s",
        job_id=job_id,
    )


_HELD = """
    SELECT i.id AS key, v.id AS video_ref, v.platform, v.video_id, v.duration_s,
           coalesce(v.title, v.video_id) AS title, i.started_at, i.ended_at, i.is_new,
           v.partial, v.notes || (SELECT notes FROM extractions WHERE video_ref = v.id
                                   ORDER BY id DESC LIMIT 1) AS notes,
           CASE WHEN i.error_type IS NOT NULL THEN 'failed'
                WHEN e.id IS NOT NULL THEN 'completed' END AS own_extraction,
           e.created_at AS extracted_at, e.keyframe_count,
           CASE WHEN e.keyframe_count > 0 THEN frame_id(e.key, e.keyframe_count / 2) END
           AS cover_frame_id
      FROM page i
     CROSS JOIN LATERAL (SELECT * FROM videos WHERE id = i.video_ref LIMIT 1) v
      LEFT JOIN LATERAL (SELECT * FROM extractions WHERE id = i.extraction_id LIMIT 1) e ON true
     ORDER BY v.platform, i.id
"""


async def crawled_videos(sql: Sql, job_id: str, *, after: int, limit: int) -> list[Row]:
    return await sql.all(f"{PAGE_OF_ITEMS} {_HELD}", job_id=job_id, after=after, limit=limit)


async def extracted_video(sql: Sql, job_id: str) -> list[Row]:
    """An extract job's video, with its download if the job's parent made one."""
    return await sql.all(
        f"""
        WITH page AS (
            SELECT i.id, j.video_ref, i.started_at, i.ended_at, i.is_new, i.error_type,
                   i.extraction_id
              FROM crawl_jobs j LEFT JOIN crawl_items i
                ON i.job_id = j.parent_job_id AND i.video_ref = j.video_ref
             WHERE j.job_id = %(job_id)s LIMIT 1
        ) {_HELD}
        """,
        job_id=job_id,
    )


async def loose_downloads(sql: Sql, job_id: str, *, running: bool, limit: int) -> list[Row]:
    """Downloads that are under way, and the first that failed."""
    return await sql.all(
        """
        SELECT id AS key, platform, started_at,
               CASE state WHEN 'failed' THEN ended_at END AS ended_at,
               CASE state WHEN 'failed' THEN 'failed' ELSE 'running' END AS status,
               coalesce(candidate ->> 'title', candidate ->> 'url', video_id) AS title
          FROM ((SELECT * FROM crawl_items
                  WHERE %(running)s AND job_id = %(job_id)s AND state = 'pending'
                    AND started_at IS NOT NULL LIMIT %(limit)s)
                 UNION ALL
                (SELECT * FROM crawl_items
                  WHERE job_id = %(job_id)s AND error_type IS NOT NULL AND state = 'failed'
                  ORDER BY id LIMIT %(limit)s)) loose
        """,
        job_id=job_id,
        running=running,
        limit=limit,
    )


async def video_jobs(sql: Sql, root_id: str, video_refs: list[int]) -> list[Row]:
    """The jobs about these videos in one tree, its root included."""
    return await sql.all(
        f"""
        SELECT j.job_id, j.job_type, j.video_ref, j.started_at,
               j.finished_at AS ended_at, e.keyframe_count,
               CASE WHEN j.waiting_reason IS NULL THEN j.status ELSE 'waiting' END AS status,
               CASE WHEN e.keyframe_count > 0 THEN frame_id(e.key, e.keyframe_count / 2) END
               AS cover_frame_id
          FROM crawl_jobs j
          LEFT JOIN LATERAL (SELECT * FROM extractions WHERE id = j.extraction_id LIMIT 1) e ON true
         WHERE j.video_ref = ANY(%(video_refs)s::bigint[])
           AND {ROOT} = %(root_id)s
         ORDER BY j.serial
        """,
        root_id=root_id,
        video_refs=video_refs,
    )


async def dead_urls(sql: Sql, job_id: str) -> int:
    """The request's URLs that failed to give any video. No other video takes their place."""
    count = await sql.value(
        """
        SELECT count(*) FROM crawl_sources
         WHERE kind <> 'query' AND status <> 'open' AND found = 0 AND id = ANY(array(
               SELECT id FROM crawl_sources WHERE job_id = %(job_id)s AND error_type IS NOT NULL
                UNION ALL
               SELECT source_id FROM crawl_items i JOIN crawl_matches ON item_id = i.id
                WHERE job_id = %(job_id)s AND error_type IS NOT NULL))
        """,
        job_id=job_id,
    )
    return int(count)
