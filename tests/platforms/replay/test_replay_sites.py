"""Recorded replies of the sites other than YouTube."""

from datetime import UTC, datetime

import pytest

from crawler.errors import FramecrawlError, PermanentError, ThrottledError
from crawler.platforms.shared.parsing import details_of
from tests.support.recordings import recorded, recorded_json, values_of
from tests.support.site import as_json
from tests.support.sites.base import QUERY
from tests.support.sites.instagram import InstagramGraph, InstagramSignedIn
from tests.support.sites.tiktok import TikTokResearch, web_page
from tests.support.sites.vimeo import VimeoApi
from tests.support.sites.web_search import form_of

ARCHIVE_SEARCH = "archive.org/advancedsearch.php"
PEERTUBE_LICENSES = {None: "unknown", 1: "CC-BY-4.0", 2: "CC-BY-SA-4.0", 7: "CC0-1.0"}


def ids(videos):
    return [video.video_id for video in videos]


def dated(videos):
    return [(video.video_id, video.published_at) for video in videos]


def at(when):
    is_text = isinstance(when, str)
    return datetime.fromisoformat(when) if is_text else when and datetime.fromtimestamp(when, UTC)


def test_an_archive_search_gives_licences_and_goes_on_to_page_two(listed, internet):
    end = as_json({"response": {"numFound": 694, "docs": []}})
    internet.route(ARCHIVE_SEARCH, recorded("archive/advancedsearch_movies.json"), end)

    videos = listed("archive", "train")

    assert [(video.video_id, video.license) for video in videos] == [
        ("us_news_review_issue_5", "CC-PDDC"),
        ("ChicagoW1933", "CC-PDDC"),
        ("0146_Good_Loser_The_12_27_08_00", "unknown"),
    ]
    assert [hit.query["page"] for hit in internet.requests] == ["1", "2"]


def test_an_archive_collection_is_known_by_its_metadata_and_listed(listed, internet):
    page = "archive/advancedsearch_all_fields.json"
    internet.route("archive.org/metadata/nasa", recorded("archive/metadata_collection.json"))
    internet.route(ARCHIVE_SEARCH, recorded(page))

    videos = listed("archive", "https://archive.org/details/nasa", limit=10)

    items = recorded_json(page)["response"]["docs"]
    assert dated(videos) == [(item["identifier"], at(item.get("publicdate"))) for item in items]
    assert (videos[0].creator, videos[0].view_count) == ("NASA/JPL-Caltech", 2)
    assert internet.requests[1].query["q"] == 'collection:"nasa" AND mediatype:movies'


def test_a_commons_search_gives_licences_and_continues(listed, opened, internet):
    page = "commons/search_videos.json"
    internet.route("/w/api.php", recorded(page), as_json({"batchcomplete": True}))

    videos = listed("commons", "forest")

    assert ids(videos) == ["163869710", "163869911"]
    assert [(v.license, v.duration_s) for v in videos] == [
        ("CC-BY-SA-4.0", 12.163),
        ("CC-BY-SA-4.0", 32.083),
    ]
    assert (videos[0].title, videos[0].creator) == ("Karura forest video-portrait", "Made Up")
    assert internet.requests[1].query["gsroffset"] == "3"
    commons, _ = opened("commons")
    short_links = values_of("descriptionshorturl", recorded_json(page))
    assert list(map(commons.id_at, short_links)) == ids(videos)
    assert all(map(commons.claims, values_of("url", recorded_json(page))))


def test_a_dailymotion_video_is_read_as_an_entry_of_a_list(listed, internet):
    internet.route("/videos", as_json({"list": [recorded_json("dailymotion/video.json")]}))

    (video,) = listed("dailymotion", "kart")

    assert dated([video]) == [("x7lni3", at(1228321771))]
    assert (video.creator, video.duration_s, video.view_count) == ("Rémi Gaillard", 136, 10343195)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("peertube/search_instance.json", "internet"),
        ("peertube/search_sepia.json", "kde"),
        ("peertube/channel_videos.json", "https://framatube.org/c/lqdn_channel@video.lqdn.fr"),
    ],
)
def test_a_peertube_listing_gives_each_video_at_its_own_instance(listed, internet, name, target):
    for path in ("search", "video-channels/lqdn_channel@video.lqdn.fr"):
        internet.route(f"/api/v1/{path}/videos", recorded(name), as_json({"data": []}))

    videos = listed("peertube", target)

    assert [(v.video_id, v.url, v.published_at, v.license, v.view_count) for v in videos] == [
        (
            e["uuid"],
            e["url"],
            at(e["publishedAt"]),
            PEERTUBE_LICENSES[e["licence"]["id"]],
            e["views"],
        )
        for e in recorded_json(name)["data"]
    ]
    assert [hit.query["start"] for hit in internet.requests] == ["0", "12"]


def test_a_peertube_video_gives_its_licence_and_files(opened, internet):
    uuid = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
    internet.route(f"framatube.org/api/v1/videos/{uuid}/", recorded("peertube/video.json"))
    platform, session = opened("peertube")
    video = platform.video_at("https://framatube.org/w/kkGMgK9ZtnKfYAgnEtQxbv")

    info = platform.extract(video, session)

    video = video.completed_by(details_of(info))
    assert dated([video]) == [(uuid, at("2018-10-01T10:52:46Z"))]
    assert (video.license, video.duration_s) == ("CC-BY-SA-4.0", 113)
    assert 720 in {each["height"] for each in info["formats"]}


