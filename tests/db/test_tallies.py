"""Kept counts, and the reports that read them, against plain recounts."""

import asyncio
import os
import random
from collections import Counter
from itertools import product

import pytest

from crawler.db.crawls import items, platform_runs
from crawler.db.queue import jobs, workers
from crawler.db.views import reports
from crawler.db.views.progress import extract_progress
from crawler.jobs.kinds import KINDS
from crawler.models.plans import VideoPlan
from crawler.models.requests import JobRequest
from scripts.bench import history

STATUSES = ["pending", "running", "completed", "failed", "cancelled"]
SOME = "abs(hashtext({} || %(salt)s)) %% %(one_in)s = 0"
CHANGES = [
    f"""UPDATE crawl_jobs SET status = %(status)s, error_type = 'x', error = 'x',
               lease_until = CASE %(status)s WHEN 'running' THEN now() END,
               finished_at = CASE WHEN %(status)s NOT IN ('pending', 'running') THEN now() END
         WHERE {SOME.format("job_id")}""",
    f"UPDATE crawl_jobs SET run_after = now() + '1 day' WHERE {SOME.format('job_id')}",
    f"""UPDATE crawl_jobs SET extraction_id = (SELECT min(id) FROM extractions)
         WHERE job_type = 'extract' AND {SOME.format("job_id")}""",
    f"UPDATE extractions SET keyframe_count = keyframe_count + 1 WHERE {SOME.format('id')}",
    f"""UPDATE crawl_items SET state = 'pending', error_type = NULL
         WHERE state = 'failed' AND {SOME.format("id")}""",
    f"""UPDATE crawl_items SET state = 'failed', error_type = 'x'
         WHERE state = 'pending' AND {SOME.format("id")}""",
    f"""UPDATE crawl_items SET extraction_id = NULL, error_type = 'x'
         WHERE extraction_id IS NOT NULL AND {SOME.format("id")}""",
    f"UPDATE crawl_sources SET status = 'failed', error_type = 'x' WHERE {SOME.format('id')}",
    f"DELETE FROM crawl_items WHERE {SOME.format('id')} AND {SOME.format('video_id')}",
]


@pytest.fixture
def past(database_url):
    history.fill(database_url, jobs=1000, frames=2000)


async def every_job(db, **filters):
    everything = {"status": None, "roots_only": False, "before": None}
    everything["job_types"] = [kind] if (kind := filters.pop("job_type", None)) else list(KINDS)
    return await reports.newest_jobs(db, **everything | {"limit": None} | filters)


async def assert_counts_are_true(db):
    every, found, sources, made = [
        await db.all(f"SELECT * FROM {table}")
        for table in ("crawl_jobs", "crawl_items", "crawl_sources", "extractions")
    ]
    stills = Counter({extraction["id"]: extraction["keyframe_count"] for extraction in made})
    for root in await every_job(db, roots_only=True):
        if root["job_type"] == "extract":
            continue
        job_id = root["job_id"]
        children = [job for job in every if job["parent_job_id"] == job_id]
        own = [item for item in found if item["job_id"] == job_id]
        states = Counter(child["status"] for child in children)
        videos = sum(item["state"] == "done" for item in own)
        errors = [row for row in own + sources if row["job_id"] == job_id and row["error_type"]]
        failed_itself = root["status"] == "failed" and root["error_type"] == "x"
        assert root["counts"] == {
            "videos": videos,
            "children": len(children),
            "keyframes": sum(stills[row["extraction_id"]] for row in children + own),
            "failures": len(errors) + states["failed"] + failed_itself,
        }
        listed = await reports.failures(db, job_id, after=0, limit=None)
        assert len(listed) == root["counts"]["failures"]
        assert (await platform_runs.summary(db, job_id)).total_videos == videos
        if root["job_type"] == "crawl":
            assert await extract_progress(db, job_id) == {
                "total": len(children),
                "done": states["completed"],
                "failed": states["failed"],
                "running": states["running"],
            }
    now = await db.value("SELECT now()")
    for job_type in ("crawl", "extract", "full"):
        pending = [j for j in every if (j["job_type"], j["status"]) == (job_type, "pending")]
        due = sum(job["run_after"] <= now for job in pending)
        queue = await workers.queue_status(db, job_type)
        assert (queue.backlog, queue.waiting) == (due, len(pending) - due)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
