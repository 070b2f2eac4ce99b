"""Tells in one statement which of many jobs may have made progress."""

from crawler.db.connection import Sql
from crawler.db.views.reports import IS_AHEAD_OF_J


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
