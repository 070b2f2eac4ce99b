"""`--dry-run`, `doctor`, and platforms from other packages."""

import textwrap
from datetime import UTC, date, datetime, timedelta

import pytest

from crawler.client.doctor.machine import ytdlp_age
from tests.support.peertube import serve_peertube
from tests.support.site import Reply, as_json


def test_a_dry_run_lists_what_would_be_fetched_and_fetches_nothing(stack, site, clip):
    old = (datetime.now(UTC) - timedelta(90)).isoformat()
    names = [{"name": "tea old", "publishedAt": old}, {"name": "tea cup"}, {"name": "tea ad"}]
    serve_peertube(site, clip, names)
    feed = site.feed("/feed.xml", site.video("/a.mp4", clip))
    targets = ["tea", "cup", feed, site.video("/b.mp4", clip), f"{site.url}/gone.xml"]
    options = ["-p", "peertube", "--days", 30, "--exclude", "ad", "--dry-run"]

    found = stack.json("crawl", *targets, *options, code=3, PEERTUBE_URL=site.url)

    listed = [(video["platform"], video["title"], video["queries"]) for video in found["videos"]]
    assert listed == [
        ("feed", "a.mp4", []),
        ("peertube", "tea cup", ["tea", "cup"]),
        ("web", None, []),
    ]
    assert found["searches"][0]["shortfall"] == {"too_old": 1, "excluded": 1, "no_more_results": 9}
    assert [failure["error_type"] for failure in found["failures"]] == ["unavailable"]
    assert site.hits(".mp4") == stack.client.jobs().jobs == []


@pytest.mark.slow
def test_a_dry_run_tells_held_videos_from_new_ones(stack, site, clip):
    urls = [site.video(f"/{n}.mp4", clip) for n in range(3)]
    stack.worker("crawl")
    stack.crawl(urls=urls[:1])
    feed = site.feed("/feed.xml", *urls[1:])

    output = stack.cli("run", urls[0], feed, "--dry-run").stdout
    assert "would download 2 videos, and reuse 1" in output


@pytest.mark.slow
def test_a_dry_run_agrees_with_the_crawl_or_says_that_it_cannot_know(stack, site, clip):
    page = f"{site.url}/post"
    site.route("/post", Reply(f'<video src="{site.video("/c.mp4", clip)}"></video>'))
    site.route(
        "/p.rss",
        Reply(f'<rss version="2.0"><channel><item><link>{page}</link></item></channel></rss>'),
    )
    files = site.feed("/feed.xml", site.video("/a.mp4", clip))
    options = ["--license", "CC-BY", "--dry-run"]
    stack.worker("crawl")

    foreseen = stack.json("crawl", files, *options)
    real = stack.crawl(urls=[files], licenses=["CC-BY"])
    assert foreseen["videos"] == real.videos == []
    assert foreseen["searches"][0]["shortfall"] == real.searches[0].shortfall

    unsure = stack.cli("crawl", f"{site.url}/p.rss", *options).stdout
    assert "does not settle the licence" in unsure
    assert "would download up to 1 video" in unsure

    stack.crawl(urls=[f"{site.url}/p.rss"])
    held = stack.cli("crawl", f"{site.url}/p.rss", *options).stdout
    assert "1 without a licence that you asked for" in " ".join(held.split())
    assert "would download 0 videos" in held


@pytest.mark.slow
def test_doctor_reports_each_part_and_contacts_no_site(stack, internet, tmp_path):
    report = stack.json(
        "doctor",
        code=1,
        YOUTUBE_API_KEY="hunter2",
        PER_PLATFORM__TIKTOK__COOKIES_FILE=tmp_path / "missing.txt",
        PER_PLATFORM__YOUTUB__DELAY_S=3,
    )

    checks = {check["name"]: check for check in report["checks"]}
    assert {
        "database",
        "queue",
        "videos",
        "decoder",
        "downloader",
        "JavaScript",
        "yt-dlp",
    } < checks.keys()
    assert [name for name in checks if checks[name]["status"] == "failed"] == ["tiktok"]
    assert checks["youtube"]["detail"] == "searches by data api"
    assert "VIMEO_ACCESS_TOKEN" in checks["vimeo"]["remedy"]
    assert checks["PER_PLATFORM__YOUTUB"]["status"] == "warning"
    assert "hunter2" not in str(report)
    assert internet.requests == []


@pytest.mark.slow
def test_doctor_goes_on_when_the_database_is_away(stack, tmp_path):
    output = stack.cli("doctor", code=1, DATABASE_URL=f"postgresql:///x?host={tmp_path}").stdout

    assert "Cannot reach the database" in output
    assert "yt-dlp" in output


def test_an_old_yt_dlp_is_a_warning_that_says_how_to_update():
    check = ytdlp_age(date(2126, 1, 1))

    assert (check.status, "framecrawl update" in check.remedy) == ("warning", True)
    assert ytdlp_age(date(2026, 1, 1)).status == "ok"


@pytest.mark.slow
def test_a_live_doctor_searches_and_downloads_once_and_keeps_nothing(stack, site, internet, clip):
    gone, *_ = serve_peertube(site, clip, [{"name": f"nature {n}"} for n in range(3)])
    site.route(f"/api/v1/videos/{gone['uuid']}/", Reply("", 404))
    internet.route("api.dailymotion.com/videos", Reply("", 429))

    options = ["--live", "-p", "peertube,dailymotion"]
    report = stack.json("doctor", *options, code=1, PEERTUBE_URL=site.url)

    worked, blocked = report["checks"][-2:]
    assert (worked["status"], "nature 1" in worked["detail"]) == ("ok", True)
    assert (blocked["status"], "search failed" in blocked["detail"]) == ("failed", True)
    assert len(site.hits(".mp4")) == 1
    assert stack.sql("SELECT * FROM videos") == []


@pytest.mark.slow
def test_another_package_can_add_a_platform_and_a_broken_one_fails_alone(
    stack, site, clip, tmp_path
):
    (info := tmp_path / "extra" / "clips-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: clips\nVersion: 1.0\n")
    entries = "[framecrawl.platforms]\nclips = clips:Clips\nbroken = clips:Missing\n"
    (info / "entry_points.txt").write_text(entries)
    module = f"""
        from crawler.platforms import Candidate, Platform

        class Clips(Platform):
            name = "clips"

            def search(self, query, criteria, web):
                for clip in web.get("{site.url}/find", {{"q": query}}).json()["clips"]:
                    yield Candidate(video_id=clip["id"], url=clip["url"], title=clip["title"])
    """
    (info.parent / "clips.py").write_text(textwrap.dedent(module))
    listed = {"id": "7", "url": site.video("/7.mp4", clip), "title": "Seven"}
    site.route("/find", as_json({"clips": [listed]}))
    stack.worker("crawl", PYTHONPATH=info.parent)

    job = stack.crawl(platforms=["clips", "broken"], queries=["any"])

    assert [(video.platform, video.title) for video in job.videos] == [("clips", "Seven")]
    assert [(f.platform, "cannot be loaded" in f.message) for f in job.failures] == [
        ("broken", True)
    ]
