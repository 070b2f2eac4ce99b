"""Reopens what failed in one tree."""

from crawler.db.connection import Database
from crawler.db.queue import jobs, retries, webhooks
from crawler.db.queue.jobs import WakeUp
from crawler.util.text import one_line


async def reopen(db: Database, job_id: str, error_type: str | None) -> list[WakeUp]:
    only = error_type and one_line(error_type)
    async with db.transaction() as tx:
        job = await jobs.get(tx, job_id, lock=True)
        job_ids = await retries.unsuccessful_in_tree(tx, job_id, only)
        # Asking for one type of failure is no reason to resume what a user cancelled.
        may_resume = ("completed", "failed") if only else ("completed", "failed", "cancelled")
        if only == "all_platforms_failed" and job_id in job_ids:
            only = None  # it sums up failures of other types
        if job["status"] in may_resume and await retries.reopen_failures(tx, job_id, only):
            job_ids.append(job_id)
        if reopened := await jobs.reopen(tx, job_ids):
            await webhooks.expect_again(tx, job["root_id"])
        return reopened
