"""Whether the database would take a job. Reads go on working long after it would not."""

import psycopg

from crawler.db.connection import Database


async def require_writable(db: Database) -> None:
    """Raises what a submission would, and leaves nothing behind."""
    async with db.transaction() as tx:
        await tx.run(
            """
            INSERT INTO crawl_jobs (job_id, job_type, requested_type, label, plan)
            VALUES (gen_random_uuid()::text, 'crawl', 'crawl', '', '{}')
            """
        )
        # That row may have fitted into a page that had room. These spill into a new file.
        await tx.run("SET LOCAL work_mem = '64kB'")
        await tx.run("SELECT count(*) FROM generate_series(1, 5000)")
        raise psycopg.Rollback
