"""Files that may be on a shelf before their rows exist."""

from crawler.db.connection import Row, Transaction

_HAS_ROW = """
    CASE shelf WHEN 'videos' THEN EXISTS (SELECT FROM videos WHERE path = gone.path)
    ELSE EXISTS (SELECT FROM extractions WHERE key = left(md5(gone.path), 16)) END
"""


async def announce(tx: Transaction, shelf: str, path: str, job_id: str) -> None:
    await tx.run(
        """
        INSERT INTO arrivals VALUES (%(shelf)s, %(path)s, %(job_id)s)
        ON CONFLICT (shelf, path) DO UPDATE SET job_id = excluded.job_id
        """,
        shelf=shelf,
        path=path,
        job_id=job_id,
    )


async def take_over(tx: Transaction, shelf: str, path: str, job_id: str) -> None:
    """Keep another job's arrival from being deleted. A file that no job announced never is."""
    await tx.run(
        "UPDATE arrivals SET job_id = %(job_id)s WHERE shelf = %(shelf)s AND path = %(path)s",
        shelf=shelf,
        path=path,
        job_id=job_id,
    )


async def settle(tx: Transaction, shelf: str, path: str) -> None:
    statement = "DELETE FROM arrivals WHERE shelf = %(shelf)s AND path = %(path)s"
    await tx.run(statement, shelf=shelf, path=path)


async def take_abandoned(tx: Transaction) -> Row | None:
    """One arrival whose job has ended, locked so that no other job sends that file meanwhile.

    The delay lets a cancelled job stop writing first.
    """
    return await tx.one(
        f"""
        SELECT shelf, path, {_HAS_ROW} AS has_row FROM arrivals gone
         WHERE (spared_until > now()) IS NOT TRUE AND NOT EXISTS (
                   SELECT FROM crawl_jobs WHERE job_id = gone.job_id
                      AND (finished_at IS NULL OR finished_at > now() - interval '3 seconds'))
         LIMIT 1 FOR UPDATE SKIP LOCKED
        """
    )


async def condemn(tx: Transaction, shelf: str, paths: list[str]) -> None:
    """Note files whose rows go in this transaction, so that a crash cannot leave them behind."""
    await tx.run(
        """
        INSERT INTO arrivals SELECT %(shelf)s, unnest(%(paths)s::text[]), '' ON CONFLICT DO NOTHING
        """,
        shelf=shelf,
        paths=paths,
    )


async def orphan(tx: Transaction, job_ids: list[str]) -> None:
    """Give jobs that were just deleted the time to stop writing."""
    await tx.run(
        """
        UPDATE arrivals SET spared_until = clock_timestamp() + interval '3 seconds'
         WHERE job_id = ANY(%(job_ids)s)
        """,
        job_ids=job_ids,
    )


async def put_off(tx: Transaction, shelf: str, path: str) -> None:
    """For a file that the storage refused to delete. Workers leave it for a while."""
    await tx.run(
        """
        UPDATE arrivals SET job_id = '', spared_until = now() + interval '10 minutes'
         WHERE shelf = %(shelf)s AND path = %(path)s
        """,
        shelf=shelf,
        path=path,
    )


async def take_condemned(tx: Transaction, limit: int, *, after: tuple[str, str]) -> list[Row]:
    """Like `take_abandoned`, for a batch that may take a while to delete, in order."""
    await tx.run("SET LOCAL idle_in_transaction_session_timeout = '10min'")
    return await tx.all(
        f"""
        SELECT shelf, path, {_HAS_ROW} AS has_row FROM arrivals gone
         WHERE job_id = '' AND (shelf, path) > (%(shelf)s, %(path)s)
         ORDER BY shelf, path LIMIT %(limit)s FOR UPDATE
        """,
        limit=limit,
        shelf=after[0],
        path=after[1],
    )
