"""Redis under memory pressure loses keys one at a time, and no job minds."""

import pytest

from tests.faults.steps import assert_all_is_well, half_done_crawl, outcomes
from tests.support.stack import eventually

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("key", ["extract", "arq:job:*"])
def test_a_pending_job_runs_whichever_key_is_lost(stack, clip_file, queue, key):
    (job,) = stack.client.extract(clip_file)
    assert queue.delete(*queue.keys(key)) == 1
    stack.worker("extract")

    assert outcomes(stack.wait(job.job_id)) == ["completed"]
    eventually(lambda: not queue.keys("arq:job:*"))


@pytest.mark.parametrize("key", ["crawl", "arq:job:*", "arq:in-progress:*", "arq:retry:*"])
def test_a_running_job_runs_once_whichever_key_is_lost(stack, site, clip, queue, key):
    stack.worker("crawl", CRAWL_MAX_JOBS=2)
    job_id, gate = half_done_crawl(stack, site, clip, job_type="crawl")
    assert queue.delete(*queue.keys(key)) == 1
    assert stack.crawl(urls=[site.video("/c.mp4", clip)]).status == "completed"
    gate.set()

    assert (outcomes(stack.wait(job_id)), len(site.hits())) == (["completed"], 3)
    assert_all_is_well(stack)


def test_a_job_that_arq_has_lost_track_of_is_still_handed_back(stack, site, clip, queue):
    worker = stack.worker("crawl", CRAWL_MAX_JOBS=2)
    job_id, _ = half_done_crawl(stack, site, clip, job_type="crawl")
    queue.delete(f"arq:in-progress:{job_id}:0")
    eventually(lambda: not queue.zcard("crawl"))
    worker.terminate()

    assert (worker.wait(60), outcomes(stack.client.job(job_id))) == (0, ["handed_back"])
