"""Files that may be on a store before their rows exist."""

from crawler.db.connection import Row, Sql, Transaction

DELETION_LOCK = "hashtextextended('deleting files', 0)"  # a backup holds it; deleters share it

_HAS_ROW = """
    CASE store WHEN 'videos' THEN EXISTS (SELECT FROM videos WHERE path = gone.path)
    ELSE EXISTS (SELECT FROM extractions WHERE key = left(md5(gone.path), 16))
      OR EXISTS (SELECT FROM export_jobs WHERE path = gone.path) END
"""


async def announce(tx: Transaction, store: str, path: str, job_id: str) -> None:
    await tx.run(
        """
        INSERT INTO pending_files VALUES (%(store)s, %(path)s, %(job_id)s)
        ON CONFLICT (store, path) DO UPDATE SET job_id = excluded.job_id
        """,
        store=store,
        path=path,
        job_id=job_id,
    )


async def take_over(tx: Transaction, store: str, path: str, job_id: str) -> None:
    """Keep another job's pending file from being deleted. A file that no job announced never is."""
    await tx.run(
        "UPDATE pending_files SET job_id = %(job_id)s WHERE store = %(store)s AND path = %(path)s",
        store=store,
        path=path,
        job_id=job_id,
    )


async def settle(tx: Transaction, store: str, path: str) -> None:
    statement = "DELETE FROM pending_files WHERE store = %(store)s AND path = %(path)s"
    await tx.run(statement, store=store, path=path)


async def may_delete(sql: Sql) -> bool:
    """False while a backup runs. Otherwise none begins until the transaction ends."""
    return bool(await sql.value(f"SELECT pg_try_advisory_xact_lock_shared({DELETION_LOCK})"))


async def take_abandoned(tx: Transaction) -> Row | None:
    """One pending file whose job has ended, locked so that no other job sends that file meanwhile.

    The delay lets a cancelled job stop writing first.
    """
    if not await may_delete(tx):
        return None
    return await tx.one(
        f"""
        SELECT store, path, {_HAS_ROW} AS has_row FROM pending_files gone
         WHERE (spared_until > now()) IS NOT TRUE AND NOT EXISTS (
                   SELECT FROM crawl_jobs WHERE job_id = gone.job_id
                      AND (finished_at IS NULL OR finished_at > now() - interval '3 seconds'))
         LIMIT 1 FOR UPDATE SKIP LOCKED
        """
    )


async def condemn(tx: Transaction, store: str, paths: list[str]) -> None:
    """Note files whose rows go in this transaction, so that a crash cannot leave them behind."""
    await tx.run(
        """
        INSERT INTO pending_files SELECT %(store)s, unnest(%(paths)s::text[]), ''
        ON CONFLICT DO NOTHING
        """,
        store=store,
        paths=paths,
    )


async def orphan(tx: Transaction, job_ids: list[str]) -> None:
    """Give jobs that were just deleted the time to stop writing."""
    await tx.run(
        """
        UPDATE pending_files SET spared_until = clock_timestamp() + interval '3 seconds'
         WHERE job_id = ANY(%(job_ids)s)
        """,
        job_ids=job_ids,
    )


async def put_off(tx: Transaction, store: str, path: str) -> None:
    """For a file that the storage refused to delete. Workers leave it for a while."""
    await tx.run(
        """
        UPDATE pending_files SET job_id = '', spared_until = now() + interval '10 minutes'
         WHERE store = %(store)s AND path = %(path)s
        """,
        store=store,
        path=path,
    )


async def take_condemned(tx: Transaction, limit: int, *, after: tuple[str, str]) -> list[Row]:
    """Like `take_abandoned`, for a batch that may take a while to delete, in order."""
    await tx.run("SET LOCAL idle_in_transaction_session_timeout = '10min'")
    return await tx.all(
        f"""
        SELECT store, path, {_HAS_ROW} AS has_row FROM pending_files gone
         WHERE job_id = '' AND (store, path) > (%(store)s, %(path)s)
         ORDER BY store, path LIMIT %(limit)s FOR UPDATE
        """,
        limit=limit,
        store=after[0],
        path=after[1],
    )
