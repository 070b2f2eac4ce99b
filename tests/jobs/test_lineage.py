"""The four kinds of request, and the trees that they leave."""

import shutil
import threading
from pathlib import Path

import cv2
import pytest

from crawler import ConflictError, InvalidInputError
from crawler.jobs import reading
from tests.support.stack import eventually


def assert_stills_on_disk(keyframes):
    assert [(frame.shot, int(frame.time_s)) for frame in keyframes] == [(0, 0), (1, 1)]
    assert all(cv2.imread(frame.path).shape == (96, 160, 3) for frame in keyframes)


def test_each_video_gets_its_child_as_it_lands(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl")
    stack.worker("extract")
    job_id = stack.submit(urls=[site.video("/a.mp4", clip), site.video("/b.mp4", clip, gate=gate)])

    eventually(lambda: stack.client.progress(job_id).extraction.done)
    early = stack.client.job(job_id)
    assert (early.status, [child.status for child in early.children]) == ("running", ["completed"])
    gate.set()

    job = stack.wait(job_id)
    assert (job.job_type, job.requested_type, job.tree_status) == ("crawl", "full", "completed")
    assert job.counts.model_dump() == {"videos": 2, "children": 2, "keyframes": 4, "failures": 0}
    assert job.child_job_id == early.child_job_id == early.children[0].job_id
    for child in job.children:
        assert (child.job_type, child.parent_job_id) == ("extract", job_id)
        assert_stills_on_disk(child.keyframes)
        assert stack.client.lineage(child.job_id) == job
    assert len(stack.sql("SELECT * FROM shots")) == 4
    assert stack.stray_files() == []

    for line in (line for line in stack.logs() if "stage" in line):
        assert {"job_id", "platform", "started_at", "ended_at", "elapsed_ms"} <= line.keys()
        assert (line["ended_at"] is None) == line["stage"].endswith(".start")
    done = stack.logs("extract.done", parent_job_id=job_id, keyframe_count=2, platform="web")
    assert {line["video_id"] for line in done} == {video.video_id for video in job.videos}


def test_a_second_run_reuses_videos_and_frames_until_the_options_change(stack, site, clip):
    stack.worker("crawl")
    stack.worker("extract")
    urls = [site.video("/a.mp4", clip)]
    first, second = stack.finish(urls=urls), stack.finish(urls=urls)
    smaller = stack.finish(urls=urls, keyframes={"max_side": 80})

    assert len(site.hits()) == 1
    assert second.child_job_id != first.child_job_id
    assert second.children[0].keyframes == first.children[0].keyframes
    assert [frame.width for frame in smaller.children[0].keyframes] == [80, 80]
    assert [line["reused"] for line in stack.logs("extract.done")] == [False, True, False]

    shutil.rmtree(first.frames_dir)
    assert_stills_on_disk(stack.finish(urls=urls).children[0].keyframes)


def test_a_crawl_only_job_can_be_extracted_later(stack, site, clip):
    stack.worker("crawl")
    stack.worker("extract")
    crawl = stack.crawl(urls=[site.video(f"/{n}.mp4", clip) for n in range(2)])
    assert (crawl.children, crawl.child_job_id) == ([], None)

    request = {"job_id": "mine", "job_type": "extract", "source": {"job_id": crawl.job_id}}
    children = stack.client.submit_all(request)
    job = stack.wait(crawl.job_id)
    assert [child.job_id for child in job.children] == [child.job_id for child in children]
    assert job.child_job_id == "mine"
    assert stack.client.lineage(children[1].job_id).counts.keyframes == 4

    again = stack.client.extract(job_id=crawl.job_id)
    assert [(c.job_id, c.status) for c in again] == [(c.job_id, "completed") for c in children]

    with pytest.raises(ConflictError, match="leave job_id out"):
        stack.client.submit(request | {"job_id": "another"})

    (alone,) = stack.client.extract(video=f"web:{job.videos[0].video_id}")
    assert_stills_on_disk(stack.wait(alone.job_id).keyframes)


def test_local_files_are_known_by_content_and_left_untouched(stack, clip, tmp_path):
    (tmp_path / "videos" / "deeper").mkdir(parents=True)
    files = [tmp_path / "videos" / name for name in ("a.MP4", "deeper/copy.mp4", "junk.mp4")]
    for file, content in zip(files, (clip, clip, b"junk"), strict=True):
        file.write_bytes(content)
    (tmp_path / "videos" / "notes.txt").write_text("not a video")
    stack.worker("extract")

    original, copy, junk = (stack.wait(s.job_id) for s in stack.client.extract(tmp_path / "videos"))
    assert_stills_on_disk(original.keyframes)
    assert copy.keyframes == original.keyframes
    assert [job.videos[0].filepaths for job in (original, copy)] == [[str(f)] for f in files[:2]]
    assert (original.videos[0].platform, original.parent_job_id) == ("local", None)
    assert (junk.status, junk.tries, junk.failures[0].error_type) == ("failed", 1, "invalid_video")
    assert files[0].read_bytes() == clip


def test_a_file_that_changed_after_submission_is_not_filed_under_its_old_hash(
    stack, clip, tmp_path
):
    (file := tmp_path / "a.mp4").write_bytes(clip)
    (job,) = stack.client.extract(file)
    file.write_bytes(clip + b"more")
    stack.worker("extract")

    assert stack.wait(job.job_id).failures[0].error_type == "file_changed"


@pytest.mark.slow
def test_an_unsplit_job_does_everything_itself(stack, site, clip):
    stack.worker("full")
    job = stack.finish(split=False, urls=[site.video(f"/{n}.mp4", clip) for n in range(2)])

    assert (job.job_type, job.status, job.children) == ("full", "completed", [])
    assert job.counts.keyframes == 4
    for video in job.videos:
        assert_stills_on_disk(video.keyframes)


@pytest.mark.slow
def test_a_failed_child_shows_in_the_tree_and_retry_reopens_it_alone(stack, site, clip):
    stack.worker("crawl")
    job_id = stack.submit(urls=[site.video(f"/{n}.mp4", clip) for n in range(2)])
    eventually(lambda: stack.client.job(job_id).status == "completed")
    (file := Path(stack.client.job(job_id).videos[0].filepaths[0])).unlink()
    stack.worker("extract")

    job = stack.wait(job_id)
    assert (job.status, job.tree_status, job.counts.failures) == ("completed", "failed", 1)
    assert (job.failures[0].stage, job.failures[0].error_type) == ("extract", "file_not_found")

    file.write_bytes(clip)
    stack.client.retry(job_id)
    mended = stack.wait(job_id)
    assert (mended.tree_status, len(mended.attempts)) == ("completed", 1)
    assert [child.job_id for child in mended.children] == [child.job_id for child in job.children]
    assert sorted(len(child.attempts) for child in mended.children) == [1, 2]


@pytest.mark.slow
def test_long_lists_continue_through_their_cursors(stack, site, clip, monkeypatch):
    stack.worker("crawl")
    stack.worker("extract")
    feed = site.feed("/feed.xml", site.video("/f.mp4", clip), f"{site.url}/dead.mp4")
    whole = stack.finish(urls=[site.video("/w.mp4", clip), f"{site.url}/gone.mp4", feed])
    monkeypatch.setattr(reading, "PAGE_SIZE", 1)

    first = stack.client.job(whole.job_id)
    assert first.counts == whole.counts
    assert first.next.keys() == {"videos", "children", "failures"}
    for name, cursor in first.next.items():
        second = stack.client.job(whole.job_id, cursor=cursor)
        assert name not in second.next
        assert len(getattr(first, name)) == len(getattr(second, name)) == 1
        assert getattr(first, name) != getattr(second, name)
    child = first.children[0]
    rest = stack.client.job(child.job_id, cursor=child.next["keyframes"])
    assert child.keyframes + rest.keyframes == whole.children[0].keyframes
    assert stack.client.job(whole.job_id, whole=True) == whole
    with pytest.raises(InvalidInputError, match="cursor"):
        stack.client.job(whole.job_id, cursor="nonsense")
