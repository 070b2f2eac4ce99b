"""EVENT_STREAM: what is written, when it is sent, and when it is let go."""

import asyncio
import json
from contextlib import suppress

import pytest

from crawler.db.migrate import migration_files
from crawler.db.queue import events, jobs
from crawler.errors import ServiceUnavailableError
from crawler.events.delivery import deliver_due
from crawler.events.outbox import audience_of, tell_of_rejection
from tests.support.messaging import EVENTS
from tests.support.site import Reply

URL = "http://127.0.0.1:9/a.mp4"  # no worker runs here, so nothing is fetched


def cancelled(stack, job_id, **request):
    stack.client.cancel(stack.submit(job_id=job_id, urls=[URL], **request))


def ended(listener):
    return [data["job_id"] for data in listener.data("job.finished")]


def test_the_workers_setting_decides_and_history_is_not_replayed(stack, chores, listener):
    cancelled(stack, "before")
    stack.submit(job_id="waiting", urls=[URL], metadata={"order": 17})
    assert stack.sql("SELECT id FROM outbox") == []

    chores.switch_on()
    for _ in range(2):
        stack.client.cancel("waiting")  # by a client that has no EVENT_STREAM
        chores.publish(), chores.publish()
        stack.client.retry("waiting")
    assert ended(listener) == ["waiting", "waiting"]
    assert set(listener.received[0]) == {"id", "type", "data"}
    told = {"outcome": "cancelled", "metadata": {"order": 17}, "videos": []}
    assert told.items() <= listener.received[0]["data"].items()
    assert stack.client.job("waiting").webhooks == []


@pytest.mark.slow
def test_the_outbox_does_not_grow_with_the_setting_on_or_off(stack, chores):
    def left():
        return {row["job_id"] for row in stack.sql("SELECT job_id FROM outbox")}

    def without_the_setting():
        chores.run(lambda resources: events.switch_off_if_unwanted(resources.db, since=earlier))

    earlier = stack.sql("SELECT now()")[0]["now"]
    chores.switch_on()
    cancelled(stack, "old"), cancelled(stack, "recent"), chores.publish()
    stack.sql("UPDATE outbox SET sent_at = sent_at - interval '11 min' WHERE job_id = 'old'")
    chores.publish()
    assert left() == {"recent"}

    cancelled(stack, "unsent"), chores.run(chores.write_up)
    stack.sql("UPDATE outbox SET sent_at = sent_at - interval '1 h'")
    stack.sql("UPDATE outbox SET next_try_at = next_try_at - interval '8 days'")
    without_the_setting()
    assert left() == {"recent", "unsent"}  # another worker still has it
    status = stack.client.status()
    assert status.events.unsent == 1
    assert any("outbox has 1 event" in warning for warning in status.warnings)

    stack.sql("UPDATE event_stream SET wanted_at = %s", earlier)
    without_the_setting()
    cancelled(stack, "later")
    assert left() == set()


def test_what_redis_loses_is_sent_again_and_what_a_consumer_trims_is_not(
    stack, queue, chores, listener
):
    chores.switch_on()
    cancelled(stack, "a"), chores.publish()
    (first,) = listener.read().received
    queue.xtrim(EVENTS, 0, approximate=False), chores.publish()
    assert queue.xlen(EVENTS) == 0

    queue.flushall()
    cancelled(stack, "b"), chores.publish()
    (_, again), (_, later) = queue.xrange(EVENTS)
    assert (again[b"id"].decode(), json.loads(again[b"data"])) == (first["id"], first["data"])
    assert json.loads(later[b"data"])["job_id"] == "b"


@pytest.mark.slow
def test_events_outlast_a_key_of_another_type_and_the_stream_is_trimmed(
    stack, queue, chores, listener
):
    chores.switch_on()
    queue.set(EVENTS, "mine")
    for job_id in "abc":
        cancelled(stack, job_id), chores.run(chores.write_up)
    with pytest.raises(ServiceUnavailableError, match=r"EVENT_STREAM .* another type"):
        chores.publish()
    queue.delete(EVENTS)
    chores.publish(length=2)
    assert ended(listener) == ["b", "c"]


