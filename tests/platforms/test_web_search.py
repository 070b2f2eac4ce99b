from datetime import UTC, datetime, timedelta

import pytest

from crawler.errors import PermanentError, ThrottledError, TransientError
from tests.support.site import Reply, as_json
from tests.support.sites.web_search import (
    BOT_CHECK,
    DUCKDUCKGO,
    SEARXNG,
    BySearxng,
    duckduckgo_page,
    form_of,
)

BRAVE = "search.brave.com/search"


def ids(videos):
    return [video.video_id for video in videos]


def brave_page(link):
    return Reply(f'<div data-type="web"><a href="{link}"><div class="title">A hit</div></a></div>')


def test_only_the_platforms_videos_are_kept_once_each(internet, listed):
    others = ["https://vimeo.com/about", "https://vimeo.com.example.org/3", "http://[", "/4"]
    spellings = ["https://vimeo.com/1", "https://player.vimeo.com/video/1", "https://vimeo.com/2"]
    internet.route(DUCKDUCKGO, duckduckgo_page(*others), duckduckgo_page(*spellings))

    assert ids(listed("vimeo", "espresso")) == ["1", "2"]


def test_paging_ends_within_the_look_ahead_though_the_engines_never_do(internet, listed):
    def link():
        return f"https://vimeo.com/{len(internet.requests)}"

    internet.route(DUCKDUCKGO, lambda _: duckduckgo_page(link()), BOT_CHECK)
    internet.route(BRAVE, lambda _: brave_page(link()))

    assert len(listed("vimeo", "espresso", order="newest")) == 9
    assert len(internet.requests) == 10


def test_an_engine_whose_links_are_no_videos_does_not_end_the_search(internet, listed):
    internet.route(DUCKDUCKGO, lambda _: duckduckgo_page(f"https://a.test/{len(internet.hits())}"))
    internet.route(BRAVE, brave_page("https://vimeo.com/1"))

    assert ids(listed("vimeo", "espresso")) == ["1"]
    assert len(internet.hits("/html/")) == 2


def test_duckduckgo_is_not_asked_for_a_page_that_it_does_not_offer(internet, listed):
    internet.route(DUCKDUCKGO, duckduckgo_page("https://vimeo.com/1", next_at=None))

    assert ids(listed("vimeo", "espresso")) == ["1"]
    assert len(internet.requests) == 1


@pytest.mark.parametrize("order", ["relevance", "newest", "views"])
def test_a_block_on_a_later_page_does_not_lose_the_first(internet, listed, order):
    internet.route(DUCKDUCKGO, duckduckgo_page("https://vimeo.com/1"), BOT_CHECK)

    assert ids(listed("vimeo", "espresso", order=order, limit=1)) == ["1"]


def test_results_that_a_block_cut_short_are_not_taken_for_all(internet, listed):
    internet.route(DUCKDUCKGO, duckduckgo_page())
    internet.route(BRAVE, brave_page("https://vimeo.com/1"), BOT_CHECK)

    with pytest.raises(ThrottledError):
        listed("vimeo", "espresso", order="newest")


def test_startpage_and_mojeek_are_asked_in_their_own_terms(internet, listed):
    internet.route(DUCKDUCKGO, duckduckgo_page())
    internet.route("www.startpage.com/", Reply("<p>Search</p>"))
    after = datetime.now(UTC) - timedelta(7)

    listed("vimeo", "espresso", published_after=after)

    startpage = form_of(internet.hits("/sp/search")[0])
    assert (startpage["with_date"], startpage.get("abp")) == ("w", None)
    mojeek = internet.requests[-1].query
    assert f"{after - timedelta(2):%Y%m%d}" <= mojeek["since"] <= f"{after:%Y%m%d}"


@pytest.mark.parametrize(("days", "period"), [(1, "d"), (2, "w"), (30, "m"), (400, None)])
def test_the_engine_is_given_the_site_and_a_period_that_covers_the_request(
    internet, listed, days, period
):
    internet.route(DUCKDUCKGO, duckduckgo_page())

    listed("tiktok", "latte art", published_after=datetime.now(UTC) - timedelta(days))

    (form,) = map(form_of, internet.hits("/html/"))
    assert (form["q"], form.get("df")) == ("site:tiktok.com latte art", period)


@pytest.mark.parametrize("refusal", [Reply("", 202), Reply(""), BOT_CHECK, Reply("<p>Consent</p>")])
def test_a_blocked_search_is_reported_as_blocked_with_its_remedy(internet, listed, refusal):
    internet.route(DUCKDUCKGO, refusal)

    with pytest.raises(ThrottledError, match=r"search was blocked \(duckduckgo: .*SEARXNG_URL"):
        listed("vimeo", "espresso")
    assert not any("pedia" in request.host for request in internet.requests)


def test_another_engine_takes_over_when_one_blocks_midway(internet, listed):
    internet.route(DUCKDUCKGO, duckduckgo_page("https://vimeo.com/1"), BOT_CHECK)
    internet.route(BRAVE, *(brave_page(f"https://vimeo.com/{n}") for n in "12"))

    assert ids(listed("vimeo", "espresso")) == ["1", "2"]


def test_the_platforms_own_proxy_is_used(site, internet, listed):
    site.route(DUCKDUCKGO, duckduckgo_page("https://vimeo.com/1"))

    assert listed("vimeo", "espresso", env={"PER_PLATFORM": {"vimeo": {"proxy": site.url}}})
    assert internet.requests == []


def test_a_broken_connection_is_not_called_a_block(internet, listed):
    internet.answer = lambda request: 1 / 0  # the server hangs up

    with pytest.raises(TransientError, match="No search engine could be reached"):
        listed("vimeo", "espresso")


def test_searxng_without_json_says_how_to_switch_it_on(internet, listed):
    internet.route(SEARXNG, Reply("Forbidden", 403))

    with pytest.raises(PermanentError, match=r"json to search\.formats"):
        listed("instagram", "espresso", env=BySearxng.env)


def test_searxng_is_blocked_only_when_silent_engines_leave_it_with_nothing(internet, listed):
    silent = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}
    found = silent | {"results": [{"url": "https://vimeo.com/1"}]}
    internet.route(SEARXNG, as_json(found), as_json(silent))

    assert ids(listed("vimeo", "espresso", env=BySearxng.env)) == ["1"]
    with pytest.raises(ThrottledError, match=r"blocked \(google: CAPTCHA\)"):
        listed("vimeo", "espresso", env=BySearxng.env)
