"""Which workers are alive, how much work waits for them, and whose turn it is to sweep."""

from collections.abc import Mapping
from typing import Any

from crawler.db.connection import Sql
from crawler.db.tallies import tallied
from crawler.models.status import QueueStatus, WorkerStatus

_ALIVE = "seen_at > now() - interval '7 seconds'"


async def report_alive(
    sql: Sql, worker_id: str, job_type: str, *, host: str, pid: int, settings: dict[str, Any]
) -> None:
    await sql.run(
        """
        INSERT INTO workers (worker_id, job_type, host, pid, settings)
        VALUES (%(worker_id)s, %(job_type)s, %(host)s, %(pid)s, %(settings)s)
        ON CONFLICT (worker_id) DO UPDATE SET seen_at = now()
        """,
        worker_id=worker_id,
        job_type=job_type,
        host=host,
        pid=pid,
        settings=settings,
    )


async def report_gone(sql: Sql, worker_id: str) -> None:
    await sql.run("DELETE FROM workers WHERE worker_id = %(worker_id)s", worker_id=worker_id)


async def delete_dead(sql: Sql) -> None:
    await sql.run(f"DELETE FROM workers WHERE NOT {_ALIVE}")


async def alive(sql: Sql, queues: Mapping[str, str]) -> list[WorkerStatus]:
    rows = await sql.all(f"SELECT * FROM workers WHERE {_ALIVE} ORDER BY job_type, started_at")
    return [WorkerStatus(queue=queues.get(row["job_type"], row["job_type"]), **row) for row in rows]


async def hosts(sql: Sql, job_type: str) -> set[str]:
    statement = f"SELECT host FROM workers WHERE job_type = %(job_type)s AND {_ALIVE}"
    return {row["host"] for row in await sql.all(statement, job_type=job_type)}


async def queue_status(sql: Sql, job_type: str) -> QueueStatus:
    pending = "status = 'pending' AND job_type = %(job_type)s"
    row = await sql.row(
        f"""
        SELECT pending - waiting AS backlog, waiting,
               round(extract(epoch FROM now() - oldest), 1)::float AS oldest_wait_s,
               (SELECT count(*) FROM crawl_jobs
                 WHERE status = 'running' AND job_type = %(job_type)s) AS running,
               (SELECT count(*) FROM workers WHERE job_type = %(job_type)s AND {_ALIVE}) AS workers
          FROM {tallied("''", pending=f"pending_{job_type}")} counts, (
               SELECT sum((SELECT count(*) FROM crawl_jobs WHERE {pending}
                              AND urgent = is_urgent AND run_after > now()))::bigint AS waiting,
                      min((SELECT min(run_after) FROM crawl_jobs WHERE {pending}
                              AND urgent = is_urgent AND run_after <= now())) AS oldest
                 FROM unnest(ARRAY[true, false]) AS is_urgent) ends
        """,
        job_type=job_type,
    )
    return QueueStatus(**row)


async def win_sweep(sql: Sql, *, every_s: float) -> bool:
    """True for one caller in each period, however many workers ask."""
    return await sql.any(
        """
        UPDATE reconciler SET swept_at = now()
         WHERE swept_at NOT BETWEEN now() - make_interval(secs => %(every_s)s)
                                AND now() + make_interval(secs => %(every_s)s)
        RETURNING swept_at
        """,
        every_s=every_s,
    )
