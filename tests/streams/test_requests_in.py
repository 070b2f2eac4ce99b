"""REQUEST_STREAM: each entry becomes one job or one rejection."""

import json
import tracemalloc

import pytest

from crawler import InvalidInputError
from crawler.errors import ServiceUnavailableError
from crawler.events.consuming import GROUP
from crawler.settings import load_settings
from tests.support.messaging import REQUESTS
from workers.intake import MOST_DELIVERIES

URL = "http://127.0.0.1:9/a.mp4"  # no worker runs here, so nothing is fetched


def job_ids(stack):
    return [row["job_id"] for row in stack.sql("SELECT job_id FROM crawl_jobs ORDER BY serial")]


def pending(queue):
    return queue.xpending(REQUESTS, GROUP)["pending"]


def leave_with_the_dead(queue, *entry_ids, deliveries=1):
    """As if a consumer had read them a minute ago, and died."""
    queue.xclaim(
        REQUESTS, GROUP, "dead", 0, entry_ids, idle=60_000, retrycount=deliveries, force=True
    )


def test_an_entry_that_is_delivered_twice_makes_one_job(stack, queue, chores, send):
    entries = [send({"urls": [URL]}), send({"urls": [URL]}), send({"job_id": "a", "urls": [URL]})]
    send({"urls": [URL], "job_id": "a"})
    chores.take()
    made = job_ids(stack)
    assert (len(made), made[2], pending(queue)) == (3, "a", 0)

    leave_with_the_dead(queue, *entries)
    assert pending(queue) == 3
    chores.take()
    assert (job_ids(stack), pending(queue)) == (made, 0)
    assert stack.sql("SELECT id FROM outbox") == []


def test_an_entry_id_that_comes_again_is_not_taken_for_a_redelivery(stack, queue, chores, send):
    for number, (stream, url) in enumerate([(REQUESTS, URL), (REQUESTS, URL + "?b"), ("b", URL)]):
        queue.flushall()
        assert send({"urls": [url]}, entry_id="1-1", stream=stream) == "1-1"
        chores.take(stream)
        assert len(job_ids(stack)) == number + 1


def test_junk_is_answered_and_blocks_nothing(stack, queue, chores, send, listener):
    known = {"job_id": "j", "metadata": {"order": 17}}
    secret = "https://user:hunter2@example.org/a.mp4?token=hunter2"
    send({"job_id": "j", "urls": [URL]})
    anonymous = {
        send(b"{}", field="body"): "no field `data`",
        send(b""): "not JSON",
        send(b"hunter2"): "not JSON",
        send(b'{"queries": ["\xff\xfe"]}'): "not JSON",
        send(b"[" * 100_000): "not JSON",
        send(b"[1]"): "should be an object",
        send({"urls": [URL], "job_id": "a\0b"}): "NUL",
        send({"urls": [URL], "job_id": "\ud800"}): "job_id",
        send({"urls": [URL], "metadata": {"a": "\0"}}): "NUL",
        send({"urls": [URL], "metadata": {"a": float("nan")}}): "NaN",
        send({"urls": [URL], "metadata": {"a": "x" * 4096}}): "4,096 bytes",
    }
    recognisable = {
        send(known | {"urls": [URL], "recency_days": float("nan")}): "invalid_input",
        send(known | {"urls": [secret]}): "invalid_input",
        send(known | {"urls": [URL + "?other"]}): "conflict",
    }
    send({"job_id": "last", "urls": [URL]})
    chores.take(), chores.publish()

    assert (job_ids(stack), pending(queue)) == (["j", "last"], 0)
    told = {data["entry_id"]: data for data in listener.data("request.rejected")}
    assert list(told) == [*anonymous, *recognisable]
    for entry_id, cause in anonymous.items():
        assert cause in told[entry_id]["message"]
        assert (told[entry_id]["job_id"], told[entry_id]["metadata"]) == (None, {})
    for entry_id, error_type in recognisable.items():
        assert (known | {"error_type": error_type}).items() <= told[entry_id].items()
    assert "hunter2" not in json.dumps(listener.received)

    stack.sql("DELETE FROM outbox")
    leave_with_the_dead(queue, *told)
    chores.take(), chores.publish()
    assert (len(listener.read().received), len(listener.events())) == (2 * len(told), len(told))


@pytest.mark.slow
def test_an_oversized_entry_never_leaves_the_server(stack, chores, send, listener):
    send(b" " * 40_000_000), send({"job_id": "next", "urls": [URL]})
    tracemalloc.start()
    try:
        chores.take()
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    chores.publish()
    assert [data["error_type"] for data in listener.data("request.rejected")] == ["too_large"]
    assert job_ids(stack) == ["next"]


