"""Webhooks: what they say, and how they get through."""

import asyncio
import base64
import socket
import threading
from datetime import timedelta

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from crawler import InvalidInputError
from crawler.db.connection import Database
from crawler.db.queue import endings, webhooks
from crawler.download.guard import AddressGuard
from crawler.errors import PermanentError, TransientError
from crawler.events.delivery import MAX_TRIES, deliver_due
from crawler.events.messages import write_up
from crawler.events.posting import post
from crawler.settings import load_settings
from tests.support.site import Reply
from tests.support.stack import eventually

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
PATH = "/hooks/s3cr3t"
LOOPBACK = AddressGuard("127.0.0.1")


@pytest.fixture(autouse=True)
def _no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def with_database(stack, work):
    async def run():
        db = Database(stack.env["DATABASE_URL"])
        await db.open()
        try:
            return await work(db)
        finally:
            await db.close()

    return asyncio.run(run())


def sweep(stack, **settings):
    """What three workers would do at the same moment."""
    changed = stack.settings.model_copy(update={"webhook_secret": SECRET} | settings)

    async def chores(db):
        for webhook_id in await endings.with_finished_trees(db, 10):
            await write_up(db, webhook_id)
        await deliver_due(db, changed)

    with_database(stack, lambda db: asyncio.gather(*(chores(db) for _ in range(3))))


def skip_the_wait(stack):
    stack.sql("UPDATE outbox SET next_try_at = now() WHERE status = 'sending'")


def cancelled_job(stack, site, *replies):
    job_id = stack.submit(urls=[site.feed("/news.rss")], webhook=site.route(PATH, *replies))
    stack.client.cancel(job_id)
    return job_id


def verified(request):
    return Webhook(SECRET).verify(request.body, request.headers)["data"]


