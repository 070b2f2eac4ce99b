"""YouTube's recorded replies, through yt-dlp's real extractors."""

import json
from datetime import UTC, datetime

import pytest

from crawler.errors import FramecrawlError, PermanentError, ThrottledError
from crawler.platforms.shared.parsing import details_of
from tests.support.recordings import recorded, recorded_json, values_of
from tests.support.site import Reply, as_json
from tests.support.sites.youtube import DataApi
from tests.support.youtube import SITE, serve_youtube

API = f"{SITE}/youtubei/v1"
CHANNEL = f"https://{SITE}/channel/UCTwECeGqMZee77BjdoYtI2Q"


def ids(videos):
    return [video.video_id for video in videos]


def days_old(video):
    return pytest.approx((datetime.now(UTC) - video.published_at).total_seconds() / 86400, abs=2)


def as_page(name):
    """A page embeds what the API would send."""
    return Reply(f"<html><script>var ytInitialData = {json.dumps(recorded_json(name))};</script>")


def tokens_in(name):
    return [command["token"] for command in values_of("continuationCommand", recorded_json(name))]


@pytest.fixture
def extracted(opened):
    def extracted(video_id):
        platform, session = opened("youtube")
        video = platform.video_at(f"https://youtu.be/{video_id}")
        return video.completed_by(details_of(platform.extract(video, session)))

    return extracted


def test_a_search_is_paged_to_its_end(listed, internet):
    pages = ["youtube/search_page1.json", "youtube/search_page2.json"]
    end = recorded("youtube/search_no_more_results.json")
    internet.route(f"{API}/search", *map(recorded, pages), end)

    videos = listed("youtube", "test")

    first, last = videos[0], videos[-1]
    assert (first.video_id, first.duration_s, first.view_count) == ("Z8KYabgkMbw", 2840, 390_201)
    assert (last.video_id, days_old(last), last.live) == ("9dbH3qnlm9o", 0, False)
    assert all(v.title and v.creator and v.published_at and v.date_is_rough for v in videos)
    assert len(videos) == 12
    further = [hit.json()["continuation"] for hit in internet.hits("/search")[1:]]
    assert all(token in tokens_in(page) for token, page in zip(further, pages, strict=True))


def test_a_videos_tab_gives_dates_and_views_on_every_page(listed, internet):
    pages = ["youtube/channel_videos_page1.json", "youtube/channel_videos_page2.json"]
    internet.route(f"{API}/navigation/resolve_url", recorded("youtube/resolve_url.json"))
    internet.route(f"{API}/browse", *map(recorded, pages))

    videos = listed("youtube", f"https://{SITE}/user/creativecommons/videos", limit=36)

    tiles = [tile for page in pages for tile in values_of("lockupViewModel", recorded_json(page))]
    assert ids(videos) == [tile["contentId"] for tile in tiles]
    assert (days_old(videos[0]), videos[0].view_count, videos[0].duration_s) == (13, 28, 4054)
    assert (days_old(videos[33]), videos[33].view_count) == (365, 1100)
    assert all(video.published_at and video.view_count for video in videos)
    first, second = (hit.json() for hit in internet.hits("/browse"))
    assert CHANNEL.endswith(first["browseId"])
    assert second["continuation"] in tokens_in(pages[0])


def test_a_shorts_tab_gives_views_but_no_dates(listed, internet):
    internet.route(f"{SITE}/@channel/shorts", as_page("youtube/channel_shorts.json"))

    # The next page fails, after the first has given all that is wanted.
    videos = listed("youtube", f"https://{SITE}/@channel/shorts", order="views", limit=6)

    assert [(video.video_id, video.view_count) for video in videos[:2]] == [
        ("ZTO7AxzVE18", 1_000_000),
        ("l-X5WbDSH2o", 895_000),
    ]
    assert [video.published_at for video in videos] == [None] * 6


def test_a_further_page_of_uploads_gives_dates_and_views(listed, internet, clip):
    serve_youtube(internet, clip, [{"id": c * 11, "title": c} for c in "ab"], page_size=1)
    internet.route(f"{API}/browse", recorded("youtube/uploads_playlist_continuation.json"))

    _, *videos = listed("youtube", CHANNEL, limit=7)

    assert (videos[0].video_id, videos[0].view_count) == ("6Z5r6oxXn_M", 19_000)
    assert [days_old(video) for video in videos] == [1, 1, 1, 2, 2, 3]


def test_the_data_api_is_paged_by_its_tokens(listed, internet):
    pages = ["youtube/data_api_search_page1.json", "youtube/data_api_search_page2.json"]
    internet.route(DataApi.listing, *map(recorded, pages))
    # It is of other videos, so these stay without figures.
    internet.route("/youtube/v3/videos", recorded("youtube/data_api_videos.json"))

    videos = listed("youtube", "surfing", env=DataApi.env, limit=10)

    assert ids(videos) == values_of("videoId", list(map(recorded_json, pages)))
    assert videos[1].title == "SURFING PERFECT PIPE & BACKDOOR || SUNRISE SHACK!"
    assert videos[1].published_at == datetime(2019, 12, 4, 16, 0, 8, tzinfo=UTC)
    assert {(video.license, video.duration_s) for video in videos} == {("unknown", None)}
    assert [hit.query.get("pageToken") for hit in internet.hits("/search")] == [None, "CBkQAA"]


