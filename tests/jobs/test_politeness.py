"""Limits as the site sees them, whoever asks and from however many workers."""

import itertools
import threading
import time
from datetime import UTC, datetime

import pytest

from crawler import InvalidInputError, Settings
from crawler.jobs.downloading.politeness import gap_bounds_s, hourly_limit
from crawler.platforms.registry import Registry
from crawler.settings import load_settings
from tests.support.peertube import serve_peertube
from tests.support.site import Reply
from tests.support.sites import all_mocks
from tests.support.sites.base import QUERY, Entry
from tests.support.stack import eventually
from tests.support.youtube import serve_youtube, video_id


def platform(name, **settings):
    return Registry(Settings(_env_file=None, **settings)).get(name)


def end_the_wait(stack, queue):
    stack.sql("UPDATE pauses SET until = now()")
    stack.sql("UPDATE crawl_jobs SET run_after = now() WHERE status = 'pending'")
    queue.flushall()


@pytest.mark.parametrize(
    ("name", "settings", "bounds_s"),
    [
        ("feed", {}, (0.5, 1.5)),
        ("youtube", {}, (5, 6)),
        ("youtube", {"crawl_delay_min_s": 8, "crawl_delay_max_s": 9}, (8, 9)),
        ("youtube", {"crawl_delay_max_s": 0}, (0, 0)),
        ("youtube", {"per_platform": {"youtube": {"delay_s": 2}}}, (2, 3)),
        ("feed", {"per_platform": {"youtube": {"delay_s": 2}}}, (0.5, 1.5)),
    ],
)
def test_a_platform_may_ask_for_a_longer_gap_and_the_user_has_the_last_word(
    name, settings, bounds_s
):
    assert gap_bounds_s(platform(name, **settings)) == bounds_s


def test_youtube_has_an_hourly_limit_unless_it_is_lifted():
    assert hourly_limit(platform("youtube")) == 300
    assert hourly_limit(platform("youtube", per_platform={"youtube": {"hourly_limit": 0}})) == 0


def test_one_platforms_settings_reach_child_processes_and_keep_their_password(monkeypatch):
    monkeypatch.setenv("PER_PLATFORM__TIKTOK__PROXY", "socks5://me:hunter2@proxy.example:1080")
    settings = Settings(_env_file=None, crawl_proxy="http://general.example")

    assert settings.on("youtube").proxy == "http://general.example"
    assert settings.as_environment()["PER_PLATFORM__TIKTOK__PROXY"] == settings.on("tiktok").proxy
    assert (
        "hunter2"
        not in f"{settings!r} {settings.on('tiktok')!r} {settings.for_workers(['downloading'])}"
    )


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("PER_PLATFORM__YOUTUBE__PROXI", "http://a", "PER_PLATFORM__YOUTUBE__PROXI"),
        ("PER_PLATFORM__YOUTUBE__PROXY", "me:hunter2@a", "starts with http://"),
        ("PER_PLATFORM", "youtube=3", "PER_PLATFORM__YOUTUBE__PROXY"),
        ("TIKTOK_CLIENT_SECRET", "hunter2", "TIKTOK_CLIENT_KEY"),
        ("VIMEO_ACCESS_TOKEN", "hunter2\nmore", "paste it again"),
    ],
)
def test_a_wrong_platform_setting_is_named_without_its_value(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidInputError, match=cause) as refusal:
        load_settings(_env_file=None)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.slow
def test_two_workers_together_keep_the_gap_that_the_server_sees(stack, site, clip):
    for _ in range(2):
        stack.worker("crawl", CRAWL_DELAY_MIN_S=0.5, CRAWL_DELAY_MAX_S=0.5)
    eventually(lambda: len(stack.logs("worker.start")) == 2)
    began = time.monotonic()
    urls = [[site.video(f"/{job}{n}.mp4", clip) for n in range(4)] for job in "ab"]
    job_ids = [stack.submit(job_type="crawl", urls=own) for own in urls]

    jobs = [stack.wait(job_id) for job_id in job_ids]
    assert len({job.attempts[0].worker for job in jobs}) == 2
    # A request can arrive late, and so near the next one, but never before its turn.
    arrivals = sorted(hit.at for hit in site.hits())
    assert len(arrivals) == 8
    assert all(at - began >= 0.5 * turn for turn, at in enumerate(arrivals))


