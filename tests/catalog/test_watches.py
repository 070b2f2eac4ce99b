"""Watches: when they fire, and what a firing takes."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import ConflictError, InvalidInputError, NotFoundError
from crawler.db.connection import Database
from crawler.jobs.crawl.novelty import Novelty
from crawler.jobs.watches import fire_if_due
from crawler.models.candidates import Candidate
from crawler.models.periods import period_s, spelled
from tests.support.site import Reply
from tests.support.stack import eventually
from tests.support.web import Server

DAY = timedelta(days=1)
NOW = datetime.now(UTC)


@pytest.fixture
def idle_watch(stack, site):
    """A daily watch whose first firing has ended."""
    watch = stack.client.add_watch("news", {"urls": [site.feed("/news.rss")]}, every="1d")
    stack.client.cancel(watch.last_job.job_id)
    return watch


def let_pass(stack, time):
    stack.sql("UPDATE watches SET due_at = due_at - %s", time)


def sweep_at_once(stack, workers=8):
    async def race():
        db = Database(stack.env["DATABASE_URL"], max_connections=workers)
        await db.open()
        try:
            return await asyncio.gather(*(fire_if_due(db, "news") for _ in range(workers)))
        finally:
            await db.close()

    return [firing.job_id for firing in asyncio.run(race()) if firing]


def titles(job):
    return sorted(video.title for video in job.videos)


def fire(stack, name="news"):
    return stack.wait(stack.client.run_watch(name).job_id)


def test_a_watch_fires_once_in_each_period_however_many_workers_sweep(stack, idle_watch):
    assert idle_watch.next_run_at == idle_watch.created_at + DAY
    for _ in range(3):
        assert sweep_at_once(stack) == []
        let_pass(stack, DAY)
        (job_id,) = sweep_at_once(stack)
        stack.client.cancel(job_id)
    assert [job.watch for job in stack.client.jobs().jobs] == ["news"] * 4


def test_downtime_is_caught_up_once_and_the_schedule_does_not_drift(stack, idle_watch):
    let_pass(stack, 5.5 * DAY)
    (job_id,) = sweep_at_once(stack)
    stack.client.cancel(job_id)
    assert sweep_at_once(stack) == []
    assert stack.client.watches().watches[0].next_run_at == idle_watch.created_at + DAY / 2


def test_no_firing_starts_on_top_of_an_unfinished_one(stack, idle_watch):
    first = stack.client.run_watch("news")
    again = stack.client.run_watch("news")
    assert (again.job_id, again.created) == (first.job_id, False)
    assert stack.client.watches().watches[0].next_run_at == idle_watch.next_run_at
    let_pass(stack, 3 * DAY)
    assert sweep_at_once(stack) == []
    stack.client.cancel(first.job_id)
    assert len(sweep_at_once(stack)) == 1


def test_a_paused_or_removed_watch_does_not_fire(stack, idle_watch):
    assert stack.client.pause_watch("news").next_run_at is None
    let_pass(stack, 3 * DAY)
    assert sweep_at_once(stack) == []
    stack.client.resume_watch("news")
    (job_id,) = sweep_at_once(stack)
    stack.client.cancel(job_id)
    let_pass(stack, DAY)
    stack.client.remove_watch("news")
    assert sweep_at_once(stack) == []
    assert stack.client.job(job_id).watch == "news"
    with pytest.raises(NotFoundError, match="watch list"):
        stack.client.run_watch("news")


def test_recency_counts_from_each_firing(stack, site):
    request = {"urls": [site.feed("/news.rss")], "recency_days": 7}
    stack.client.cancel(stack.client.add_watch("news", request, every=DAY).last_job.job_id)
    stack.client.run_watch("news")
    spans = stack.sql(
        "SELECT created_at - (plan #>> '{criteria,published_after}')::timestamptz AS span "
        "FROM crawl_jobs"
    )
    assert spans == [{"span": 7 * DAY}] * 2


def test_adding_a_watch_again_is_safe_and_changing_it_is_a_conflict(stack, site):
    request = {"urls": [site.feed("/news.rss")], "keyframes": {"max_frames": 3}}
    first = stack.client.add_watch("news", request, every="1d")
    again = stack.client.add_watch(" news ", request, every="24h")
    assert (first.created, again.created) == (True, False)
    assert again.last_job.job_id == first.last_job.job_id
    assert (first.collection, first.request["order"]) == ("news", "newest")
    with pytest.raises(ConflictError):
        stack.client.add_watch("news", request, every="2d")
    for name, bad in [
        (" ", request),
        ("other", request | {"job_id": "fixed"}),
        ("other", {"job_type": "extract", "source": {"job_id": "any"}}),
    ]:
        with pytest.raises(InvalidInputError):
            stack.client.add_watch(name, bad, every="1d")


@given(st.integers(1, 366 * 86_400))
def test_a_period_reads_back_as_it_is_shown(seconds):
    assert period_s(spelled(seconds)) == seconds


@pytest.mark.parametrize(
    "text", ["", "7", "0d", "-1d", "1 month", "1M", "2y", "400d", "nan", "1e9s"]
)
def test_a_bad_period_is_refused(text):
    with pytest.raises(InvalidInputError, match="period"):
        period_s(text)


def taken(listing, collected, cap=3):
    """`listing` gives each video's age in days, counted from when the watch was added."""
    novelty, ids = Novelty(cap=cap, since=NOW, given_up=set(), is_query=False), []
    for name, age in listing.items():
        date = None if age is None else NOW - age * DAY
        video = Candidate(video_id=name, url="https://example.org/v", published_at=date)
        if not novelty.reason_to_skip(video, collected=name in collected):
            ids.append(name)
        if novelty.is_spent or len(ids) == cap:
            break
    return ids


