"""Redis only wakes workers, so losing it loses nothing. The workers are plain `arq` commands."""

import json
import signal

import pytest
import redis

from crawler.jobs.dispatch import JOB_TIMEOUT_S
from tests.faults.steps import (
    DecoderTraps,
    assert_all_is_well,
    crawled,
    half_done_crawl,
    outcomes,
)
from tests.support.stack import eventually
from workers.queue_client import queue_client

pytestmark = pytest.mark.slow
OUTAGES = pytest.mark.parametrize("outage", ["down", "frozen"])


def queued(stack):
    with redis.Redis.from_url(stack.env["REDIS_URL"]) as queue:
        return queue.keys("arq:in-progress:*") + queue.keys("arq:job:*")


def test_wake_ups_are_json_and_losing_them_loses_nothing(stack, clip_file, queue):
    (job,) = stack.client.extract(clip_file)
    payload = json.loads(queue.get(f"arq:job:{job.job_id}:0"))
    assert (payload["a"], queue.zcard("extract")) == ([job.job_id, 0], 1)

    queue.flushall()
    stack.worker("extract")
    assert stack.wait(job.job_id).status == "completed"


def test_a_job_taken_from_the_queue_but_never_claimed_is_freed(stack, clip_file, queue):
    (job,) = stack.client.extract(clip_file)
    queue.set(f"arq:in-progress:{job.job_id}:0", 1, ex=JOB_TIMEOUT_S - 60)
    stack.worker("extract")

    assert stack.wait(job.job_id).status == "completed"


@OUTAGES
def test_a_job_ends_during_an_outage_and_its_worker_takes_the_next(
    exposed, servers, site, clip, outage
):
    workers = [exposed.worker("crawl"), exposed.worker("extract")]
    job_id, gate = half_done_crawl(exposed, site, clip)
    with getattr(servers, outage)("redis"):
        gate.set()
        crawled(exposed, job_id)
        later = exposed.cli("crawl", site.video("/c.mp4", clip), "--job-id", "later")
        assert "The job is saved" in later.stderr

    jobs = [exposed.wait(job_id), exposed.wait("later")]
    assert [(job.tree_status, outcomes(job)) for job in jobs] == [("completed", ["completed"])] * 2
    assert len(site.hits()) == 3
    assert [worker.poll() for worker in workers] == [None, None]
    assert_all_is_well(exposed)
    eventually(lambda: not queued(exposed))


@OUTAGES
def test_a_worker_can_start_during_an_outage(exposed, servers, clip_file, outage):
    with getattr(servers, outage)("redis"):
        exposed.worker("extract")
        (job,) = exposed.client.extract(clip_file)
        warning, *_ = eventually(lambda: exposed.logs("service.unreachable"))
        assert "REDIS_URL" in warning["error"]

    assert exposed.wait(job.job_id).status == "completed"


@OUTAGES
def test_workers_can_stop_during_an_outage(exposed, servers, site, clip, outage):
    workers = [exposed.worker("crawl"), exposed.worker("full")]
    job_id, _ = half_done_crawl(exposed, site, clip)
    eventually(lambda: len(exposed.logs("worker.start")) == 2)
    with getattr(servers, outage)("redis"):
        for worker in workers:
            worker.terminate()
        assert [worker.wait(60) for worker in workers] == [0, 0]

    job = exposed.client.job(job_id)
    assert (job.status, job.tries, outcomes(job)) == ("pending", 0, ["handed_back"])


def test_a_restart_while_busy_or_idle_costs_no_worker_its_slot(exposed, servers, clip_file):
    traps = DecoderTraps(exposed)
    traps.set()
    worker = exposed.worker("extract")
    (job,) = exposed.client.extract(clip_file)
    decoder = traps.caught(worker)
    with servers.down("redis"):
        pass
    decoder.send_signal(signal.SIGCONT)
    assert outcomes(exposed.wait(job.job_id)) == ["completed"]

    with servers.down("redis"):
        pass
    assert exposed.wait(exposed.client.extract(clip_file)[0].job_id).status == "completed"
    assert_all_is_well(exposed)


@OUTAGES
@pytest.mark.parametrize("ends_with", ["check", "take", "pass over"])
async def test_an_outage_in_the_middle_of_a_pickup_leaves_the_job_untaken(
    servers, outage, ends_with
):
    client = queue_client(servers.services.redis_url)
    pipe = client.pipeline()
    await pipe.watch("key")
    with getattr(servers, outage)("redis"):
        if ends_with == "check":
            assert await pipe.zscore("extract", "job:0") is None
        elif ends_with == "take":
            pipe.multi()
            pipe.psetex("key", 1000, 1)
            with pytest.raises(redis.WatchError):
                await pipe.execute()
        await pipe.reset()

    assert (pipe.connection, await client.ping()) == (None, True)
    await client.aclose(close_connection_pool=True)
