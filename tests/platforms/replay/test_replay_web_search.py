"""The engines' recorded pages, through the real `ddgs`. None is about a video site."""

from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from crawler.errors import ThrottledError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria
from crawler.platforms.shared.web_search import search_site
from tests.support.recordings import recorded
from tests.support.site import Reply
from tests.support.sites.web_search import DUCKDUCKGO, form_of


@pytest.fixture
def links(opened):
    """Search as a platform that takes every link for a video."""

    def any_link(url):
        return Candidate(video_id=url, url=url)

    def links(limit=100, **wishes):
        platform, web = opened("vimeo")
        found = search_site(
            "a.test", "b", Criteria(**wishes), web, settings=platform.settings, video_at=any_link
        )
        return [video.url for video in islice(found, limit)]

    return links


@pytest.mark.parametrize(
    ("name", "host", "count"),
    [
        ("web_search/duckduckgo_results.html", "html.duckduckgo.com", 2),
        ("web_search/brave_results.html", "search.brave.com", 20),
        ("web_search/yahoo_results.html", "search.yahoo.com", 7),
        ("web_search/startpage_results.html", "www.startpage.com", 10),
        ("web_search/mojeek_results.html", "www.mojeek.com", 10),
    ],
)
def test_an_engines_page_gives_the_addresses_that_it_links_to(links, internet, name, host, count):
    page = recorded(name)
    internet.answer = lambda request: page if request.host == host else Reply("", 403)

    found = links()

    assert len(found) == count
    assert not [link for link in found if host.partition(".")[2] in link]


def test_duckduckgos_second_page_is_asked_for_with_its_own_form(links, internet):
    internet.route(DUCKDUCKGO, recorded("web_search/duckduckgo_results.html"))

    found = links(published_after=datetime.now(UTC) - timedelta(7))

    assert found[0] == "https://www.wikihow.com/Boil-Water"
    form = form_of(internet.requests[1])
    assert form.keys() == {"q", "s", "v", "o", "dc", "api", "vqd", "kl", "df"}
    assert (form["s"], form["dc"], form["df"], form["vqd"][:3]) == ("10", "11", "w", "4-1")


@pytest.mark.parametrize("status", [202, 200])
def test_duckduckgos_challenge_is_a_block_and_keeps_the_page_before_it(links, internet, status):
    challenge = recorded("web_search/error_duckduckgo_challenge.html", status)
    internet.route(DUCKDUCKGO, recorded("web_search/duckduckgo_results.html"), challenge)

    assert len(links(limit=2, order="newest")) == 2
    with pytest.raises(ThrottledError, match=r"duckduckgo: (HTTP 202|a bot check)"):
        links()
