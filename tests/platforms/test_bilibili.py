from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import FramecrawlError, Settings
from crawler.platforms.sites.bilibili import Bilibili, bv_id
from tests.support.one_download import download
from tests.support.site import Reply, as_json
from tests.support.sites.base import Entry
from tests.support.sites.bilibili import API, BilibiliMock, answer

BV = "BV11x411K7CN"
VIDEOS = "https://www.bilibili.com/video"
SPACE = "https://space.bilibili.com/7"
SEASON = "polymer/web-space/seasons_archives_list"
PLATFORM = Bilibili(Settings(_env_file=None))
DAY = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture
def mock(internet, clip):
    return BilibiliMock(internet, clip)


@pytest.mark.parametrize(
    ("url", "video_id"),
    [
        (f"{VIDEOS}/{BV}/?spm_id_from=333", BV),
        (f"{VIDEOS}/av1074402?p=1", BV),
        (f"{VIDEOS}/{BV}?p=oops", BV),
        (f"{VIDEOS}/av1074402?p=03", f"{BV}_p3"),
        (f"{VIDEOS}/av111298867365120", "BV1L9Uoa9EUx"),
        ("https://m.bilibili.com/video/bv11x411K7CN", BV),
        (f"https://www.bilibili.com/festival/2023?bvid={BV}", BV),
        ("https://player.bilibili.com/player.html?aid=1074402&page=2", f"{BV}_p2"),
        (f"https://b23.tv/{BV}", BV),
    ],
)
def test_every_spelling_has_one_id(url, video_id):
    assert PLATFORM.claims(url)
    assert not PLATFORM.is_short_link(url)
    assert PLATFORM.video_at(url).video_id == video_id


@pytest.mark.parametrize(
    "url",
    [
        f"https://notbilibili.com/video/{BV}",
        f"{VIDEOS}/BV11x411K7C",
        f"{VIDEOS}/av0",
        f"{VIDEOS}/av{2**51}",
        "https://www.bilibili.com/bangumi/play/ep21495",
        f"{SPACE}/audio",
    ],
)
def test_other_addresses_are_not_claimed(url):
    assert not PLATFORM.claims(url)


@given(st.sets(st.integers(1, 2**51 - 1), min_size=2))
def test_each_number_has_a_well_formed_bv_id_of_its_own(numbers):
    ids = {bv_id(f"av{number}") for number in numbers}

    assert len(ids) == len(numbers)
    assert all(bv_id(each) == each for each in ids)


def test_a_short_link_names_its_video(mock, listed):
    moved = Reply("", 302, headers={"Location": f"{VIDEOS}/{BV}?p=2&share_source=copy"})

    (video,) = listed("bilibili", mock.internet.route("b23.tv/aB3dE9z", moved))

    assert (video.video_id, video.named) == (f"{BV}_p2", True)


def test_a_search_is_narrowed_on_the_server_and_described(mock, listed):
    record = mock.record(Entry(1, DAY)) | {"title": "<em>咖啡</em> &lt;b&gt;", "duration": "75:03"}
    course = mock.record(Entry(2)) | {"type": "ketang"}
    mock.internet.route(mock.listing, answer({"numPages": 1, "result": [course, record]}))

    (video,) = listed("bilibili", "咖啡", order="views", published_after=DAY)

    query = mock.internet.requests[0].query
    assert (query["keyword"], query["order"]) == ("咖啡", "click")
    assert int(query["pubtime_begin_s"]) == DAY.timestamp() < int(query["pubtime_end_s"])
    assert (video.title, video.creator, video.view_count) == ("咖啡 <b>", "Barista", 100)
    assert (video.duration_s, video.published_at) == (4503, DAY)


@pytest.mark.parametrize(
    ("url", "route", "asked"),
    [
        (f"{SPACE}/upload/video", "series/recArchivesByKeywords", {"mid": "7", "pn": "2"}),
        ("https://m.bilibili.com/space/7", "series/recArchivesByKeywords", {"mid": "7"}),
        (f"{SPACE}/lists/5?type=season", SEASON, {"season_id": "5", "page_num": "2"}),
        (f"{SPACE}/channel/collectiondetail?sid=5", SEASON, {"season_id": "5"}),
        (f"{SPACE}/lists/5?type=series", "series/archives", {"series_id": "5", "pn": "2"}),
        (f"{SPACE}/channel/seriesdetail?sid=5", "series/archives", {"series_id": "5"}),
    ],
)
def test_listings_are_paged_and_ordered(mock, listed, url, route, asked):
    records = [{"bvid": mock.video_id(Entry(n)), "stat": {"view": n}} for n in (1, 2)]
    pages = [answer({"archives": [record], "page": {"total": 2}}) for record in records]
    mock.internet.route(API + route, *pages)

    assert [video.view_count for video in listed("bilibili", url, order="views")] == [2, 1]
    assert asked.items() <= mock.internet.requests[-1].query.items()


def test_a_users_uploads_are_not_paged_far_past_the_date(mock, listed):
    old = {"bvid": BV, "pubdate": 1_000_000_000}
    mock.internet.route(API + "series/recArchivesByKeywords", answer({"archives": [old] * 20}))

    listed("bilibili", SPACE, published_after=DAY)

    assert len(mock.internet.requests) == 1


@pytest.mark.parametrize("url", [f"{SPACE}/favlist?fid=9", "https://bilibili.com/list/ml9"])
def test_favourites_leave_out_what_was_deleted(mock, listed, url):
    kept = {"bvid": BV, "type": 2, "attr": 0, "upper": {"name": "Ann"}, "cnt_info": {"play": 5}}
    page = answer({"medias": [kept | {"attr": 9}, kept], "has_more": False})
    mock.internet.route(API + "v3/fav/resource/list", page)

    assert [(video.creator, video.view_count) for video in listed("bilibili", url)] == [("Ann", 5)]


@pytest.mark.parametrize(
    ("reply", "error_type"),
    [
        *((as_json({"code": code}), "throttled") for code in (-412, -352, -799)),
        (Reply("<html>", 412), "throttled"),
        (answer({"v_voucher": "voucher_1"}), "throttled"),
        (as_json({"code": -403}), "needs_credentials"),
        (as_json({"code": -404}), "unavailable"),
        (as_json({"code": -500}), "site_error"),
    ],
)
def test_refusals_are_told_apart(mock, listed, reply, error_type):
    mock.internet.route(mock.listing, reply)

    with pytest.raises(FramecrawlError) as caught:
        listed("bilibili", "espresso")
    assert caught.value.error_type == error_type


@pytest.mark.usefixtures("listed")
def test_the_named_part_is_the_one_downloaded(mock, tmp_path):
    mock.serve([Entry(1)], parts=3)
    bv = mock.video_id(Entry(1))

    for ending in ("", "?p=3"):
        download("bilibili", PLATFORM.video_at(f"{VIDEOS}/{bv}{ending}"), tmp_path)

    assert [hit.path for hit in mock.internet.hits(".mp4")] == [f"/{bv}-1.mp4", f"/{bv}-3.mp4"]


def test_a_refused_player_is_retried_and_not_taken_for_a_missing_picture(mock, listed, tmp_path):
    mock.serve([Entry(1)])
    mock.internet.route(API + "player/wbi/playurl", as_json({"code": -352}))

    with pytest.raises(FramecrawlError) as caught:
        download("bilibili", listed("bilibili", "espresso")[0], tmp_path)
    assert caught.value.error_type in ("site_error", "throttled")
