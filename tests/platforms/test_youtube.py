"""yt-dlp's real YouTube extractors, against a mock of the site."""

from datetime import UTC, datetime, timedelta

import pytest

from crawler.errors import PermanentError, ThrottledError, TransientError
from tests.support.site import Reply, as_json
from tests.support.sites.base import QUERY, SECRET, Entry
from tests.support.sites.youtube import DataApi, ResultsPage, api_error
from tests.support.youtube import CHANNEL_ID, notice, results, results_of, serve_youtube, video_id

UPLOADS = "UU" + CHANNEL_ID[2:]


def days_ago(days):
    return datetime.now(UTC) - timedelta(days)


def aged(*ages):
    return [{"id": video_id(n), "title": age, "age": age} for n, age in enumerate(ages)]


def titles(videos):
    return [video.title for video in videos]


def test_the_five_field_request_is_accepted_unchanged(stack, internet, clip):
    now = datetime.now(UTC)
    videos = [
        {"id": video_id(0), "title": "listed as old", "age": "2 years ago"},
        {"id": video_id(1), "title": "old", "age": "4 weeks ago", "date": now - timedelta(33)},
        {"id": video_id(2), "title": "first", "date": now - timedelta(1)},
        {"id": video_id(2), "title": "first, again"},
        {"id": video_id(3), "title": "second", "date": now - timedelta(2)},
        {"id": video_id(4), "title": "past the cap"},
    ]
    serve_youtube(internet, clip, videos, page_size=3)
    stack.worker("crawl")
    stack.worker("extract")
    submission = stack.client.submit(
        {
            "job_id": "search/2026 #1",
            "platforms": ["youtube", "nowhere"],
            "queries": ["espresso & milk"],
            "recency_days": 30,
            "num_videos": 2,
        }
    )

    assert submission.model_dump() == {
        "job_id": "search/2026 #1",
        "job_type": "crawl",
        "status": "pending",
    }
    job = stack.wait(submission.job_id)
    assert [video.title for video in job.videos] == ["first", "second"]
    assert job.videos[0].url == f"https://www.youtube.com/watch?v={video_id(2)}"
    assert abs(job.videos[1].published_at - (now - timedelta(2))) < timedelta(seconds=2)
    assert (job.status, job.counts.keyframes) == ("completed", 4)
    search = internet.hits("/v1/search")[0].json()
    assert (search["query"], search["params"]) == ("espresso & milk", "EgQIBBAB")


@pytest.mark.slow
def test_a_channel_a_playlist_and_a_link_to_one_video_give_it_once(stack, internet, clip):
    serve_youtube(internet, clip, [{"id": video_id(1), "title": "only"}])
    stack.worker("crawl")
    urls = [
        "https://m.youtube.com/@channel",
        "https://www.youtube.com/playlist?list=PL0123456789abcdef",
        f"https://youtu.be/{video_id(1)}?t=3",
    ]
    job = stack.crawl(urls=urls)

    assert job.failures == []
    assert [(video.title, video.found_in) for video in job.videos] == [("only", urls)]
    assert len(internet.hits(".mp4")) == 1


@pytest.mark.parametrize(
    "path",
    [
        "@channel?si=x",
        "@channel/videos",
        "@channel/shorts",
        f"channel/{CHANNEL_ID}",
        f"feeds/videos.xml?channel_id={CHANNEL_ID}",
        "embed/videoseries?list=PL0123456789abcdef",
        "hashtag/espresso",
        "results?search_query=espresso",
    ],
)
def test_each_kind_of_listing_is_read_to_its_end(path, listed, internet, clip):
    serve_youtube(internet, clip, aged("1 day ago", "2 days ago", "3 days ago"), page_size=2)

    videos = listed("youtube", f"https://m.youtube.com/{path}")

    assert [video.video_id for video in videos] == [video_id(n) for n in range(3)]


def test_a_channel_needs_no_videos_tab_and_is_left_once_its_uploads_are_old(listed, internet, clip):
    serve_youtube(internet, clip, aged("1 day ago", *["2 years ago"] * 40), page_size=10)
    del internet.routes["www.youtube.com/@channel/videos"]

    videos = listed("youtube", "https://youtube.com/@channel", published_after=days_ago(30))

    assert videos[0].title == "1 day ago"
    assert internet.hits("/playlist")[0].query == {"list": UPLOADS}
    assert not [hit for hit in internet.hits("/browse") if "continuation" in hit.json()]


def test_a_playlist_is_read_past_its_old_videos_and_sorted(listed, internet, clip):
    serve_youtube(internet, clip, aged(*["2 years ago"] * 9, "1 day ago"), page_size=4)
    url = "https://www.youtube.com/playlist?list=PL0123456789abcdef"

    videos = listed("youtube", url, published_after=days_ago(30), order="newest")

    assert videos[0].title == "1 day ago"


@pytest.mark.parametrize(
    ("criteria", "sp"),
    [
        ({}, "EgIQAQ=="),
        ({"published_after": days_ago(1)}, "EgQIAhAB"),
        ({"published_after": days_ago(8)}, "EgQIBBAB"),
        ({"published_after": days_ago(400)}, "EgIQAQ=="),
        ({"order": "views"}, "CAMSAhAB"),
        ({"licenses": ["CC-BY"]}, "EgQQATAB"),
        ({"licenses": ["CC-BY", "unknown"]}, "EgIQAQ=="),
    ],
)
def test_the_site_is_asked_to_filter_what_it_can(criteria, sp, listed, internet, clip):
    serve_youtube(internet, clip, [])

    listed("youtube", QUERY, **criteria)

    assert [hit.json()["params"] for hit in internet.hits("/v1/search")] == [sp]


