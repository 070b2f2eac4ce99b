"""What a crawl takes, skips and reports."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support.peertube import serve_peertube
from tests.support.site import Reply, Site, as_video
from tests.support.stack import eventually


@pytest.fixture
def worker(stack, site):
    return stack.worker("crawl", PEERTUBE_URL=site.url)


def days_ago(days):
    return datetime.now(UTC) - timedelta(days)


def titles(job):
    return sorted(video.title for video in job.videos)


def test_a_failing_platform_leaves_the_others_alone(stack, site, clip, worker):
    site.route("/api/v1/search/videos", Reply(status=500))
    job = stack.crawl(
        platforms=["peertube", "youtub"], queries=["cats"], urls=[site.video("/a.mp4", clip)]
    )

    assert job.status == "completed"
    assert job.summary.model_dump() == {
        "platforms_attempted": ["peertube", "web", "youtub"],
        "platforms_succeeded": ["web"],
        "platforms_failed": ["peertube", "youtub"],
        "total_videos": 1,
    }
    failures = {failure.platform: failure for failure in job.failures}
    assert failures["peertube"].error_type == "http_error"
    assert "did you mean 'youtube'" in failures["youtub"].message
    errors = stack.logs("platform.error", level="error")
    assert {(line["platform"], line["error_type"]) for line in errors} == {
        ("peertube", "http_error"),
        ("youtub", "unknown_platform"),
    }
    assert len(stack.logs("platform.done")) == 3
    assert stack.logs("job.summary")[0]["platforms_failed"] == ["peertube", "youtub"]


def test_nothing_found_is_an_empty_list_and_a_log_line(stack, site, clip, worker):
    serve_peertube(site, clip, [])
    job = stack.crawl(platforms=["peertube"], queries=["cats"])

    assert (job.status, job.videos, job.failures) == ("completed", [], [])
    assert job.searches[0].shortfall == {"no_more_results": 10}
    assert stack.logs("no_videos", job_id=job.job_id, total_videos=0)


def test_a_crawl_fails_when_every_platform_does_and_retry_reopens_it(stack, site, clip, worker):
    job = stack.crawl(urls=[f"{site.url}/feed.xml", f"{site.url}/a.mp4"])
    assert (job.status, job.counts.failures, len(job.failures)) == ("failed", 2, 2)
    assert len(site.hits()) == 2, "a 404 gets one try"

    site.feed("/feed.xml", site.video("/b.mp4", clip))
    site.video("/a.mp4", clip)
    stack.client.retry(job.job_id)
    job = stack.wait(job.job_id)
    assert (job.status, job.counts.videos, job.failures) == ("completed", 2, [])


@pytest.mark.slow
def test_the_cap_counts_held_videos_and_replaces_old_and_dead_ones(stack, site, clip, worker):
    entries = [
        {"url": site.video("/old.mp4", clip), "date": days_ago(40)},
        *({"url": f"{site.url}/dead{n}.mp4", "date": days_ago(1)} for n in range(8)),
        {"url": site.video("/undated.mp4", clip)},
        *({"url": site.video(f"/new{n}.mp4", clip), "date": days_ago(1)} for n in range(4)),
    ]
    request = {"urls": [site.feed("/feed.xml", *entries)], "recency_days": 30, "num_videos": 2}

    first = stack.crawl(**request)
    assert titles(first) == ["new0.mp4", "undated.mp4"]
    assert [v.published_at for v in first.videos if v.title == "undated.mp4"] == [None]
    assert first.counts.failures == 8
    assert not site.hits("old.mp4")

    assert titles(stack.crawl(**request)) == titles(first)
    assert titles(stack.crawl(**request, new_only=True)) == ["new1.mp4", "new2.mp4"]
    last = stack.crawl(**request, new_only=True)
    assert titles(last) == ["new3.mp4"]
    assert last.searches[0].shortfall == {
        "too_old": 1,
        "failed": 8,
        "already_held": 4,
        "no_more_results": 1,
    }


@pytest.mark.slow
def test_a_feed_of_dead_videos_is_not_followed_to_its_end(stack, site, worker):
    feed = site.feed("/feed.xml", *(f"{site.url}/{n}.mp4" for n in range(60)))
    job = stack.crawl(urls=[feed], num_videos=1)

    assert len(site.hits(".mp4")) == 26
    assert job.searches[0].shortfall == {"failed": 26, "look_ahead_spent": 1}


def test_a_video_that_two_queries_find_is_fetched_once_and_names_both(stack, site, clip, worker):
    licence = {"id": 2, "label": "Attribution - Share Alike"}
    account = {"displayName": "Test account"}
    serve_peertube(site, clip, [{"name": "cats and dogs", "licence": licence, "account": account}])
    job = stack.crawl(platform_queries={"PeerTube": ["cats", "dogs"]})

    (video,) = job.videos
    assert (video.queries, video.new) == (["cats", "dogs"], True)
    assert (video.license, video.creator) == ("CC-BY-SA-4.0", "Test account")
    assert Path(video.filepaths[0]).read_bytes() == clip
    assert len(site.hits(".mp4")) == 1


def test_a_search_pages_past_what_the_filters_drop(stack, site, clip, worker):
    old = [{"name": f"cat {n}", "publishedAt": days_ago(90).isoformat()} for n in range(70)]
    serve_peertube(site, clip, [*old, {"name": "cat, live", "isLive": True}, {"name": "cat, new"}])
    job = stack.crawl(platforms=["peertube"], queries=["cat"], recency_days=30)

    assert titles(job) == ["cat, new"]
    assert [hit.query["start"] for hit in site.hits("/search/videos")] == ["0", "50"]


def test_a_url_that_names_one_video_bypasses_the_filters(stack, site, clip, worker):
    page = site.route("/watch", Reply('<title>Spam</title><video src="/a.mp4"></video>'))
    site.video("/a.mp4", clip)
    job = stack.crawl(urls=[page, site.video("/b.mp4", clip)], exclude=["spam"], min_duration_s=60)

    assert job.counts.videos == 2


def test_urls_are_placed_by_what_they_serve_and_a_second_crawl_asks_for_no_video(
    stack, site, clip, worker
):
    for name in ("one.mp4", "two.mp4", "three.mp4", "four.mp4"):
        site.video(f"/{name}", clip)
    urls = [
        site.feed("/latest", site.video("/enclosure", clip)),
        site.video("/file", clip),
        site.route("/page", Reply('<html><video src="/one.mp4"></video></html>')),
        site.route("/page.mp4", Reply('<html><video src="/four.mp4"></video></html>')),
        site.route(
            "/gallery",
            Reply('<html><video src="/two.mp4"></video><video src="/three.mp4"></video>'),
        ),
    ]
    job = stack.crawl(urls=urls)
    assert job.failures == []
    assert [video.platform for video in job.videos] == ["feed"] + ["web"] * 5
    assert all(len(site.hits(name)) == 1 for name in ("two.mp4", "three.mp4"))

    site.requests.clear()
    again = stack.crawl(urls=urls)
    assert [video.new for video in again.videos] == [False] * 6
    assert {hit.path for hit in site.hits()} == {"/latest", "/page", "/gallery"}


@pytest.mark.slow
def test_a_transient_error_is_retried_and_junk_is_never_kept(stack, site, clip, worker):
    urls = [
        site.route("/flaky.mp4", Reply(status=503), Reply(status=500), as_video(clip)),
        site.route("/broken.mp4", Reply(status=500)),
        site.video("/junk.mp4", b"junk" * 1000),
    ]
    job = stack.crawl(urls=urls)

    assert titles(job) == ["flaky"]
    assert {f.url: f.error_type for f in job.failures} == {
        urls[1]: "http_error",
        urls[2]: "invalid_video",
    }
    assert [len(site.hits(name)) for name in ("flaky.mp4", "broken.mp4", "junk.mp4")] == [3, 3, 1]
    assert len(list(stack.data_dir.glob("videos/*/*"))) == 1


@pytest.mark.slow
def test_a_deleted_video_is_fetched_again_and_a_file_with_no_row_is_not(stack, site, clip, worker):
    urls = [site.video("/a.mp4", clip)]
    Path(stack.crawl(urls=urls).videos[0].filepaths[0]).unlink()
    assert Path(stack.crawl(urls=urls).videos[0].filepaths[0]).is_file()
    assert len(site.hits()) == 2

    stack.sql("TRUNCATE videos CASCADE")
    assert stack.crawl(urls=urls).counts.videos == 1
    assert len(site.hits()) == 2


@pytest.mark.slow
def test_a_paused_crawl_gives_up_its_worker_and_resumes_at_no_cost(stack, site, clip, worker):
    refusal = Reply(status=429, headers={"Retry-After": 600})
    paused = stack.submit(job_type="crawl", urls=[site.route("/a.mp4", refusal, as_video(clip))])
    eventually(lambda: stack.client.job(paused).waiting_reason)

    job = stack.client.job(paused)
    assert (job.status, job.tries) == ("pending", 0)
    assert job.run_after > datetime.now(UTC) + timedelta(seconds=400)
    assert "429" in stack.client.status().pauses[0].reason
    assert stack.crawl(urls=[site.feed("/feed.xml")]).status == "completed"

    stack.sql("UPDATE pauses SET until = now()")
    stack.sql("UPDATE crawl_jobs SET run_after = now(), attempt = attempt + 1")
    assert stack.wait(paused).counts.videos == 1


@pytest.mark.slow
def test_a_platform_that_waits_too_long_fails(stack, site):
    stack.worker("crawl", MAX_WAIT_S=0.5)
    job = stack.crawl(urls=[site.route("/a.mp4", Reply(status=429))])

    assert job.status == "failed"
    assert [failure.error_type for failure in job.failures] == ["throttled"]
    assert len(site.hits()) == 1


@pytest.mark.slow
def test_private_addresses_are_refused_unless_allowed(stack, site, clip):
    stack.worker("crawl", ALLOW_PRIVATE_HOSTS="")
    job = stack.crawl(urls=[site.video("/a.mp4", clip), site.feed("/feed.xml"), f"{site.url}/page"])

    assert [failure.error_type for failure in job.failures] == ["private_address"] * 3
    assert "ALLOW_PRIVATE_HOSTS" in job.failures[0].message
    assert site.hits() == []


def test_a_redirect_cannot_lead_to_a_private_address(stack, site, clip):
    hidden = Site("127.0.0.2")
    stack.worker("crawl", ALLOW_PRIVATE_HOSTS="127.0.0.1")
    redirect = Reply(status=302, headers={"Location": hidden.video("/b.mp4", clip)})
    job = stack.crawl(urls=[site.route("/a.mp4", redirect)])
    hidden.close()

    assert [failure.error_type for failure in job.failures] == ["private_address"]
    assert (len(site.hits()), hidden.hits()) == (1, [])