@given(st.integers(1, 6), st.lists(st.integers(0, 9), max_size=6), st.booleans())
def test_no_run_of_firings_digs_into_the_back_catalogue(cap, uploads_per_period, dated):
    listing = {f"old{age}": age if dated else None for age in range(1, 40)}
    first = taken(listing, set(), cap)
    collected = set(first)
    for uploads in uploads_per_period:
        for _ in range(uploads):
            listing = {f"new{len(listing)}": -len(listing) if dated else None} | listing
        collected |= set(taken(listing, collected, cap))
        assert set(list(listing)[:cap]) <= collected
    assert {name for name in collected if name.startswith("old")} == set(first)


def test_a_burst_beyond_the_cap_is_taken_by_the_next_firing():
    listing = {"e": -5, "d": -4, "c": -3, "b": -2, "a": -1, "held": 1, "old": 2}
    assert taken(listing, {"e", "d", "c", "held"}) == ["b", "a"]


def test_a_playlist_that_grows_at_its_end_is_read_to_there():
    listing = {f"old{age}": age for age in range(30, 0, -1)} | {"new": -1}
    assert taken(listing, {"old30", "old29", "old28"}) == ["new"]


@pytest.mark.slow
def test_a_firing_takes_what_has_appeared_and_downloads_nothing_twice(stack, site, clip):
    def entry(name, age):
        return {"url": site.video(f"/{name}", clip), "date": NOW - age * DAY}

    entries = [entry(f"old{age}.mp4", age) for age in range(1, 12)]
    request = {"urls": [site.feed("/news.rss", *entries)], "num_videos": 2, "job_type": "crawl"}
    stack.worker("crawl")
    first = stack.wait(stack.client.add_watch("news", request, every="1w").last_job.job_id)
    assert titles(first) == ["old1.mp4", "old2.mp4"]
    quiet = fire(stack)
    assert (quiet.tree_status, quiet.videos) == ("completed", [])

    held, fresh = entry("held.mp4", 0.2), entry("fresh.mp4", 0.1)
    stack.crawl(urls=[site.feed("/other.rss", held)])
    site.feed("/news.rss", *entries, held, fresh)
    site.requests.clear()
    assert {video.title: video.new for video in fire(stack).videos} == {
        "held.mp4": False,
        "fresh.mp4": True,
    }
    assert {request.path for request in site.hits(".mp4")} == {"/fresh.mp4"}
    assert len(stack.client.videos(collection="news").videos) == 4
    assert fire(stack).videos == []


