import re
import threading
from itertools import product

import pytest
from playwright.sync_api import expect

from crawler.util.urls import looks_like_url
from tests.support.pages import expect_status, open_dialog, start_job, take
from tests.support.peertube import serve_peertube
from tests.support.site import Reply, as_video

pytestmark = pytest.mark.slow

TOKEN = "a-token-that-is-long-enough-0123456789"


def expect_live_finish(page, *, stills):
    expect_status(page, "Completed")
    expect(page.locator("#stills .tile")).to_have_count(stills)
    assert page.evaluate("window.neverReloaded")


def test_a_full_job_finishes_without_a_reload_and_its_links_lead_both_ways(page, stack, site, clip):
    gate = threading.Event()
    serve_peertube(site, clip, [{"name": "otter one"}, {"name": "otter two"}], gate=gate)
    open_dialog(page)
    page.get_by_label("Queries or URLs").fill("otter")
    page.get_by_role("checkbox", name="youtube").check()
    expect(page.get_by_text("Set YOUTUBE_API_KEY")).to_be_visible()
    page.get_by_role("checkbox", name="youtube").uncheck()
    page.get_by_role("checkbox", name="peertube").check()
    page.get_by_label("Published").select_option("30")
    page.get_by_label("Videos per search").fill("2")
    job_id = start_job(page)
    expect_status(page, "Pending")
    (row,) = stack.sql("SELECT request FROM crawl_jobs")
    asked = {"platforms": ["peertube"], "queries": ["otter"], "recency_days": 30, "num_videos": 2}
    assert asked.items() <= row["request"].items()

    stack.worker("crawl", PEERTUBE_URL=site.url)
    stack.worker("extract")
    expect(page.locator(".bar.download.running")).to_have_count(2)
    page.locator("#attempts summary").click()
    gate.set()
    expect_live_finish(page, stills=4)
    expect(page.locator("#attempts")).to_have_attribute("open", "")
    expect(page.locator("#attempts summary")).to_be_focused()
    for kind, count in {"platform": 1, "download": 2, "extraction": 2}.items():
        expect(page.locator(f".bar.{kind}.completed")).to_have_count(count)

    child_id = stack.client.job(job_id).child_job_id
    page.locator("#lineage").get_by_role("link", name=child_id).click()
    expect(page.locator("#heading .badge")).to_have_text("Extract")
    page.locator("#lineage").get_by_role("link", name=job_id).click()
    expect(page.locator("#heading .badge")).to_have_text("Full")

    page.goto("/")
    page.get_by_role("link", name="Extract", exact=True).click()
    expect(page.locator("#jobs .badge")).to_have_text(["Extract", "Extract"])
    page.get_by_role("link", name="Parent").first.click()
    page.wait_for_url(f"**/jobs/{job_id}")

    page.locator("#stills .tile").first.click()
    expect(page.get_by_role("link", name=job_id)).to_be_visible()
    page.get_by_role("link", name="“otter”").click()
    expect(page.locator(".gallery .tile")).to_have_count(4)
    page.get_by_label("Query").fill("heron")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No still matches")).to_be_visible()


def test_a_crawl_only_job_can_be_extracted_whole_or_by_video(page, stack, site, clip):
    stack.worker("crawl")
    open_dialog(page, "Crawl Only")
    feed = site.feed("/feed", {"url": site.video("/a.mp4", clip), "title": "Heron"})
    page.get_by_label("Queries or URLs").fill(feed)
    start_job(page)
    expect_live_finish(page, stills=0)
    expect(page.locator("#heading .badge")).to_have_text("Crawl")

    page.get_by_role("button", name="Extract").click()
    expect_status(page, "Running")
    stack.worker("extract")
    expect_live_finish(page, stills=2)

    open_dialog(page, "Extract Only")
    page.get_by_label("Or a crawled video").select_option(label="Heron · feed")
    start_job(page)
    expect_live_finish(page, stills=2)
    expect(page.locator("#heading .badge")).to_have_text("Extract")


