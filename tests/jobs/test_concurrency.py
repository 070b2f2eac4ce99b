"""What runs side by side, and what never does. Gates, not clocks, decide the order."""

import itertools
import threading

import psutil
import pytest

from tests.support.site import Site
from tests.support.stack import eventually


def windows(stack):
    return sorted((line["started_at"], line["ended_at"]) for line in stack.logs("platform.done"))


def feed_and_direct_url(site, clip, gate):
    feed = site.feed("/feed.xml", site.video("/in-feed.mp4", clip, gate=gate))
    return [feed, site.video("/direct.mp4", clip, gate=gate)]


def test_platforms_run_at_the_same_time(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl")
    job_id = stack.submit(job_type="crawl", urls=feed_and_direct_url(site, clip, gate))
    eventually(lambda: site.active_videos == 2)
    gate.set()

    assert stack.wait(job_id).summary.platforms_succeeded == ["feed", "web"]
    (_, first_ends), (second_starts, _) = windows(stack)
    assert second_starts < first_ends


def test_a_limit_of_one_platform_runs_them_in_turn(stack, site, clip):
    stack.worker("crawl", MAX_CONCURRENT_PLATFORMS=1, MAX_CONCURRENT_YTDLP=1)
    job = stack.crawl(urls=feed_and_direct_url(site, clip, None))

    assert job.counts.videos == 2
    (_, first_ends), (second_starts, _) = windows(stack)
    assert first_ends <= second_starts


@pytest.mark.slow
def test_downloads_fill_the_limit_and_never_pass_it_even_across_workers(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl")
    stack.worker("crawl")
    job_ids = [
        stack.submit(
            job_type="crawl",
            urls=[site.video(f"/{job}{n}.mp4", clip, gate=gate) for n in range(5)],
        )
        for job in "ab"
    ]
    eventually(lambda: len(stack.logs("platform.start")) == 2 and site.active_videos >= 3)
    gate.set()

    assert [stack.wait(job_id).counts.videos for job_id in job_ids] == [5, 5]
    lines = stack.logs("download.start") + stack.logs("download.done")
    assert len(lines) == 20
    assert {line["semaphore_limit"] for line in lines} == {3}
    assert max(line["inflight_downloads"] for line in lines) == site.peak_videos == 3


@pytest.mark.slow
def test_thirty_downloads_share_ten_processes_and_all_finish(stack, site, clip):
    gate = threading.Event()
    worker = psutil.Process(stack.worker("crawl", NUM_PARALLEL_DOWNLOADS=30).pid)
    urls = [site.video(f"/{n}.mp4", clip, gate=gate) for n in range(30)]
    job_id = stack.submit(job_type="crawl", urls=urls)
    eventually(lambda: [p.downloading for p in stack.client.progress(job_id).platforms] == [30])
    eventually(lambda: site.active_videos >= 10)
    (zygote,) = worker.children()
    assert len(zygote.children()) == 10
    gate.set()

    assert stack.wait(job_id).counts.videos == 30
    assert site.peak_videos == 10


def test_a_host_gets_its_gap_between_downloads_and_another_host_does_not_wait(stack, site, clip):
    other = Site("127.0.0.2")
    stack.worker("crawl", CRAWL_DELAY_MIN_S=600, CRAWL_DELAY_MAX_S=600)
    urls = [site.video("/1.mp4", clip), site.video("/2.mp4", clip), other.video("/3.mp4", clip)]
    job_id = stack.submit(job_type="crawl", urls=urls)

    booked = "SELECT 1 FROM host_turns WHERE free_at > now() + interval '1000 s'"
    eventually(lambda: stack.sql(booked) and stack.client.job(job_id).counts.videos == 2)
    assert (len(site.hits()), len(other.hits())) == (1, 1)
    other.close()


def test_two_jobs_that_want_one_video_at_once_download_and_extract_it_once(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl", CRAWL_MAX_JOBS=2)
    stack.worker("extract", EXTRACT_MAX_JOBS=2)
    urls = [site.video(f"/{n}.mp4", clip, gate=gate) for n in range(2)]
    job_ids = [stack.submit(urls=urls), stack.submit(urls=urls[::-1])]
    eventually(lambda: len(stack.logs("platform.start")) == 2 and site.active_videos == 2)
    gate.set()

    jobs = [stack.wait(job_id) for job_id in job_ids]
    assert [(job.tree_status, job.counts.children) for job in jobs] == [("completed", 2)] * 2
    assert len(site.hits()) == len(stack.logs("extract.done", reused=False)) == 2
    assert sum(video.new for video in itertools.chain(*(job.videos for job in jobs))) == 2


@pytest.mark.slow
def test_a_users_own_extract_job_goes_ahead_of_a_crawls_children(stack, site, clip, clip_file):
    stack.worker("crawl")
    crawl = stack.submit(urls=[site.video(f"/{n}.mp4", clip) for n in range(3)])
    eventually(lambda: stack.client.job(crawl).status == "completed")
    (mine,) = stack.client.extract(clip_file)
    stack.worker("extract")

    stack.wait(mine.job_id)
    assert stack.logs("extract.start")[0]["job_id"] == mine.job_id
