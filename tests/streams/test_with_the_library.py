"""Events beside the commands that extract again, delete or move what they tell of."""

import json
from pathlib import Path

import pytest

from tests.backup.conftest import elsewhere  # noqa: F401
from tests.support.clips import shot, write_clip
from tests.support.messaging import STREAMS
from tests.support.site import Reply
from tests.support.stack import eventually

pytestmark = pytest.mark.slow


def test_a_collections_job_is_told_and_extracting_that_job_keeps_its_ranges(
    stack, site, clip, tmp_path, send, listener
):
    stack.worker("crawl", **STREAMS), stack.worker("extract", **STREAMS)
    film = write_clip(tmp_path / "film.mp4", shot(3, 50) + shot(4, 50) + shot(5, 50))
    row = {"url": site.video("/a.mp4", film.read_bytes()), "start_s": 2, "end_s": 4}
    stack.finish(urls=[row | {"extra": {"label": "middle"}}], collection="c")
    stack.finish(urls=[site.video("/b.mp4", clip)], collection="c")

    def told(n, **request):
        send({"job_type": "extract", "metadata": {"n": n}} | request)
        assert listener.until_finished(metadata={"n": n})[-1] == "job.finished"
        ready = listener.data("keyframes.ready", job_id="again", metadata={"n": n})
        stills = [still for data in ready for still in data["keyframes"]]
        return sorted((s["width"], s["extra"].get("label", "")) for s in stills)

    again = {"job_id": "again", "source": {"collection": "c"}, "keyframes": {"max_side": 64}}
    assert told(1, **again, webhook=site.route("/hook", Reply())) == [
        *[(64, "")] * 2,
        (64, "middle"),
    ]
    (end,) = listener.data("job.finished", job_id="again")
    assert (end["outcome"], end["collection"], end["counts"]["keyframes"]) == ("extracted", "c", 3)
    posted = eventually(lambda: site.hits("/hook"))[0].json()["data"]
    assert posted.items() <= end.items()
    assert posted["metadata"] == {"n": 1}

    more = {"source": {"job_id": "again"}, "keyframes": {"max_side": 96}}
    assert told(2, **more) == [*[(96, "")] * 2, (96, "middle")]


def test_work_that_a_later_request_starts_has_its_metadata(stack, site, clip):
    stack.worker("crawl"), stack.worker("extract")
    feed = site.feed("/a.rss", site.video("/a.mp4", clip), site.video("/b.mp4", clip + bytes(8)))
    done, undone = stack.finish(job_id="a", urls=[feed], metadata={"n": 1}).children
    stack.kill_all_but(None)
    stack.sql("UPDATE crawl_jobs SET status = 'cancelled' WHERE job_id = %s", undone.job_id)

    stack.submit(job_type="extract", source={"job_id": "a"}, index=True, metadata={"n": 2})

    started = stack.sql("SELECT job_type, metadata FROM crawl_jobs WHERE status = 'pending'")
    assert sorted((job["job_type"], job["metadata"]["n"]) for job in started) == [
        ("extract", 2),
        ("index", 2),
    ]
    assert stack.client.job(done.job_id).metadata == {"n": 1}


@pytest.fixture
def unsent(stack, queue, site, clip, chores):
    """A crawl into the collection c, none of whose events could be sent."""
    queue.set(STREAMS["EVENT_STREAM"], "in the way")
    stack.worker("crawl", **STREAMS), stack.worker("extract", **STREAMS)
    stack.finish(job_id="a", urls=[site.video("/a.mp4", clip)], collection="c")
    stack.finish(job_type="extract", source={"collection": "c"}, keyframes={"max_side": 64})
    stack.kill_all_but(None)
    queue.delete(STREAMS["EVENT_STREAM"])


def files_told(listener):
    stills = [s["path"] for data in listener.data("keyframes.ready") for s in data["keyframes"]]
    videos = [path for data in listener.data("video.downloaded") for path in data["filepaths"]]
    return [*map(Path, videos + stills)]


def test_prune_keeps_the_files_that_unsent_events_name(stack, unsent, chores, listener):
    def pruned():
        stack.client.prune(superseded=True), stack.client.prune(videos=True, older_than="0")

    pruned(), chores.publish()
    assert [file.exists() for file in files_told(listener)] == [True] * 5
    pruned()
    assert [file.exists() for file in files_told(listener)] == [False] * 3 + [True] * 2


def test_unsent_events_come_through_a_backup_and_name_the_restored_files(
    stack,
    unsent,
    elsewhere,  # noqa: F811
    tmp_path,
    listener,
):
    stack.client.backup(tmp_path / "a.tar")
    waiting = stack.sql("SELECT message_id FROM outbox")
    (new := elsewhere('n"é')).client.restore(tmp_path / "a.tar")
    new.worker("extract", **STREAMS)

    assert listener.until_finished(ends=2)[-1] == "job.finished"
    assert {event["id"] for event in listener.events()} == {row["message_id"] for row in waiting}
    files = files_told(listener)
    assert [file.is_relative_to(new.data_dir) and file.exists() for file in files] == [True] * 5


@pytest.mark.parametrize("moment", ["pending", "finished", "written up"])
def test_a_job_that_goes_with_its_forgotten_video_still_ends(
    stack, clip_file, chores, listener, moment
):
    chores.switch_on()
    source = {"path": str(clip_file)}
    stack.submit(job_id="a", job_type="extract", source=source, metadata={"n": 1})
    if moment != "pending":
        stack.sql("""
            UPDATE crawl_jobs SET status = 'failed', finished_at = now(), error_type = 'corrupt',
                                  error = label || ' is damaged.'""")
    if moment == "written up":
        chores.run(chores.write_up)
    (video,) = stack.sql("SELECT video_id, title FROM videos")

    stack.client.forget(f"local:{video['video_id']}"), chores.publish()

    (end,) = listener.data("job.finished", job_id="a", metadata={"n": 1})
    assert end["outcome"] == ("cancelled" if moment == "pending" else "failed")
    assert not any(name in json.dumps(end) for name in video.values())
    assert stack.client.jobs().jobs == []
