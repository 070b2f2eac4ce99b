"""Adds index jobs for stills that exist already."""

from typing import Any

from crawler.catalog import browsing
from crawler.db.catalog import collections
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row, Transaction
from crawler.db.queue import jobs
from crawler.db.queue.jobs import WakeUp
from crawler.db.search import vectors
from crawler.models.plans import VideoPlan
from crawler.models.results import UNFINISHED, Submission
from crawler.vision.models import MODELS

KIND = "index"
_WOKEN_AT_ONCE = 500  # the reconciler wakes the rest as these finish


async def catch_up(db: Database, filters: StillFilters) -> tuple[list[Submission], list[WakeUp]]:
    await browsing.check(db, filters)
    if filters.collection is not None:
        await collections.require(db, filters.collection)
    submissions, wake_ups = [], []
    for stills in await vectors.unindexed(db, filters, list(MODELS)):
        plan = VideoPlan(keyframes=stills["options"], index=True, extraction_id=stills["id"])
        async with db.transaction() as tx:
            job, added = await _job_for(tx, stills, plan)
            if job["status"] not in UNFINISHED:
                added = await jobs.reopen(tx, [job["job_id"]])
        status = "pending" if added else job["status"]
        submissions.append(Submission(**job | {"status": status}, created=bool(added)))
        wake_ups += added
    return submissions, wake_ups[:_WOKEN_AT_ONCE]


async def _job_for(tx: Transaction, stills: Row, plan: VideoPlan) -> tuple[Row, list[WakeUp]]:
    """The child of their extract job, or a root where that was pruned or never existed."""
    ref, parent_id = stills["video_ref"], stills["parent_job_id"]
    if parent_id and await jobs.find(tx, parent_id, lock=True):
        added = await jobs.insert_children(tx, parent_id, KIND, [ref], plan)
        return (await jobs.children_with_plan(tx, parent_id, KIND, plan, [ref]))[0], added
    job_id = f"{KIND}-{stills['key']}"
    root = await jobs.insert_root(
        tx, job_id, KIND, label=stills["label"], request=None, plan=plan, video_ref=ref
    )
    return await jobs.get(tx, job_id), [root] if root else []


async def follow_up(
    tx: Transaction, extract_job_ids: list[str], plan: VideoPlan, metadata: dict[str, Any]
) -> list[WakeUp]:
    """For extract jobs that an earlier request made, which did not ask for this."""
    wake_ups = []
    for job in await jobs.ask_for_index(tx, extract_job_ids, plan):
        own = plan.model_copy(update={"extraction_id": job["extraction_id"]})
        refs = [job["video_ref"]]
        wake_ups += await jobs.insert_children(
            tx, job["job_id"], KIND, refs, own, metadata=metadata
        )
        (child,) = await jobs.children_with_plan(tx, job["job_id"], KIND, own, refs)
        if child["status"] in ("failed", "cancelled"):
            wake_ups += await jobs.reopen(tx, [child["job_id"]], metadata=metadata)
    return wake_ups
