"""Turns a watch into a job. Whoever fires one holds its row, so no two can at once."""

from crawler.db.connection import Database, Row, Transaction
from crawler.db.crawls import watches
from crawler.db.queue import jobs
from crawler.db.queue.jobs import WakeUp
from crawler.models.plans import WatchScope, crawl_label, plan_crawl, stored_type
from crawler.models.requests import stored_request


async def fire(tx: Transaction, watch: Row) -> WakeUp:
    request = stored_request(watch["request"])
    plan = plan_crawl(request, cap_setting=None, now=watch["now"])
    plan.watch = WatchScope(
        name=watch["name"],
        collection=request.collection or watch["name"],
        since=watch["created_at"],
        extracts=request.job_type == "full",
    )
    job_type, label, wake_up = stored_type(request), crawl_label(plan), None
    while wake_up is None:
        job_id = jobs.new_job_id(job_type)
        wake_up = await jobs.insert_root(
            tx, job_id, job_type, label=label, request=request, plan=plan
        )
    return wake_up


async def fire_if_due(db: Database, name: str) -> WakeUp | None:
    """A watch whose last firing goes on stays due, and so fires once when that has finished."""
    async with db.transaction() as tx:
        watch = await watches.lock_if_due(tx, name)
        if watch is None or await watches.unfinished_firing(tx, name):
            return None
        await watches.advance(tx, name)
        return await fire(tx, watch)