@pytest.mark.slow
def test_the_hourly_limit_holds_across_workers_and_lifts_by_itself(stack, site, clip, queue):
    for _ in range(2):
        stack.worker("crawl", PER_PLATFORM__WEB__HOURLY_LIMIT=3)
    urls = [[site.video(f"/{job}{n}.mp4", clip) for n in range(3)] for job in "ab"]
    job_ids = [stack.submit(job_type="crawl", urls=own) for own in urls]

    def jobs():
        return [stack.client.job(job_id) for job_id in job_ids]

    eventually(lambda: all(job.run_after or job.status == "completed" for job in jobs()))
    assert len(site.hits()) == sum(job.counts.videos for job in jobs()) == 3
    (pause,) = stack.client.status().pauses
    assert (pause.platform, "3 downloads an hour" in pause.reason) == ("web", True)
    assert (pause.until - datetime.now(UTC)).total_seconds() > 3000

    stack.sql("UPDATE recent_downloads SET started_at = started_at - interval '1 hour'")
    end_the_wait(stack, queue)
    assert [stack.wait(job_id).counts.videos for job_id in job_ids] == [3, 3]
    assert len(site.hits()) == 6


@pytest.mark.slow
def test_a_bot_check_pauses_one_platform_for_a_growing_time_and_keeps_its_items(
    stack, site, internet, clip, queue
):
    video = {
        "id": video_id(1),
        "title": "kept",
        "refusal": "Sign in to confirm you\u2019re not a bot",
    }
    serve_youtube(internet, clip, [video])
    serve_peertube(site, clip, [{"name": "kept too"}])
    stack.worker("crawl", PEERTUBE_URL=site.url, PAUSE_S=100)
    job_id = stack.submit(job_type="crawl", platforms=["youtube", "peertube"], queries=["kept"])

    lengths_s = []
    for strikes in (1, 2):
        eventually(lambda: stack.sql("SELECT 1 FROM pauses WHERE strikes = %s", strikes))  # noqa: B023
        eventually(lambda: stack.client.job(job_id).waiting_reason)
        (pause,) = stack.client.status().pauses
        lengths_s.append((pause.until - datetime.now(UTC)).total_seconds())
        assert [video.platform for video in stack.client.job(job_id).videos] == ["peertube"]
        if strikes == 2:
            assert "not a bot" in stack.cli("status").stdout
            del video["refusal"]
        end_the_wait(stack, queue)

    job = stack.wait(job_id)
    assert lengths_s[0] <= 100 < lengths_s[1]
    assert (job.counts.videos, job.failures) == (2, [])
    assert len(internet.hits("/v1/search")) == 1


@pytest.mark.slow
def test_a_blocked_search_is_reported_as_blocked_and_not_as_empty(stack, site):
    site.route("/api/v1/search/videos", Reply("Slow down", 429))
    stack.worker("crawl", PEERTUBE_URL=site.url, MAX_WAIT_S=0)
    job = stack.crawl(platforms=["peertube"], queries=["anything"])

    assert job.status == "failed"
    assert ("search", "throttled") in [(f.stage, f.error_type) for f in job.failures]
    assert not any(itertools.chain(*(search.shortfall for search in job.searches)))


@pytest.mark.slow
def test_a_feeds_links_to_youtube_count_against_youtubes_limit(stack, site, internet, clip):
    serve_youtube(internet, clip, [{"id": video_id(n), "title": str(n)} for n in range(2)])
    items = "".join(f"<item><link>https://youtu.be/{video_id(n)}</link></item>" for n in range(2))
    feed = site.route("/feed.xml", Reply(f'<rss version="2.0"><channel>{items}</channel></rss>'))
    stack.worker("crawl", PER_PLATFORM__YOUTUBE__HOURLY_LIMIT=1)
    job_id = stack.submit(job_type="crawl", urls=[feed])

    assert "youtube" in eventually(lambda: stack.client.job(job_id).waiting_reason)
    assert [video.platform for video in stack.client.job(job_id).videos] == ["feed"]


@pytest.mark.slow
def test_youtube_and_tiktok_run_side_by_side_with_no_credentials(stack, internet, clip):
    gate = threading.Event()
    serve_youtube(internet, clip, [{"id": video_id(1), "title": "slow"}], gate=gate)
    (tiktok,) = (m for m in all_mocks() if (m.platform, m.route) == ("tiktok", "web_search"))
    tiktok(internet, clip).serve([Entry(1, datetime.now(UTC))])
    stack.worker("crawl")
    job_id = stack.submit(job_type="crawl", platforms=["youtube", "tiktok"], queries=[QUERY])
    eventually(lambda: internet.active_videos and stack.logs("platform.done", platform="tiktok"))
    gate.set()

    job = stack.wait(job_id)
    assert [video.platform for video in job.videos] == ["tiktok", "youtube"]
    assert sorted(search.route for search in job.searches) == ["results_page", "web_search"]
    first, second = stack.logs("platform.done")
    assert second["started_at"] < first["ended_at"]