def test_a_bad_key_names_its_setting(listed, internet):
    internet.route(DataApi.listing, recorded("youtube/error_data_api_key_invalid.json", 400))

    with pytest.raises(PermanentError, match="YOUTUBE_API_KEY") as raised:
        listed("youtube", "surfing", env=DataApi.env)
    assert raised.value.error_type == "needs_credentials"


def test_a_video_gives_its_licence_and_date(extracted, internet):
    def details(request):
        # It was recorded in British English, and yt-dlp knows the row by its American name.
        assert request.json()["context"]["client"]["hl"] == "en"
        reply = recorded("youtube/next_creative_commons.json")
        return Reply(reply.body.replace(b'"Licence"', b'"License"'), 200, reply.content_type)

    internet.route(f"{API}/next", details)
    internet.route(f"{API}/player", recorded("youtube/player_ok_with_captions.json"))

    video = extracted("M4gD1WSo5mA")

    assert (video.license, video.published_at) == ("CC-BY-3.0", datetime(2015, 1, 28, tzinfo=UTC))
    assert (video.duration_s, video.view_count, video.live) == (721, 12916, False)


@pytest.mark.parametrize(
    ("name", "error_type", "words"),
    [
        ("youtube/error_player_age.json", "restricted", "inappropriate.*COOKIES_FILE"),
        ("youtube/error_player_bot_check.json", "throttled", "not a bot"),
        ("youtube/error_player_members_only.json", "restricted", "members.*COOKIES_FILE"),
        ("youtube/error_player_music_premium.json", "restricted", "Premium.*COOKIES_FILE"),
        ("youtube/error_player_private.json", "restricted", "private.*COOKIES_FILE"),
        ("youtube/error_player_region.json", "restricted", "your country.*CRAWL_PROXY"),
        ("youtube/error_player_unavailable.json", "unavailable", "is unavailable"),
    ],
)
def test_a_refused_video_has_its_class_and_reason(extracted, internet, name, error_type, words):
    reply = recorded_json(name)
    reply = reply.get("playerResponse", reply)
    internet.route(f"{API}/player", as_json(reply))
    internet.route(f"{API}/next", as_json({"contents": {"twoColumnWatchNextResults": {}}}))
    video_id = reply.get("videoDetails", {}).get("videoId", "a" * 11)
    # At an age gate, yt-dlp tries again as the embedded player.
    internet.route(f"/embed/{video_id}", Reply('ytcfg.set({"INNERTUBE_CONTEXT": {"client": {}}});'))

    with pytest.raises(FramecrawlError, match=words) as raised:
        extracted(video_id)
    kind = ThrottledError if error_type == "throttled" else PermanentError
    assert (type(raised.value), raised.value.error_type) == (kind, error_type)


@pytest.mark.parametrize("status", [200, 429])
def test_a_captcha_page_in_any_language_is_throttling(extracted, listed, internet, status):
    page = recorded("youtube/error_captcha_page_es.html", status)
    internet.answer = lambda request: page

    with pytest.raises(ThrottledError):
        extracted("a" * 11)
    for target in ("test", f"{CHANNEL}/videos"):
        with pytest.raises(ThrottledError):
            listed("youtube", target)


@pytest.mark.parametrize("in_the_page", [True, False])
@pytest.mark.parametrize(
    ("name", "path", "words"),
    [
        ("youtube/error_channel_terminated.json", "/@channel/videos", "was removed"),
        ("youtube/error_playlist_missing.json", "/playlist?list=PL" + "1" * 32, "does not exist"),
        ("youtube/error_playlist_unviewable.json", "/playlist?list=INVALID_ID", "unviewable"),
    ],
)
def test_a_listing_that_is_gone_is_final(listed, internet, name, path, words, in_the_page):
    if in_the_page:
        internet.route(path.partition("?")[0], as_page(name))
    internet.route(f"{API}/navigation/resolve_url", recorded("youtube/resolve_url.json"))
    internet.route(f"{API}/browse", recorded(name))

    with pytest.raises(PermanentError, match=words) as raised:
        listed("youtube", f"https://{SITE}{path}")
    assert raised.value.error_type == "unavailable"


def test_a_malformed_channel_id_is_final(listed, internet):
    internet.route(f"{API}/navigation/resolve_url", recorded("youtube/resolve_url.json"))
    internet.route(f"{API}/browse", recorded("youtube/error_browse_400.json", 400))

    with pytest.raises(PermanentError, match="no such channel"):
        listed("youtube", f"https://{SITE}/channel/DOESNT-EXIST/videos")