def test_an_upload_is_extracted_and_a_click_on_its_still_seeks_the_player(page, stack, clip_file):
    open_dialog(page, "Extract Only")
    expect(page.get_by_text("needs an existing video file")).to_be_visible()
    page.get_by_role("button", name="Start job").click()
    expect(page.get_by_role("alert")).to_contain_text("Upload a video")
    page.get_by_label("Upload a video").set_input_files(clip_file)
    job_id = start_job(page)
    expect_status(page, "Pending")
    stack.worker("extract")
    expect_live_finish(page, stills=2)
    first, second = stack.client.job(job_id).keyframes

    def expect_player_at(frame):
        page.wait_for_function(
            """time => { const { readyState, currentTime } = document.querySelector("video");
                         return readyState >= 2 && Math.abs(currentTime - time) < 0.01 }""",
            arg=frame.time_s,
        )

    page.locator("#lineage .title").click()
    page.get_by_role("button", name="in shot 2").click()
    expect_player_at(second)
    expect(page.get_by_role("button", name="in shot 2")).to_have_attribute("aria-current", "true")

    page.goto(f"/frames/{second.frame_id}")
    page.keyboard.press("ArrowLeft")
    page.wait_for_url(f"**/frames/{first.frame_id}")
    page.get_by_role("link", name="Show in video").click()
    page.wait_for_url("**/videos/**")
    expect_player_at(first)


def test_the_list_gains_rows_without_losing_focus_or_moving(page, stack, site):
    page.goto("/")
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    toolbar = page.locator(".toolbar").bounding_box()
    stack.submit(urls=[f"{site.url}/first"])
    page.locator("#jobs .title").focus()
    stack.submit(urls=[f"{site.url}/second"])

    expect(page.locator("#jobs .title")).to_have_text([f"{site.url}/second", f"{site.url}/first"])
    expect(page.locator("#jobs .title").last).to_be_focused()
    expect(page.locator("#backlog-crawl .figure")).to_have_text("2 queued")
    expect(page.locator("#troubles summary")).to_contain_text("no worker")
    assert page.locator(".toolbar").bounding_box() == toolbar


@pytest.mark.parametrize("job_id", ["..", 'a/b?c#d %2F "é" <i>'])
def test_a_job_with_any_id_can_be_opened_cancelled_and_retried(page, stack, site, job_id):
    stack.submit(job_id=job_id, urls=[f"{site.url}/a.mp4"])
    page.goto("/")
    page.locator("#jobs .title").click()
    expect(page.locator(".crumbs")).to_contain_text(job_id)
    page.get_by_role("button", name="Cancel").click()
    expect_status(page, "Cancelled")
    page.get_by_role("button", name="Retry").click()
    expect_status(page, "Pending")
    assert stack.client.job(job_id).status == "pending"


def test_no_button_is_shown_before_it_works(page, stack, site):
    def arrive_late(route):
        page.wait_for_timeout(1000)
        route.continue_()

    job_id = stack.submit(urls=[f"{site.url}/a.mp4"])
    page.route("**/actions.js*", arrive_late)
    page.goto(f"/jobs/{job_id}", wait_until="commit")
    page.get_by_role("button", name="Cancel").click()
    expect_status(page, "Cancelled")


def test_a_failure_shows_its_remedy_and_a_retry_mends_it(page, stack, site, clip):
    stack.worker("crawl")
    url = site.route("/a.mp4", Reply("Gone", 404))
    job = stack.crawl(urls=[url])
    page.goto(f"/jobs/{job.job_id}")
    expect(page.locator("#failures")).to_contain_text(job.failures[0].message)

    site.route("/a.mp4", as_video(clip))
    page.get_by_role("button", name="Retry").click()
    expect_status(page, "Completed")
    expect(page.locator("#failures")).to_have_count(0)


