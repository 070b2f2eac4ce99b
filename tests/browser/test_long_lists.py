import pytest
from playwright.sync_api import expect

from crawler.jobs.overviews import VIDEOS_PER_PAGE
from scripts.bench import history

pytestmark = pytest.mark.slow


def test_a_large_crawl_is_paged_and_says_so(page, database_url):
    history.fill(database_url, jobs=1000, frames=0)
    page.goto(f"/jobs/{history.LARGEST}")
    expect(page.locator("#timeline")).to_contain_text(f"the {VIDEOS_PER_PAGE} videos on this page")
    titles = page.locator("#lineage .title").all_inner_texts()
    while (following := page.get_by_role("link", name="Next")).count():
        page.goto(following.get_attribute("href"))
        titles += page.locator("#lineage .title").all_inner_texts()
    assert titles == [f"Video {number} about topic 1" for number in range(1, 101)]


def test_show_more_adds_to_the_list(page, database_url):
    history.fill(database_url, jobs=1000, frames=0)
    page.goto(f"/videos?job_id={history.LARGEST}")
    for count in (80, 100):
        page.get_by_role("link", name="Show more").click()
        expect(page.locator(".held")).to_have_count(count)
    expect(page.get_by_role("link", name="Show more")).to_have_count(0)
    assert len(set(page.locator(".held .title").all_inner_texts())) == 100