def test_vimeos_api_is_paged(listed, internet):
    page = "vimeo/api_search.json"
    internet.route(VimeoApi.listing, recorded(page), as_json({"data": []}))

    videos = listed("vimeo", "kodi", env=VimeoApi.env)

    assert ids(videos) == ["13101116", "339780805", "249646664"]
    assert [(v.published_at, v.duration_s, v.view_count, v.license) for v in videos] == [
        (at(e["created_time"]), e["duration"], None, "unknown") for e in recorded_json(page)["data"]
    ]
    assert [hit.query["page"] for hit in internet.requests] == ["1", "2"]


def test_tiktoks_research_api_is_paged_by_cursor_and_search_id(listed, internet, clip):
    pages = ["tiktok/research_query_page1.json", "tiktok/research_query_page2.json"]
    TikTokResearch(internet, clip).serve([])
    internet.route(TikTokResearch.listing, *map(recorded, pages))

    videos = listed("tiktok", "cats", env=TikTokResearch.env, limit=16)

    entries = [entry for page in pages for entry in recorded_json(page)["data"]["videos"]]
    assert dated(videos) == [(str(entry["id"]), at(entry["create_time"])) for entry in entries]
    second = internet.hits("/query/")[1].json()
    assert (second["cursor"], second["search_id"]) == (100, "7354367454467855403")


def test_a_tiktok_user_is_paged_backwards_in_time(listed, internet):
    user = web_page({"webapp.user-detail": {"userInfo": {"user": {"secUid": "MS4"}}}})
    end = as_json({"itemList": [], "hasMorePrevious": False})
    internet.route("/api/creator/item_list/", recorded("tiktok/user_item_list.json"), end)

    videos = listed("tiktok", internet.route("www.tiktok.com/@madeupuser", user))

    assert [(v.video_id, v.published_at, v.duration_s, v.view_count) for v in videos] == [
        ("7699698441177268225", at(1792725755), 105, 86800),
        ("7699674720072892417", at(1792720244), 86, 40400),
    ]
    assert internet.hits("/item_list/")[1].query["cursor"] == "1792720244000"


@pytest.mark.parametrize(
    ("name", "count"),
    [("instagram/tag_sections_top.json", 6), ("instagram/search_grid_one_by_two.json", 3)],
)
def test_instagrams_videos_are_found_in_either_layout(listed, internet, name, count):
    internet.route(InstagramSignedIn.listing, recorded(name), as_json({"sections": []}))

    videos = listed("instagram", QUERY, env=InstagramSignedIn.env)

    posts = [post for post in values_of("media", recorded_json(name)) if post["media_type"] == 2]
    assert [(v.video_id, v.published_at, v.view_count) for v in videos] == [
        (post["code"], at(post["taken_at"]), post["play_count"]) for post in posts
    ]
    assert len(videos) == count
    assert form_of(internet.requests[1])["max_id"] == recorded_json(name)["next_max_id"]


def test_a_graph_page_of_photos_gives_nothing_and_leads_on(listed, internet, clip):
    InstagramGraph(internet, clip).serve([])
    photos = recorded("instagram/graph_top_media.json")
    internet.route(InstagramGraph.listing, photos, as_json({"data": []}))

    assert listed("instagram", QUERY, env=InstagramGraph.env) == []
    assert [hit.query.get("after") for hit in internet.hits("/top_media")] == [None, "after"]


ENV = {
    "instagram/error_graph_100.json": InstagramGraph.env,
    "instagram/error_wait_require_login.json": InstagramSignedIn.env,
}
# Where the status was not recorded, each likely one is tried.
ERRORS = [
    ("bilibili/error_412.json", (412, 200), "throttled", "412"),
    ("commons/error_inside_200.json", (200,), "needs_credentials", "Invalid access token"),
    ("dailymotion/error_404.json", (404,), "unavailable", "Can't find object"),
    ("instagram/error_graph_100.json", (400, 403), "needs_credentials", "INSTAGRAM_ACCESS_TOKEN"),
    ("instagram/error_wait_require_login.json", (200, 401), "throttled", "minutes.*cookies"),
    ("vimeo/error_password_2204.json", (400, 403), "restricted", "password protected"),
    ("vimeo/error_region_5451.json", (200, 400, 403, 451), "restricted", "region.*CRAWL_PROXY"),
]


@pytest.mark.parametrize(
    ("name", "status", "error_type", "words"),
    [(name, status, *rest) for name, statuses, *rest in ERRORS for status in statuses],
)
def test_an_error_has_its_class_and_reason(listed, internet, name, status, error_type, words):
    reply = recorded(name, status)
    internet.answer = lambda request: reply

    with pytest.raises(FramecrawlError, match=words) as raised:
        listed(name.partition("/")[0], QUERY, env=ENV.get(name, VimeoApi.env))
    kind = ThrottledError if error_type == "throttled" else PermanentError
    assert (type(raised.value), raised.value.error_type) == (kind, error_type)
