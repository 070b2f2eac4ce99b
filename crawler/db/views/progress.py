"""How far a job has come, from its tallies."""

from typing import get_args

from crawler.db.connection import Row, Sql
from crawler.db.queue.jobs import beneath
from crawler.db.tallies import tallied
from crawler.db.views.reports import CHILDREN
from crawler.models.results import JobStatus

_INDEX_COUNTS = {"total": get_args(JobStatus), "done": ["completed"], "failed": ["failed"]}
# The root that extracts a collection again is counted as a crawl: its children do the work.
_ROLE = "CASE WHEN job_type = 'extract' AND video_ref IS NULL THEN 'crawl' ELSE job_type END"


async def platform_progress(sql: Sql, job_id: str) -> list[Row]:
    counts = tallied(
        "p.job_id",
        platform="p.platform",
        done="videos_done",
        failed="videos_failed sources_failed",
        expected="videos_expected",
    )
    return await sql.all(
        f"""
        SELECT platform, status, done, failed,
               CASE WHEN ended_at IS NULL THEN greatest(expected, done) ELSE done END AS expected,
               (SELECT count(*) FROM holds WHERE job_id = p.job_id AND expires_at > now()
                   AND name = 'downloads:' || p.platform) AS downloading
          FROM crawl_platforms p, LATERAL {counts} counts
         WHERE job_id = %(job_id)s ORDER BY platform
        """,
        job_id=job_id,
    )


async def extract_progress(sql: Sql, job_id: str) -> Row:
    counts = tallied(
        "CASE WHEN j.video_ref IS NULL THEN j.job_id END",  # an extract job's children index
        children=CHILDREN,
        videos="videos_done",
        done="children_completed extractions_done",
        failed="children_failed extractions_failed",
        running="children_running",
    )
    return await sql.row(
        f"""
        SELECT children + CASE {_ROLE} WHEN 'extract' THEN 1 WHEN 'full' THEN videos ELSE 0 END
               AS total,
               done + ({_ROLE} = 'extract' AND status = 'completed')::integer AS done,
               failed + ({_ROLE} = 'extract' AND status = 'failed')::integer AS failed,
               running + ({_ROLE} = 'extract' AND status = 'running')::integer AS running
          FROM crawl_jobs j, LATERAL {counts} counts WHERE job_id = %(job_id)s
        """,
        job_id=job_id,
    )


async def index_progress(sql: Sql, job_id: str) -> Row:
    """The index jobs are a crawl's grandchildren, an extract job's children, or the job itself."""
    counts = tallied(
        "j.job_id",
        **{
            f"{kin}_{name}": " ".join(f"{kin}_{status}" for status in statuses)
            for kin in ("children", "grandchildren")
            for name, statuses in _INDEX_COUNTS.items()
        },
    )
    columns = ", ".join(
        f"""CASE {_ROLE} WHEN 'index' THEN (status = ANY('{{{",".join(statuses)}}}'))::integer
                 WHEN 'extract' THEN children_{name} ELSE grandchildren_{name} END AS {name}"""
        for name, statuses in _INDEX_COUNTS.items()
    )
    return await sql.row(
        f"""
        SELECT {columns}, (
               SELECT min(waiting_reason) FROM crawl_jobs
                WHERE status = 'running' AND job_type = 'index' AND {beneath("j.job_id")}) AS news
          FROM crawl_jobs j, LATERAL {counts} counts WHERE job_id = %(job_id)s
        """,
        job_id=job_id,
    )
