"""From redis-cli, through real workers, to the next service."""

import json
import threading
from pathlib import Path

import pytest

from crawler.events.consuming import GROUP
from tests.faults.steps import commit_held
from tests.support.messaging import EVENTS, REQUESTS, STREAMS
from tests.support.site import Reply
from tests.support.stack import eventually

pytestmark = pytest.mark.slow

ONE_VIDEO = ["keyframes.ready", "platform.done", "video.downloaded"]


def test_every_kind_of_job_is_told_step_by_step_and_then_ends(stack, site, clip, send, listener):
    video = site.video("/a.mp4", clip)
    feed = site.feed("/a.rss", {"url": video + "?token=hunter2", "title": "A"}) + "?token=hunter2"
    hook = site.route("/hook", Reply())
    send({"urls": [feed], "metadata": {"n": 0}, "webhook": hook})  # before any group exists
    stack.worker("crawl", **STREAMS)
    stack.worker("extract"), stack.worker("full")  # they need not have the setting

    *steps, last = listener.until_finished(metadata={"n": 0})
    assert (sorted(steps), steps[0], last) == (ONE_VIDEO, "video.downloaded", "job.finished")
    (held,), (stills,) = listener.data("video.downloaded"), listener.data("keyframes.ready")
    job = stack.client.job(held["job_id"])
    assert job.metadata == job.children[0].metadata == {"n": 0}
    assert (held["new"], held["filepaths"]) == (True, job.videos[0].filepaths)
    assert [(s["frame_id"], s["time_s"], s["path"]) for s in stills["keyframes"]] == [
        (still.frame_id, still.time_s, still.path) for still in job.children[0].keyframes
    ]
    assert [Path(still["path"]).is_file() for still in stills["keyframes"]] == [True, True]
    assert stills["job_id"] == job.job_id
    told = eventually(lambda: site.hits("/hook"))[0].json()["data"]
    assert (told["metadata"], told["new_videos"]) == ({"n": 0}, 1)
    assert [video["video_id"] for video in told["videos"]] == [held["video_id"]]
    assert str(stack.data_dir) not in json.dumps(told)

    own = {"job_type": "extract", "source": {"platform": "feed", "video_id": held["video_id"]}}
    more = {"job_type": "extract", "source": {"job_id": job.job_id}}
    cases = [
        ({"urls": [feed]}, ONE_VIDEO, "nothing_new"),
        ({"urls": [feed], "split": False}, ONE_VIDEO, "nothing_new"),
        ({"urls": [feed], "job_type": "crawl"}, ONE_VIDEO[1:], "nothing_new"),
        ({"urls": [site.feed("/empty.rss")]}, ["platform.done"], "nothing_new"),
        ({"urls": [site.route("/gone.mp4", Reply(status=404))]}, ["platform.done"], "failed"),
        (own, ["keyframes.ready"], "extracted"),
        (more, [], "new_videos"),
        (more | {"keyframes": {"format": "png"}}, ["keyframes.ready"], "new_videos"),
    ]
    for n, (request, _, _) in enumerate(cases, 1):
        send(request | {"metadata": {"n": n}})
    stack.client.add_watch("w", {"urls": [feed], "metadata": {"n": 9}}, every="1w")
    for n, (_, wanted, outcome) in enumerate([*cases, (None, ONE_VIDEO, "new_videos")], 1):
        *steps, last = listener.until_finished(metadata={"n": n})
        assert (n, sorted(steps), last) == (n, wanted, "job.finished")
        assert listener.data("job.finished", metadata={"n": n})[0]["outcome"] == outcome
    assert listener.data("video.downloaded", metadata={"n": 1})[0]["new"] is False
    assert listener.data("platform.done", metadata={"n": 5})[0]["status"] == "failed"
    send({"job_type": "extract", "source": {"collection": "w"}, "metadata": {"n": 10}})
    assert listener.until_finished(metadata={"n": 10}) == ["keyframes.ready", "job.finished"]
    export = stack.client.start_export(job_id=job.job_id, format="jsonl")
    stack.worker("export")
    assert listener.until_finished(job_id=export.export_id, outcome="exported")
    assert "hunter2" not in json.dumps(listener.received)
    assert len(listener.received) == len(listener.events())