def test_one_signed_message_follows_each_end_of_a_tree(stack, site):
    job_id = stack.submit(urls=[site.feed("/news.rss")], webhook=site.route(PATH, Reply()))
    for ends in (1, 2):
        sweep(stack)
        assert len(site.hits(PATH)) == ends - 1
        stack.client.cancel(job_id)
        sweep(stack), sweep(stack)
        assert len(site.hits(PATH)) == ends
        stack.client.retry(job_id)
    first, second = site.hits(PATH)
    assert (verified(first)["job_id"], verified(second)["outcome"]) == (job_id, "cancelled")
    assert first.headers["webhook-id"] != second.headers["webhook-id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(SECRET).verify(first.body.replace(b"cancelled", b"completed"), first.headers)
    job = stack.client.job(job_id)
    assert [hook.status for hook in job.webhooks] == ["delivered", "delivered", "waiting"]
    assert "s3cr3t" not in job.model_dump_json()


def test_a_failing_receiver_gets_the_same_message_less_and_less_often(stack, site):
    job_id, waits = cancelled_job(stack, site, Reply(status=500)), []
    for _ in range(MAX_TRIES + 1):
        sweep(stack)
        waits += stack.sql("SELECT next_try_at - now() AS s FROM outbox WHERE status = 'sending'")
        skip_the_wait(stack)
    assert len(site.hits(PATH)) == MAX_TRIES
    assert len({(hit.headers["webhook-id"], hit.body) for hit in site.hits(PATH)}) == 1
    assert len(waits) == MAX_TRIES - 1
    assert all(2 * waits[n]["s"] < waits[n + 1]["s"] for n in range(len(waits) - 1))
    (hook,) = stack.client.job(job_id).webhooks
    assert (hook.status, hook.error) == ("failed", "127.0.0.1 answered HTTP 500.")


def test_a_message_outlives_the_worker_that_was_sending_it(stack, site):
    job_id = cancelled_job(stack, site, Reply(status=204))

    async def take_and_die(db):
        await write_up(db, *await endings.with_finished_trees(db, 10))
        return await webhooks.claim(db, limit=1, max_tries=MAX_TRIES, lease_s=600)

    (stale,) = with_database(stack, take_and_die)
    sweep(stack)
    assert site.hits(PATH) == []
    skip_the_wait(stack)
    sweep(stack)
    with_database(stack, lambda db: webhooks.record(db, stale, error="Late."))
    (hook,) = stack.client.job(job_id).webhooks
    assert (hook.status, hook.tries) == ("delivered", 2)


def test_prune_keeps_a_job_until_its_message_is_sent(stack, site):
    cancelled_job(stack, site, Reply())
    stack.sql("UPDATE crawl_jobs SET finished_at = now() - interval '9 days'")
    for left in (1, 0):
        stack.client.prune(older_than=timedelta(days=1), jobs=True)
        assert len(stack.client.jobs().jobs) == left
        sweep(stack)


@pytest.mark.parametrize(
    ("reply", "allowed", "status", "said", "hits"),
    [
        (Reply(status=307, headers={"Location": "/moved"}), "127.0.0.1", "sending", "redirect", 1),
        (Reply(status=410), "127.0.0.1", "failed", "410", 1),
        (Reply(), "", "failed", "ALLOW_PRIVATE_HOSTS", 0),
    ],
)
def test_a_message_goes_only_where_it_may(stack, site, reply, allowed, status, said, hits):
    job_id = cancelled_job(stack, site, reply)
    sweep(stack, allow_private_hosts=allowed)
    (hook,) = stack.client.job(job_id).webhooks
    assert (hook.status, len(site.requests)) == (status, hits)
    assert said in hook.error


async def test_the_address_that_was_checked_is_the_one_that_is_contacted(site, monkeypatch):
    lookup, asked = socket.getaddrinfo, []

    def resolve(host, *args, **kwargs):
        asked.append(host)
        return lookup("127.0.0.1", *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    url = site.route(PATH, Reply()).replace("127.0.0.1", "hooks.test")
    with pytest.raises(PermanentError, match="not a public address"):
        await post(url, "{}", {}, AddressGuard(""), timeout_s=60)
    assert site.requests == []
    asked.clear()
    await post(url, "{}", {}, AddressGuard("hooks.test"), timeout_s=60)
    assert asked == ["hooks.test"]
    assert site.requests[0].host.startswith("hooks.test:")


async def test_https_goes_through_the_proxy_and_needs_a_trusted_certificate(
    internet, offline, monkeypatch
):
    url = internet.route(f"hooks.test{PATH}", Reply())
    monkeypatch.setenv("https_proxy", offline["https_proxy"])
    with pytest.raises(TransientError, match="certificate"):
        await post(url, "{}", {}, LOOPBACK, timeout_s=60)
    monkeypatch.setenv("SSL_CERT_FILE", offline["SSL_CERT_FILE"])
    await post(url, "{}", {}, LOOPBACK, timeout_s=60)
    assert len(internet.hits(PATH)) == 1


async def test_a_silent_receiver_times_out(site):
    url = site.route(PATH, lambda _: site.closing.wait() and Reply())
    with pytest.raises(TransientError, match=r"^127\.0\.0\.1 did not answer in time\.$"):
        await post(url, "{}", {}, LOOPBACK, timeout_s=0.2)


@pytest.mark.parametrize("secret", ["hunter2", "whsec_c2hvcnQ=", "whsec_" + "é!" * 30])
def test_an_unusable_secret_is_refused_without_being_repeated(secret):
    with pytest.raises(InvalidInputError, match="WEBHOOK_SECRET") as refusal:
        load_settings(_env_file=None, webhook_secret=secret)
    assert secret not in str(refusal.value)


@pytest.mark.slow
def test_the_outcome_tells_news_from_quiet_blocks_and_failures(stack, site, clip, clip_file):
    hook = site.route(PATH, Reply())
    for kind in ("crawl", "extract"):
        stack.worker(kind, WEBHOOK_SECRET=SECRET, MAX_WAIT_S=0)

    def told_of(job_id):
        return eventually(
            lambda: next((d for d in map(verified, site.hits(PATH)) if d["job_id"] == job_id), None)
        )

    feed = site.feed("/news.rss", site.video("/a.mp4", clip))
    watch = stack.client.add_watch("news", {"urls": [feed], "webhook": hook}, every="1w")
    news = told_of(watch.last_job.job_id)
    assert (news["outcome"], news["new_videos"], news["watch"]) == ("new_videos", 1, "news")
    assert news["counts"]["keyframes"] == 2
    (own,) = stack.client.extract(clip_file, webhook=hook)
    assert told_of(stack.client.run_watch("news").job_id)["outcome"] == "nothing_new"
    assert told_of(own.job_id)["outcome"] == "extracted"
    for status, outcome in [(404, "failed"), (403, "blocked"), (429, "blocked")]:
        site.route("/news.rss", Reply(status=status))
        told = told_of(stack.client.run_watch("news").job_id)
        assert told["outcome"] == outcome
        assert told["platforms_blocked"] == (["feed"] if outcome == "blocked" else [])
    assert len(site.hits(PATH)) == 6
    written = str(stack.logs()) + str(stack.sql("SELECT * FROM workers"))
    assert "webhook.delivered" in written
    assert "s3cr3t" not in written
    assert SECRET.removeprefix("whsec_") not in written


@pytest.mark.slow
def test_a_hanging_receiver_does_not_hold_up_the_reconciler(stack, site):
    answer = threading.Event()
    job_id = cancelled_job(stack, site, lambda _: answer.wait(60) and Reply())
    stack.worker("extract")
    eventually(lambda: site.hits(PATH))
    swept = stack.sql("SELECT swept_at FROM reconciler")
    eventually(lambda: stack.sql("SELECT swept_at FROM reconciler") != swept)
    (hook,) = stack.client.job(job_id).webhooks
    assert (hook.status, hook.tries, hook.error) == ("sending", 1, None)
    answer.set()


@pytest.mark.slow
def test_run_keeps_its_workers_until_the_webhook_is_sent(stack, site, clip):
    video, hook = site.video("/a.mp4", clip), site.route(PATH, Reply())
    job = stack.json("run", video, "--crawl-only", "--webhook", hook, WEBHOOK_SECRET=SECRET)
    assert [verified(hit)["outcome"] for hit in site.hits(PATH)] == ["new_videos"]
    assert "127.0.0.1 was told" in stack.cli("job", job["job_id"]).stdout