@pytest.mark.slow
def test_a_full_redis_is_named_whatever_the_event_says(stack, queue, chores, listener):
    chores.switch_on()
    cancelled(stack, "a", metadata={"error": "WRONGTYPE"})
    queue.config_set("maxmemory", 1)
    try:
        with pytest.raises(ServiceUnavailableError, match="maxmemory"):
            chores.publish()
    finally:
        queue.config_set("maxmemory", 0)
    chores.publish()
    assert ended(listener) == ["a"]


@pytest.mark.slow
def test_a_redis_that_freezes_again_and_again_costs_no_connection(
    stack, queue, chores, listener, monkeypatch
):
    async def freeze(_):
        queue.client_pause(700)

    async def send_through_freezes(resources):
        for _ in range(5):  # more than the pool has
            with monkeypatch.context() as patched, suppress(ServiceUnavailableError):
                patched.setattr(events, "delete_long_sent", freeze)
                await chores.send(resources)
            await asyncio.to_thread(queue.ping)
        await tell_of_rejection(resources.db, "later", {"job_id": None})
        await asyncio.sleep(0.3)
        await chores.send(resources)

    monkeypatch.setattr("crawler.jobs.dispatch._TIMEOUT_S", 0.3)
    chores.switch_on(), chores.run(send_through_freezes)
    assert len(listener.data("request.rejected")) == 1


def test_a_loss_just_before_a_new_event_is_not_hidden_by_it(
    stack, queue, chores, listener, monkeypatch
):
    losses = [queue.flushall]

    async def lose(_):
        while losses:
            losses.pop()()

    chores.switch_on()
    cancelled(stack, "a"), chores.publish()
    monkeypatch.setattr(events, "delete_long_sent", lose)
    cancelled(stack, "b"), chores.publish()
    assert ended(listener) == ["a", "b"]


def test_the_end_comes_last_despite_late_commits_and_rival_publishers(stack, chores, listener):
    stack.submit(job_id="a", urls=[URL])
    chores.switch_on()
    stack.sql("UPDATE crawl_jobs SET status = 'running', lease_until = now() + interval '1 h'")

    async def race(resources):
        async def publish():
            async with chores.resources() as own:
                await chores.write_up(own)
                await chores.send(own, length=10_000)

        async with resources.db.transaction() as slow:
            await (await audience_of(slow, "a")).tell("late", 0, {})
            await tell_of_rejection(resources.db, "overtaking", {"job_id": None})
            await publish()
        async with resources.db.transaction() as tx:
            audience = await audience_of(tx, "a")
            for number in [*range(600), 0]:
                await audience.tell("step", number, {"number": number})
            await jobs.cancel_tree(tx, "a")
        await asyncio.gather(*(publish() for _ in range(3)))
        await publish()

    chores.run(race)
    received = listener.read().received
    types = ["request.rejected", "late", *["step"] * 600, "job.finished"]
    assert [event["type"] for event in received] == types
    assert [event["data"]["number"] for event in received[2:-1]] == list(range(600))


def test_webhooks_that_were_pending_before_the_outbox_carry_over(stack, chores, site, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    stack.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    first, *later = migration_files()
    stack.sql(first.read_bytes())
    stack.sql("""
        INSERT INTO crawl_jobs (job_id, job_type, requested_type, label, plan, status, finished_at)
        VALUES ('a', 'crawl', 'crawl', 'a', '{}', 'completed', now())""")
    stack.sql(
        """
        INSERT INTO webhooks (job_id, url, message_id, status, body, tries, next_try_at)
        VALUES ('a', %s, 'msg_sending', 'sending', '{"as": "written"}', 3, now()),
               ('a', %s, 'msg_waiting', 'waiting', NULL, 0, NULL)""",
        *[site.route("/hook", Reply())] * 2,
    )
    for file in later:
        stack.sql(file.read_bytes())
    chores.run(chores.write_up)
    chores.run(lambda resources: deliver_due(resources.db, resources.settings))
    told = {hit.headers["webhook-id"]: hit.json() for hit in site.hits("/hook")}
    assert told["msg_sending"] == {"as": "written"}
    assert (told["msg_waiting"]["data"]["job_id"], len(told)) == ("a", 2)