def test_text_from_a_site_stays_text_on_every_page(page, stack, clip_file):
    stack.worker("extract")
    job = stack.finish(job_type="extract", source={"path": str(clip_file)})
    title = '"><script>alert(1)</script><img src=x>'
    stack.sql("UPDATE videos SET title = %s, url = 'javascript:alert(1)'", title)
    stack.sql("UPDATE crawl_jobs SET label = %s", title)
    video = f"/videos/local/{job.videos[0].video_id}"
    frame = f"/frames/{job.keyframes[0].frame_id}"

    for path in ("/", f"/jobs/{job.job_id}", "/frames", frame, "/videos", video):
        page.goto(path)
        expect(page.locator("main")).to_contain_text(title)
        expect(page.locator("main script, img[src=x], a[href^=javascript]")).to_have_count(0)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_the_dialog_works_by_keyboard_and_keeps_what_the_server_refuses(page, complaints):
    page.goto("/")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to content")).to_be_focused()
    page.get_by_role("button", name="New job").press("Enter")
    expect(page.get_by_label("Queries or URLs")).to_be_focused()
    page.keyboard.type("ftp://127.0.0.1/a.mp4")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Line 1")
    expect(page.get_by_label("Queries or URLs")).to_have_value("ftp://127.0.0.1/a.mp4")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="New job")).to_be_focused()
    take(complaints, "422")


def test_a_page_says_when_its_job_or_its_server_is_missing(page, server, complaints):
    assert page.goto("/jobs/nothing").status == 404
    expect(page.locator("#problem")).to_contain_text("nothing")
    page.get_by_role("link", name="Back to jobs").click()
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    server.process.terminate()
    expect(page.locator("#connection")).to_contain_text("does not answer")
    page.close()
    take(complaints, "404")
    take(complaints, "net::ERR_")


@pytest.mark.parametrize("server_settings", [{"API_TOKEN": TOKEN}])
def test_signing_in_leads_to_the_page_that_was_asked_for(page, site):
    def sign_in(token):
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Sign in").click()

    page.goto("/videos")
    sign_in("wrong")
    expect(page.get_by_role("alert")).to_be_visible()
    sign_in(TOKEN)
    expect(page.get_by_text("No videos yet")).to_be_visible()

    open_dialog(page)
    page.get_by_label("Queries or URLs").fill(f"{site.url}/a.mp4")
    start_job(page)
    expect_status(page, "Pending")

    page.goto("/frames")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url(re.compile("/sign-in"))
    page.goto("/")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_failures_that_name_a_setting_say_once_to_restart_the_workers(page, stack, site, clip):
    stack.worker("crawl", ALLOW_PRIVATE_HOSTS="")
    urls = [site.video(f"/{n}.mp4", clip) for n in range(2)]

    waited = stack.cli("crawl", *urls, "--job-id", "j", "--wait", code=1)
    assert (waited.stdout + waited.stderr).count("Workers read settings") == 1
    assert stack.cli("job", "j").stdout.count("Workers read settings") == 1
    page.goto("/jobs/j")
    expect(page.locator("#failures").get_by_text("Workers read settings")).to_have_count(1)


def test_the_dialog_tells_urls_from_queries_as_the_command_line_does(page):
    starts = ["", "www.", "//", "https://", "https//", "HTTP:/", "ftp://", "see ", "<", "\u200b"]
    hosts = [
        "youtube.com",
        "node.js",
        "a.js.org",
        "bücher.de",
        "localhost",
        "10.0.0.1",
        "AC",
        "a.b",
    ]
    ends = ["", "/watch?v=x", ":80", "?v=x", "?", "/a b", "/x>"]
    lines = ["".join(parts) for parts in product(starts, hosts, ends)]
    page.goto("/")

    verdicts = page.evaluate(
        "async (lines) => lines.map((await import('/static/urls.js')).looksLikeUrl)", lines
    )

    assert dict(zip(lines, verdicts, strict=True)) == {line: looks_like_url(line) for line in lines}