@pytest.mark.slow
def test_a_dead_or_named_video_does_not_come_back_with_every_firing(stack, site, clip):
    dead = site.route("/dead.mp4", Reply(status=404))
    feed = site.feed("/news.rss", dead, *(site.video(f"/{n}.mp4", clip) for n in range(4)))
    urls = [feed, site.video("/named.mp4", clip)]
    stack.worker("crawl")
    request = {"urls": urls, "num_videos": 2, "job_type": "crawl"}
    first = stack.wait(stack.client.add_watch("news", request, every="1w").last_job.job_id)
    assert (first.counts.videos, first.counts.failures) == (3, 1)
    site.requests.clear()
    second = fire(stack)
    assert (second.tree_status, second.videos, second.failures) == ("completed", [], [])
    assert site.hits(".mp4") == []


@pytest.mark.slow
def test_workers_fire_a_due_watch_and_wait_for_its_extractions(stack, site, clip):
    feed = site.feed("/news.rss", site.video("/a.mp4", clip))
    first = stack.client.add_watch("news", {"urls": [feed]}, every="1d").last_job.job_id
    stack.worker("crawl"), stack.worker("crawl")
    eventually(lambda: stack.client.job(first).status == "completed")
    let_pass(stack, 3 * DAY)
    assert sweep_at_once(stack) == []
    site.feed("/news.rss", site.video("/b.mp4", clip), f"{site.url}/a.mp4")
    stack.worker("extract")
    (fired,) = eventually(lambda: stack.logs("watch.fired"))
    second = stack.wait(fired["job_id"])
    assert (titles(second), second.counts.keyframes) == (["b.mp4"], 2)
    assert len(stack.client.jobs().jobs) == 2


@pytest.mark.slow
def test_the_next_firing_makes_up_for_a_cancelled_extraction(stack, site, clip):
    feed = site.feed("/news.rss", site.video("/a.mp4", clip))
    first = stack.client.add_watch("news", {"urls": [feed]}, every="1d").last_job.job_id
    stack.worker("crawl")
    eventually(lambda: stack.client.job(first).status == "completed")
    stack.client.cancel(first)
    second = stack.client.run_watch("news").job_id
    eventually(lambda: stack.client.job(second).status == "completed")
    (child,) = stack.client.job(second).children
    assert (child.status, child.videos[0].new) == ("pending", False)


@pytest.mark.slow
def test_watches_show_in_the_commands_the_api_and_the_ui(stack, site):
    feed, hook = site.feed("/news.rss"), f"{site.url}/hooks/s3cr3t"
    added = stack.cli(
        "watch", "add", "<b>news", feed, "--every", "1w", "--every-s", 5, "--webhook", hook
    )
    assert "every 1w" in added.stdout
    assert "No worker is running" in added.stderr
    (watch,) = stack.json("watch", "list")["watches"]
    assert watch["request"]["keyframes"] == {"every_s": 5}
    job_id = watch["last_job"]["job_id"]
    assert "has not finished" in stack.cli("watch", "run", "<b>news").stderr
    for command in (["watch", "list"], ["jobs"], ["job", job_id], ["lineage", job_id]):
        shown = stack.cli(*command).stdout
        assert "<b>news" in shown
        assert "s3cr3t" not in shown
    server = Server(stack)
    try:
        assert server.http.get("/api/watches").json() == {"watches": [watch]}
        for path in ("/", f"/jobs/{job_id}"):
            page = server.http.get(path).text
            assert "&lt;b&gt;news" in page
            assert "<b>news" not in page
    finally:
        server.close()
    assert "s3cr3t" not in str(watch)
    assert "no watch" in stack.cli("watch", "pause", "other", code=2).stderr