async def test_counts_agree_with_a_recount_after_random_changes(db, past, seed):
    chance = random.Random(seed)
    for statement in chance.sample(CHANGES * 3 + CHANGES[:1] * 6, 3 * len(CHANGES) + 6):
        await db.run(
            statement,
            salt=str(chance.random()),
            one_in=chance.choice([2, 5, 50]),
            status=chance.choice(STATUSES),
        )
    await assert_counts_are_true(db)


@pytest.mark.slow
async def test_an_open_transaction_holds_up_nobody_who_changes_the_same_count(db, past):
    children = await reports.children(db, history.LARGEST, after=0, limit=None)
    first, *others = [child["job_id"] for child in children]
    async with db.transaction() as frozen:
        await jobs.reopen(frozen, [first])

        async def reopen(job_id):
            async with db.transaction() as tx:
                await tx.run("SET LOCAL lock_timeout = '1s'")
                await jobs.reopen(tx, [job_id])

        await asyncio.gather(*map(reopen, others))
    await assert_counts_are_true(db)
    assert await db.value("SELECT count(*) FROM tallies WHERE name = 'pending_extract'") < 20


@pytest.mark.slow
async def test_the_first_new_child_of_many_takes_the_requests_id(db, past):
    refs = await items.video_refs(db, history.SMALL)
    plan = VideoPlan(keyframes={"every_s": 2})
    request = JobRequest(job_id="mine", job_type="extract", source={"job_id": history.SMALL})
    async with db.transaction() as tx:
        assert await jobs.insert_children(tx, history.SMALL, "extract", refs[:1], plan)
        added = await jobs.insert_children(
            tx, history.SMALL, "extract", refs, plan, named_by=request
        )
        assert await jobs.insert_children(tx, history.SMALL, "extract", refs, plan) == []
    assert [(await jobs.get(db, child.job_id))["video_ref"] for child in added] == refs[1:]
    assert added[0].job_id == "mine"
    assert [await jobs.request_of(db, child.job_id) for child in added[:2]] == [request, None]
    await assert_counts_are_true(db)


@pytest.mark.slow
async def test_each_filter_lists_the_newest_jobs_that_match(db, past):
    every = await db.all("SELECT * FROM crawl_jobs ORDER BY serial DESC")
    assert (len(every), await db.value("SELECT count(*) FROM frames")) == (1000, 2000)
    for status, job_type, roots_only, before in product(
        [None, *STATUSES], [None, "crawl", "extract", "full"], [True, False], [None, 500]
    ):
        page = await every_job(
            db, status=status, job_type=job_type, roots_only=roots_only, before=before, limit=7
        )
        assert [job["job_id"] for job in page] == [
            job["job_id"]
            for job in every
            if status in (None, job["status"])
            and job_type in (None, job["job_type"])
            and not (roots_only and job["parent_job_id"])
            and job["serial"] < (before or 1001)
        ][:7]


@pytest.mark.slow
async def test_a_sample_of_frame_folders_shares_what_all_of_them_share(db, past):
    for root in await db.all(
        """
        SELECT job_id, array_agg(folder) AS folders FROM extractions JOIN (
               SELECT parent_job_id AS job_id, extraction_id FROM crawl_jobs
                UNION SELECT job_id, extraction_id FROM crawl_items) users ON extraction_id = id
         WHERE job_id IS NOT NULL GROUP BY job_id
        """
    ):
        sample = await reports.sample_frame_folders(db, root["job_id"])
        assert os.path.commonpath(sample) == os.path.commonpath(root["folders"])
