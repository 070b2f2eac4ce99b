import pytest
from playwright.sync_api import expect

from tests.support.pages import expect_status, open_dialog, start_job, take
from tests.support.site import Reply

pytestmark = pytest.mark.slow

# Whatever has text that does not fit, or reaches past the screen's edge.
CUT_OFF = """() => [...document.querySelectorAll(".top nav, .segments, .stat *, .job *")]
    .filter((part) => part.checkVisibility() && part.textContent.trim())
    .filter((part) => part.scrollWidth > part.clientWidth + 1 && part.clientWidth
                      || part.getBoundingClientRect().right > innerWidth)
    .map((part) => part.textContent)"""


@pytest.fixture
def stack(emptied):
    return emptied


@pytest.fixture
def server(shared, stack):
    return shared[1]


@pytest.mark.parametrize(("first", "then"), [("Cancel", "Retry"), ("Extract", "Cancel")])
def test_a_double_click_is_one_action(page, stack, site, clip, first, then):
    job_id = stack.submit(job_type="crawl", urls=[site.video("/a.mp4", clip)])
    if first == "Extract":
        stack.worker("crawl")
        stack.wait(job_id)
    page.goto(f"/jobs/{job_id}")
    page.evaluate("""() => {
        const send = fetch;
        window.posts = 0;
        window.fetch = (url, how) => ((posts += how?.method === "POST"), send(url, how));
    }""")

    page.get_by_role("button", name=first).click()
    page.get_by_role("button", name=then).hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    assert page.evaluate("posts") == 1
    expect_status(page, "Cancelled" if first == "Cancel" else "Running")


def test_start_job_after_a_lost_reply_makes_no_second_job(page, stack, site, complaints):
    def lose_reply(route):
        route.fetch()
        route.abort()

    open_dialog(page)
    page.route("**/api/jobs", lose_reply, times=1)
    page.get_by_label("Queries or URLs").fill(f"{site.url}/a.mp4")
    page.get_by_role("button", name="Start job").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")

    job_id = start_job(page)

    assert [job.job_id for job in stack.client.jobs().jobs] == [job_id]
    take(complaints, "net::ERR_")


def test_an_upload_goes_by_its_own_name_and_junk_is_not_offered(page, stack, clip):
    def upload(name, content):
        open_dialog(page, "Extract Only")
        file = {"name": name, "mimeType": "video/mp4", "buffer": content}
        page.get_by_label("Upload a video").set_input_files(file)
        start_job(page)
        expect(page.locator("h1")).to_have_text(name)

    stack.worker("extract")
    for name in ("notes.mp4", "renamed notes.mp4"):
        upload(name, b"no video at all")
        expect(page.locator("#failures")).to_contain_text(f"{name} is damaged")
        expect(page.locator("main")).not_to_contain_text(str(stack.data_dir))
    for name in ("first.mp4", "second.mp4"):
        upload(name, clip)
        expect_status(page, "Completed")
    expect(page.locator("main")).not_to_contain_text("first.mp4")

    open_dialog(page, "Extract Only")
    offered = page.get_by_label("Or a crawled video").locator("option")
    expect(offered).to_have_text(["Choose a video…", "second.mp4 · local"])


def test_a_bad_line_is_named_with_its_text(page, stack, site, complaints):
    one, two = f"{site.url}/1.mp4", f"{site.url}/2.mp4"
    open_dialog(page)
    box = page.get_by_label("Queries or URLs")
    for bad, complaint in {
        "ftp://127.0.0.1/a.mp4": "should be an http:// or https:// address.",
        f"{one} {two}": "put each URL on a line of its own.",
        f"{one},{two}": "put each URL on a line of its own.",
    }.items():
        box.fill("\n".join([one, "", one, bad, two]))
        page.get_by_role("button", name="Start job").click()
        expect(page.get_by_role("alert")).to_have_text(f"Line 4, “{bad}”: {complaint}")
        assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == bad
    assert stack.client.jobs().jobs == []
    take(complaints, "422")


def test_the_type_of_job_shows_when_the_dialog_is_reopened(page):
    open_dialog(page, "Crawl Only")
    page.get_by_text("Advanced Options").click()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="New job").click()

    kind = page.get_by_role("status", name="Job type")
    expect(kind).to_have_text("Crawl Only")
    expect(kind).to_be_in_viewport()


def test_a_dead_url_counts_among_the_videos_that_were_expected(page, stack, site, clip):
    stack.worker("crawl")
    good = site.video("/good.mp4", clip)
    dead = [site.route(path, Reply("Gone", 404)) for path in ("/dead.mp4", "/page")]

    for urls, figure in (([good, dead[0]], "1 of 2"), ([good, *dead], "1 of 3")):
        page.goto(f"/jobs/{stack.crawl(urls=urls).job_id}")
        expect(page.locator("#figures .figure").first).to_have_text(figure)


@pytest.mark.parametrize("width", [320, 390])
def test_nothing_in_the_list_is_cut_off_on_a_phone(page, stack, site, width):
    urls = [f"{site.url}/media/library/lectures/2024/autumn/week-{n}.mp4" for n in (1, 2)]
    for url in urls:
        job_id = stack.submit(urls=[url])
    stack.sql(
        """
        INSERT INTO tallies (job_id, platform, name, amount)
        SELECT %s, 'web', unnest('{videos_done,videos_failed,keyframes}'::text[]), 123456
        """,
        job_id,
    )
    page.set_viewport_size({"width": width, "height": 700})
    page.goto("/")

    expect(page.locator("#jobs .title")).to_have_text(urls[::-1])
    expect(page.get_by_text("123,456 videos · 123,456 stills")).to_be_visible()
    assert page.evaluate(CUT_OFF) == []
