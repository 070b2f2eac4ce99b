"""SIGKILL at each step of each kind of worker."""

import os
import signal
import threading

import pytest

from tests.faults.steps import (
    assert_all_is_well,
    commit_held,
    crawled,
    family,
    half_done_crawl,
    have_ended,
    outcomes,
)
from tests.support.stack import eventually

slow = pytest.mark.slow
CRAWLS = {"crawl": {"job_type": "crawl"}, "full": {"split": False}}


def kill(worker):
    children = family(worker)
    assert children
    worker.kill()
    eventually(lambda: have_ended(children))


def resumed(stack, kind, job_id, **env):
    stack.expire_leases()
    stack.worker(kind, **env)
    job = stack.wait(job_id)
    assert (job.status, outcomes(job)) == ("completed", ["lost", "completed"])
    assert_all_is_well(stack)
    return job


def submit_for_decoding(stack, kind, site, clip_file):
    if kind == "extract":
        return stack.client.extract(clip_file)[0].job_id
    return stack.submit(split=False, urls=[site.video("/a.mp4", clip_file.read_bytes())])


@pytest.mark.slow
def test_a_killed_worker_takes_its_children_along_and_its_crawl_resumes(stack, site, clip):
    worker = stack.worker("crawl")
    job_id, gate = half_done_crawl(stack, site, clip)
    kill(worker)
    gate.set()
    stack.expire_leases()
    stack.worker("crawl")

    job = crawled(stack, job_id)
    assert (job.counts.videos, job.counts.children, len(site.hits("a.mp4"))) == (2, 2, 1)
    assert outcomes(job) == ["lost", "completed"]
    stack.client.cancel(job_id)
    assert_all_is_well(stack)


@slow
@pytest.mark.parametrize("kind", CRAWLS)
def test_killed_while_listing(stack, site, clip, kind):
    asked, gate = threading.Event(), threading.Event()
    feed = site.feed("/feed.xml", site.video("/a.mp4", clip))
    (document,) = site.routes["/feed.xml"]

    def hang(_request):
        asked.set()
        gate.wait(60)
        return document

    site.route("/feed.xml", hang, document)
    worker = stack.worker(kind)
    job_id = stack.submit(urls=[feed], **CRAWLS[kind])
    eventually(asked.is_set)
    kill(worker)
    gate.set()

    assert resumed(stack, kind, job_id).counts.videos == len(site.hits("a.mp4")) == 1


@slow
def test_a_full_worker_killed_while_downloading_keeps_what_had_landed(stack, site, clip):
    worker = stack.worker("full")
    job_id, gate = half_done_crawl(stack, site, clip, split=False)
    kill(worker)
    gate.set()

    assert (resumed(stack, "full", job_id).counts.keyframes, len(site.hits("a.mp4"))) == (4, 1)


@slow
@pytest.mark.parametrize("kind", CRAWLS)
def test_a_video_renamed_but_not_recorded_is_not_downloaded_again(stack, site, clip, kind):
    with commit_held(stack, "videos") as reached:
        worker = stack.worker(kind)
        job_id = stack.submit(urls=[site.video("/a.mp4", clip)], **CRAWLS[kind])
        reached()
        kill(worker)
    assert (len(list(stack.data_dir.glob("videos/web/*"))), stack.sql("TABLE videos")) == (1, [])

    assert resumed(stack, kind, job_id).counts.videos == len(site.hits()) == 1


@slow
@pytest.mark.parametrize(("crashes", "downloads"), [(1, 1), (2, 1), (3, 2)])
def test_a_file_with_no_row_is_replaced_only_if_every_check_of_it_crashes(
    stack, site, clip, traps, crashes, downloads
):
    urls = [site.video("/a.mp4", clip)]
    stack.worker("crawl", DOWNLOAD_TRIES=3)
    stack.crawl(urls=urls)
    stack.sql("TRUNCATE videos CASCADE")
    for number in range(crashes):
        traps.set(signal.SIGKILL, f"verify-{number}")

    assert (stack.crawl(urls=urls).counts.videos, len(site.hits())) == (1, downloads)


@slow
@pytest.mark.parametrize("kind", ["extract", "full"])
def test_killed_while_decoding(stack, site, clip_file, traps, kind):
    traps.set()
    worker = stack.worker(kind)
    job_id = submit_for_decoding(stack, kind, site, clip_file)
    traps.caught(worker)
    kill(worker)

    assert resumed(stack, kind, job_id).counts.keyframes == 2
    assert len(site.hits()) == (kind == "full")


@slow
@pytest.mark.parametrize("kind", ["extract", "full"])
def test_stills_renamed_but_not_recorded_are_replaced(stack, site, clip_file, kind):
    with commit_held(stack, "extractions") as reached:
        worker = stack.worker(kind)
        job_id = submit_for_decoding(stack, kind, site, clip_file)
        reached()
        kill(worker)
    assert len(list(stack.data_dir.glob("frames/[!.]*/*/*/*.jpg"))) == 2

    assert resumed(stack, kind, job_id).counts.keyframes == 2


@slow
@pytest.mark.parametrize(("table", "store"), [("videos", "videos"), ("extractions", "frames")])
def test_files_whose_row_never_comes_are_deleted(stack, site, clip, table, store):
    with commit_held(stack, table) as reached:
        worker = stack.worker("full")
        job_id = stack.submit(split=False, urls=[site.video("/a.mp4", clip)])
        reached()
        kill(worker)
    (orphan,) = [stack.data_dir / store / row["path"] for row in stack.sql("TABLE pending_files")]
    assert orphan.exists()
    stack.client.cancel(job_id)
    stack.worker("extract")

    assert_all_is_well(stack)
    assert not orphan.exists()


@slow
def test_up_replaces_a_killed_worker_and_the_only_slot_comes_back(stack, site, clip):
    up = stack.spawn("framecrawl", "up", "--extract-workers", 0, NUM_PARALLEL_DOWNLOADS=1)
    assert "Up:" in up.stderr.readline()
    gate = threading.Event()
    first = stack.submit(job_type="crawl", urls=[site.video("/a.mp4", clip, gate=gate)])
    eventually(lambda: site.active_videos == 1)
    second = stack.submit(job_type="crawl", urls=[site.video("/b.mp4", clip)])
    (worker,) = [w for w in stack.client.status().workers if w.queue == "crawl"]
    os.kill(worker.pid, signal.SIGKILL)
    gate.set()

    assert outcomes(stack.wait(first)) == ["lost", "completed"]
    assert stack.wait(second).counts.videos == 1
    assert_all_is_well(stack)
    up.terminate()
    assert f"Replacing crawl worker {worker.pid}" in up.communicate()[1]
