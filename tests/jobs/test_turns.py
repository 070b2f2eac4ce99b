"""No crawl holds the queue."""

import threading

import pytest

from tests.support.site import as_video
from tests.support.stack import eventually

pytestmark = pytest.mark.slow


def held_back(site, where, content, gate):
    """A download that keeps up a useful rate, and ends only once the gate is set."""

    def chunks():
        yield content
        while not (gate.wait(0.1) or site.closing.is_set()):
            yield (2000).to_bytes(4) + b"free" + bytes(1992)

    return site.route(where, lambda _request: as_video(chunks()))


@pytest.mark.parametrize("split", [True, False], ids=["crawl", "unsplit"])
def test_a_small_job_passes_a_long_crawl_which_loses_no_download(stack, site, clip, split):
    stack.worker("crawl" if split else "full", NUM_PARALLEL_DOWNLOADS=2)
    kind, gate = {"job_type": "crawl"} if split else {"split": False}, threading.Event()
    feed = site.feed("/feed.xml", *(held_back(site, f"/{n}.mp4", clip, gate) for n in range(5)))
    long = stack.submit(urls=[feed], **kind)
    eventually(lambda: len(site.hits(".mp4")) == 2)

    small = stack.submit(urls=[site.video("/small.mp4", clip)], **kind)
    assert long in eventually(lambda: stack.client.job(small).waiting_reason)
    assert stack.wait(small).counts.videos == 1
    assert stack.client.job(long).status == "running"

    gate.set()
    job = stack.wait(long)
    assert (job.status, job.counts.videos, job.tries, job.failures) == ("completed", 5, 1, [])
    assert job.counts.keyframes == (0 if split else 10)
    assert [attempt.outcome for attempt in job.attempts] == ["waiting", "completed"]
    assert [len(site.hits(f"/{n}.mp4")) for n in range(5)] == [1] * 5


def test_a_job_that_has_to_wait_for_a_download_slot_says_so(stack, site, clip):
    stack.worker("crawl", NUM_PARALLEL_DOWNLOADS=1, CRAWL_MAX_JOBS=2)
    gate = threading.Event()
    stack.submit(job_type="crawl", urls=[held_back(site, "/long.mp4", clip, gate)])
    eventually(site.hits)
    second = stack.submit(job_type="crawl", urls=[site.video("/a.mp4", clip)])

    eventually(lambda: "download slots of web" in (stack.client.job(second).waiting_reason or ""))
    gate.set()
    job = stack.wait(second)
    assert (job.counts.videos, job.waiting_reason) == (1, None)


def test_a_worker_that_stops_hands_back_a_crawl_whose_turn_is_over(stack, site, clip):
    worker = stack.worker("crawl")
    url = held_back(site, "/long.mp4", clip, threading.Event())
    long = stack.submit(job_type="crawl", urls=[url])
    eventually(site.hits)
    stack.crawl(urls=[site.video("/a.mp4", clip)])

    worker.terminate()
    worker.wait()
    job = stack.client.job(long)
    assert (job.status, job.tries, stack.stray_files()) == ("pending", 0, [])


def test_urls_that_have_yet_to_be_placed_wait_for_the_next_turn(stack, site, clip):
    stack.worker("crawl", STALL_TIMEOUT_S=120)
    gate = threading.Event()
    urls = [site.video(f"/file{n}", clip, gate=gate) for n in range(6)]
    long = stack.submit(job_type="crawl", urls=urls)
    eventually(lambda: len(site.hits()) == 4)
    stack.crawl(urls=[site.video("/a.mp4", clip)])

    gate.set()
    job = stack.wait(long)
    assert (job.status, job.counts.videos, len(job.attempts)) == ("completed", 6, 2)