def test_a_busy_worker_reads_requests_and_a_retried_job_ends_again(
    stack, queue, site, clip, send, listener
):
    gate = threading.Event()
    stack.worker("crawl", **STREAMS)
    send({"job_id": "a", "job_type": "crawl", "urls": [site.video("/a.mp4", clip, gate=gate)]})
    eventually(lambda: site.active_videos)
    queue.delete(REQUESTS)
    send({"job_id": "b", "urls": [site.feed("/empty.rss")]}), send(b"junk")
    eventually(lambda: listener.data("request.rejected") and stack.logs("request.rejected"))
    assert stack.client.job("b")
    assert stack.client.job("a").status == "running"

    stack.cli("cancel", "a")
    assert listener.until_finished(job_id="a") == ["job.finished"]
    gate.set()
    stack.cli("retry", "a")
    steps = listener.until_finished(job_id="a", ends=2)
    assert steps[1:] == ["video.downloaded", "platform.done", "job.finished"]


def test_a_worker_killed_before_its_commit_loses_no_request(stack, queue, site, send, listener):
    with commit_held(stack, "crawl_jobs") as until_held:
        doomed = stack.worker("crawl", **STREAMS)
        send({"urls": [site.feed("/empty.rss")]})
        until_held()
        doomed.kill(), doomed.wait()
    assert queue.xpending(REQUESTS, GROUP)["pending"] == 1
    stack.worker("crawl", **STREAMS)
    assert listener.until_finished() == ["platform.done", "job.finished"]
    assert len(stack.client.jobs().jobs) == 1

    def names():
        return [member["name"].decode() for member in queue.xinfo_consumers(REQUESTS, GROUP)]

    eventually(lambda: not any(f":{doomed.pid}:" in name for name in names()))


def test_forget_and_prune_leave_nothing_in_the_outbox(stack, queue, site, clip, chores):
    queue.set(EVENTS, "in the way")
    stack.worker("crawl", **STREAMS), stack.worker("extract", **STREAMS)
    feed = site.feed("/a.rss", site.video("/a.mp4", clip), site.video("/b.mp4", clip + bytes(8)))
    job = stack.finish(urls=[feed], webhook=site.route("/hook", Reply(status=500)))
    eventually(lambda: not stack.sql("SELECT id FROM outbox WHERE status = 'waiting'"))
    eventually(lambda: any("EVENT_STREAM" in line.get("error", "") for line in stack.logs()))
    stack.kill_all_but(None)

    def mentions(video):
        rows = stack.sql("SELECT body FROM outbox")
        return sum(video.video_id in row["body"] or video.url in row["body"] for row in rows)

    assert [*map(mentions, job.videos)] == [4, 4]
    stack.client.forget(job.videos[0].url)
    assert [*map(mentions, job.videos)] == [0, 4]

    stack.sql("UPDATE outbox SET status = 'failed', next_try_at = NULL WHERE url <> ''")
    assert stack.client.prune(jobs=True, older_than="0s").jobs == 0
    queue.delete(EVENTS), chores.publish()
    assert stack.client.prune(jobs=True, older_than="0s").jobs == 2
    assert stack.sql("SELECT id FROM outbox") == []


def test_a_worker_without_the_setting_that_starts_first_loses_no_event(
    stack, clip_file, chores, listener
):
    chores.switch_on()
    stack.sql("UPDATE event_stream SET wanted_at = now() - interval '1 h'")  # all were stopped
    stack.submit(job_id="a", job_type="extract", source={"path": str(clip_file)})
    stack.worker("extract")
    stack.wait("a"), chores.publish()
    assert [event["type"] for event in listener.read().events()] == [
        "keyframes.ready",
        "job.finished",
    ]
    eventually(lambda: not stack.sql("SELECT one FROM event_stream"))


def test_run_stays_for_its_events_and_its_workers_know_the_source_folders(
    stack, site, clip, send, listener
):
    (stack.folder / "own").mkdir()
    (file := stack.folder / "own" / "a.mp4").write_bytes(clip)
    send({"job_id": "own", "job_type": "extract", "source": {"path": str(file)}})
    job = stack.json("run", site.video("/a.mp4", clip), **STREAMS, API_SOURCE_DIRS="own")
    assert len(listener.data("job.finished", job_id=job["job_id"])) == 1
    assert stack.client.job("own").label == "a.mp4"


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"REDIS_URL": ""}, "needs REDIS_URL"), ({"REQUEST_STREAM": "crawl"}, "key of a queue")],
)
def test_a_worker_refuses_to_start_with_unusable_streams(stack, settings, said):
    assert said in stack.cli("worker", "crawl", code=2, **STREAMS | settings).stderr
