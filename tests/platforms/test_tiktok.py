from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import FramecrawlError, Settings
from crawler.platforms.sites.tiktok import TikTok
from tests.support.site import Reply, as_json
from tests.support.sites.base import QUERY, SECRET, Entry
from tests.support.sites.tiktok import TikTokResearch, api_error, post_page, web_page
from tests.support.sites.web_search import DUCKDUCKGO, duckduckgo_page

TIKTOK = TikTok(Settings(_env_file=None))
ID = "7106594312292453675"
NOW = datetime.now(UTC).replace(microsecond=0)


@pytest.fixture
def mock(internet, clip):
    mock = TikTokResearch(internet, clip)
    mock.serve([Entry(number, NOW - timedelta(number)) for number in (1, 2)])
    return mock


@pytest.mark.parametrize(
    "url",
    [
        f"www.tiktok.com/@a.b_c/video/{ID}?is_from_webapp=1",
        f"tiktok.com/@/video/{ID}/",
        f"m.tiktok.com/v/{ID}.html",
        f"www.tiktokv.com/share/video/{ID}/",
        f"www.tiktok.com/embed/{ID}",
        f"www.tiktok.com/embed/v2/{ID}",
        f"www.tiktok.com/player/v1/{ID}",
    ],
)
def test_every_spelling_gives_one_id_and_its_date(url):
    video = TIKTOK.video_at(f"https://{url}")

    assert (video.video_id, video.published_at.date()) == (ID, date(2022, 6, 7))


@pytest.mark.parametrize(
    "url",
    [
        "tiktok.com/@a",
        "tiktok.com/tag/1",
        "tiktok.com/@a/video/1x",
        f"nottiktok.com/@a/video/{ID}",
    ],
)
def test_other_addresses_are_no_video(url):
    assert TIKTOK.video_at(f"https://{url}") is None


@given(st.integers(1, 10**20 - 1))
def test_any_id_survives_normalizing(number):
    video = TIKTOK.video_at(f"https://m.tiktok.com/v/{number}.html")

    assert video.video_id == str(number)
    assert TIKTOK.video_at(video.url) == video


@pytest.mark.parametrize("link", ["vm.tiktok.com/ZM1/", "vt.tiktok.com/Z/", "www.tiktok.com/t/Z"])
def test_a_short_link_leads_to_its_video(internet, listed, link):
    target = {"Location": f"https://www.tiktok.com/@a/video/{ID}?_r=1"}

    (video,) = listed("tiktok", internet.route(link, Reply("", 301, headers=target)))

    assert (video.video_id, video.named) == (ID, True)


def test_research_windows_cover_the_period_with_no_gap_or_overlap(mock, listed):
    since = NOW - timedelta(70)

    videos = listed("tiktok", QUERY, env=mock.env, published_after=since, order="views")

    assert [(v.creator, v.view_count) for v in videos] == [("barista", 200), ("barista", 100)]
    bodies = [hit.json() for hit in mock.internet.hits("/query/")]
    assert bodies[0]["query"]["and"][0]["field_values"] == [QUERY]
    assert (len(bodies), bodies[-1]["start_date"]) == (3, f"{since:%Y%m%d}")
    for later, earlier in pairwise(bodies):
        gap = date.fromisoformat(later["start_date"]) - date.fromisoformat(earlier["end_date"])
        assert gap.days == 1
    assert SECRET not in str([hit.query for hit in mock.internet.requests])


def test_a_wrong_secret_names_the_setting(mock, listed):
    with pytest.raises(FramecrawlError, match=r"Wrong secret.*TIKTOK_CLIENT_SECRET") as raised:
        listed("tiktok", QUERY, env=mock.env | {"TIKTOK_CLIENT_SECRET": "wrong"})
    assert raised.value.error_type == "needs_credentials"


@pytest.mark.parametrize(
    ("code", "error_type"),
    [("scope_not_authorized", "needs_credentials"), ("daily_quota_limit_exceeded", "throttled")],
)
def test_research_errors_are_sorted_and_keep_the_sites_words(mock, listed, code, error_type):
    mock.internet.route(mock.listing, api_error(code, 403))

    with pytest.raises(FramecrawlError, match="own words") as raised:
        listed("tiktok", QUERY, env=mock.env)
    assert raised.value.error_type == error_type


def test_a_users_videos_are_listed_until_they_get_too_old(mock, listed):
    entries = [Entry(number, NOW - timedelta(number * 10)) for number in range(1, 11)]
    user = {"webapp.user-detail": {"userInfo": {"user": {"secUid": "MS4"}}}}
    mock.internet.route("www.tiktok.com/@barista", web_page(user))
    pages = [
        as_json({"itemList": [mock.item(entry)], "hasMorePrevious": True}) for entry in entries
    ]
    mock.internet.route("www.tiktok.com/api/creator/item_list/", *pages)

    videos = listed("tiktok", "https://m.tiktok.com/@barista", published_after=NOW - timedelta(25))

    assert [(v.title, v.view_count) for v in videos[:2]] == [("Video 1", 100), ("Video 2", 200)]
    assert len(mock.internet.hits("/item_list/")) < len(entries)


def test_a_user_without_videos_is_no_results(internet, listed):
    user = web_page({"webapp.user-detail": {"userInfo": {"stats": {"videoCount": 0}}}})

    assert listed("tiktok", internet.route("www.tiktok.com/@lurker", user)) == []


def test_web_search_passes_over_photo_posts(internet, listed):
    internet.route(DUCKDUCKGO, duckduckgo_page(f"https://www.tiktok.com/@a/photo/{ID}"))

    assert listed("tiktok", QUERY) == []


@pytest.mark.slow
def test_a_photo_post_is_a_final_failure_under_either_address(internet, stack):
    music_only = post_page({"desc": "Slides", "music": {"playUrl": "https://cdn.test/song.mp3"}})
    as_video = internet.route("www.tiktok.com/@a/video/1", music_only)
    stack.worker("crawl")

    job = stack.crawl(urls=[as_video, "https://www.tiktok.com/@a/photo/2"])

    assert [failure.error_type for failure in job.failures] == ["no_video_stream"] * 2
    assert len(internet.requests) == 1


@pytest.mark.parametrize("said", ["Search Id 7 is invalid or expired", "Invalid count or cursor"])
def test_a_page_that_is_not_ready_is_asked_for_again_a_few_times(mock, listed, monkeypatch, said):
    monkeypatch.setattr("crawler.platforms.sites.tiktok._WAITS_S", (0, 0))
    mock.serve([Entry(number, NOW) for number in range(1, 6)])
    early = as_json({"error": {"code": "invalid_params", "message": said}}, 400)

    mock.internet.route(mock.listing, mock.results, early, early, mock.results)
    assert len(listed("tiktok", QUERY, env=mock.env, limit=5)) == 5
    _, *repeated = (hit.json() for hit in mock.internet.hits("/query/"))
    assert repeated == [repeated[0]] * 3

    mock.internet.route(mock.listing, mock.results, early)
    with pytest.raises(FramecrawlError, match=said):
        listed("tiktok", QUERY, env=mock.env)


def test_a_429_for_the_days_quota_says_so(mock, listed):
    mock.internet.route(mock.listing, api_error("daily_quota_limit_exceeded", 429))

    with pytest.raises(FramecrawlError, match="next day's quota") as raised:
        listed("tiktok", QUERY, env=mock.env)
    assert raised.value.error_type == "throttled"