def test_the_newest_are_found_by_widening_the_date_filter(listed, internet, clip):
    hours, days, old_days, weeks = aged("2 hours ago", "3 days ago", "5 days ago", "3 weeks ago")
    by_filter = {
        "EgQIAhAB": [hours],
        "EgQIAxAB": [old_days, hours, days],
        "EgQIBBAB": [weeks, days],
    }
    internet.route(ResultsPage.listing, lambda r: results_of(by_filter[r.json()["params"]]))

    videos = listed("youtube", QUERY, order="newest", published_after=days_ago(30))

    assert titles(videos) == ["2 hours ago", "3 days ago", "5 days ago", "3 weeks ago"]
    assert len(internet.requests) == 4  # the home page once


def test_live_and_upcoming_results_are_marked(listed, internet, clip):
    live, upcoming, plain = aged(*["1 day ago"] * 3)
    live["tile"] = {
        "thumbnailOverlays": [{"thumbnailOverlayTimeStatusRenderer": {"style": "LIVE"}}]
    }
    upcoming["tile"] = {"upcomingEventData": {"startTime": "4000000000"}}
    serve_youtube(internet, clip, [live, upcoming, plain])

    assert [video.live for video in listed("youtube", QUERY)] == [True, True, False]


@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        (Reply("<html>Our systems have detected unusual traffic"), ThrottledError, "bots"),
        (Reply('<form action="https://consent.youtube.com/save">'), PermanentError, "consent"),
        (results([notice("Sign in to confirm you\u2019re not a bot")]), ThrottledError, "a bot"),
        (results([notice("Something went wrong")]), TransientError, "went wrong"),
        (results([{"novelRenderer": {}}]), TransientError, "does not say why"),
        (as_json({"error": {"message": "Internal error"}}), TransientError, "Internal error"),
        (as_json({"contents": {"other": {}}}), TransientError, "no results page"),
    ],
)
def test_a_refusal_inside_a_200_is_told_apart(reply, kind, words, listed, internet):
    internet.route(ResultsPage.listing, reply)

    with pytest.raises(kind, match=words):
        listed("youtube", QUERY)


@pytest.mark.parametrize("reply", [Reply("", 429), Reply('<div class="g-recaptcha">')])
def test_a_blocked_channel_is_not_asked_for_another_way(reply, listed, internet):
    internet.route("www.youtube.com/@channel/videos", reply)

    with pytest.raises(ThrottledError):
        listed("youtube", "https://www.youtube.com/@channel/videos")
    assert len(internet.requests) == 1


def test_the_data_api_gives_whole_details_for_one_more_call_a_page(listed, internet, clip):
    snippets = {1: {"title": "Tom &amp; Jerry&#39;s"}, 2: {"liveBroadcastContent": "upcoming"}}
    DataApi(internet, clip).serve([Entry(number) for number in range(1, 5)], snippets=snippets)
    after = datetime(2026, 1, 2, 3, 4, 5, 6, tzinfo=UTC)
    wishes = {"order": "newest", "licenses": ["CC-BY"], "max_duration_s": 90}

    first, second, *_ = listed("youtube", QUERY, env=DataApi.env, published_after=after, **wishes)

    assert (first.title, first.duration_s, first.view_count) == ("Tom & Jerry's", 62, 7)
    assert first.license.startswith("CC-BY-")
    assert (first.live, second.live) == (False, True)
    assert [hit.path.rpartition("/")[2] for hit in internet.requests] == ["search", "videos"] * 2
    assert internet.requests[0].query == {
        "part": "snippet",
        "type": "video",
        "q": QUERY,
        "order": "date",
        "maxResults": "50",
        "publishedAfter": "2026-01-02T03:04:05Z",
        "videoLicense": "creativeCommon",
        "videoDuration": "short",
    }


@pytest.mark.parametrize(
    ("reply", "error_type"),
    [
        (api_error(403, "quotaExceeded", 'You exceeded your <a href="/">quota</a>.'), "throttled"),
        (api_error(400, "badRequest", "API key not valid."), "needs_credentials"),
        (api_error(403, "forbidden", f"'api_key:{SECRET}' is suspended."), "needs_credentials"),
    ],
)
def test_a_spent_quota_and_a_bad_key_name_the_setting_only(reply, error_type, listed, internet):
    internet.route(DataApi.listing, reply)

    with pytest.raises((ThrottledError, PermanentError), match="YOUTUBE_API_KEY") as raised:
        listed("youtube", QUERY, env=DataApi.env)
    assert raised.value.error_type == error_type
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(("limit", "remedy"), [("day", "midnight Pacific"), ("minute", "DELAY")])
def test_a_429_for_the_days_quota_is_told_from_a_short_limit(limit, remedy, listed, internet):
    reply = api_error(429, "rateLimitExceeded", f"Quota exceeded for 'Search Queries per {limit}'")
    reply.headers["Retry-After"] = "70"
    internet.route(DataApi.listing, reply)

    with pytest.raises(ThrottledError, match=remedy) as raised:
        listed("youtube", QUERY, env=DataApi.env)
    assert raised.value.retry_after_s == 70


def test_a_videos_tab_is_left_once_it_is_old_and_can_be_sorted_by_views(listed, internet, clip):
    videos = aged("1 day ago", "Streamed 2 days ago", *["2 years ago"] * 40)
    videos[0]["views"], videos[1]["views"] = "No", "1.2K"
    serve_youtube(internet, clip, videos, page_size=10)
    url = "https://www.youtube.com/@channel/videos"

    found = listed("youtube", url, published_after=days_ago(30), order="views")

    assert [video.view_count for video in found] == [1200, 7, 7, 7, 7, 7, 0]
    assert not internet.hits("/browse")