def test_a_message_names_no_file_outside_the_source_folders(
    stack, chores, send, listener, tmp_path, clip_file
):
    (allowed := tmp_path / "allowed").mkdir()
    (allowed / "own.mp4").write_bytes(clip_file.read_bytes())
    (allowed / "link.mp4").symlink_to(clip_file)
    (tmp_path / "beside.mp4").write_bytes(clip_file.read_bytes())
    outside = [
        clip_file,
        allowed / "link.mp4",
        allowed / "../beside.mp4",
        tmp_path / "no",
        "own.mp4",
    ]
    for path in [*outside, allowed / "own.mp4"]:
        send({"job_type": "extract", "source": {"path": str(path)}})
    send({"urls": [URL], "match": {"image": str(clip_file)}})
    chores.take(api_source_dirs=str(allowed))
    send({"job_type": "extract", "source": {"path": str(allowed / "own.mp4")}})
    chores.take(), chores.publish()

    *paths, picture, by_default = listener.data("request.rejected")
    assert [data["error_type"] for data in [*paths, by_default]] == ["forbidden"] * 6
    assert len({data["message"] for data in paths}) == 1
    assert "base64" in picture["message"]
    assert [job.label for job in stack.client.jobs().jobs] == ["own.mp4"]


def test_what_the_dead_leave_is_taken_over_unless_it_killed_them(
    stack, queue, chores, send, listener, monkeypatch
):
    chores.take()
    deleted, poison, plain, in_hand = (send({"job_id": n, "urls": [URL]}) for n in "abcd")
    queue.xreadgroup(GROUP, "alive", {REQUESTS: ">"})
    leave_with_the_dead(queue, deleted, plain)
    leave_with_the_dead(queue, poison, deliveries=MOST_DELIVERIES)
    queue.xdel(REQUESTS, deleted)
    chores.take(), chores.publish()

    assert job_ids(stack) == ["c"]
    (told,) = listener.data("request.rejected")
    assert (told["entry_id"], told["error_type"]) == (poison, "worker_lost")
    assert queue.xpending(REQUESTS, GROUP)["min"].decode() == in_hand

    monkeypatch.setattr("crawler.events.consuming.ABANDONED_AFTER_MS", 0)
    chores.take()
    assert job_ids(stack) == ["c", "d"]
    assert {member["name"] for member in queue.xinfo_consumers(REQUESTS, GROUP)} <= {b"tester"}


@pytest.mark.slow
def test_a_failing_database_neither_rejects_nor_acknowledges(
    stack, queue, chores, send, monkeypatch
):
    monkeypatch.setattr("crawler.jobs.running.storing._RETRY_S", 0)
    monkeypatch.setattr("crawler.events.consuming.ABANDONED_AFTER_MS", 0)
    stack.sql("""
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';
        CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON crawl_jobs INITIALLY DEFERRED
            FOR EACH ROW WHEN (NEW.job_id = 'a') EXECUTE FUNCTION fail()""")
    send({"job_id": "a", "urls": [URL]}), send({"job_id": "b", "urls": [URL]})
    for _ in range(MOST_DELIVERIES + 1):
        chores.take()
    assert (job_ids(stack), pending(queue)) == (["b"], 1)

    stack.sql("DROP TRIGGER fail ON crawl_jobs")
    chores.take()
    assert (job_ids(stack), pending(queue), stack.sql("SELECT id FROM outbox")) == (
        ["b", "a"],
        0,
        [],
    )


def test_a_key_of_another_type_is_named_and_left_alone(queue, chores):
    queue.set(REQUESTS, "mine")
    with pytest.raises(ServiceUnavailableError, match=r"REQUEST_STREAM .* another type"):
        chores.take()
    assert queue.get(REQUESTS) == b"mine"


@pytest.mark.parametrize("name", ["request_stream", "event_stream"])
def test_a_stream_needs_a_redis_of_the_users_own(name):
    with pytest.raises(InvalidInputError, match=f"{name.upper()} needs REDIS_URL"):
        load_settings(_env_file=None, redis_url=None, **{name: "videos"})


def test_rejections_cannot_be_fed_back_as_requests():
    with pytest.raises(InvalidInputError, match="different names"):
        load_settings(_env_file=None, redis_url="unix:///r", request_stream="a", event_stream="a")
