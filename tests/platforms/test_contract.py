"""What every route of every platform promises, against a mock of its site."""

from datetime import UTC, datetime, timedelta

import pytest

from crawler import FramecrawlError, Settings
from crawler.errors import ThrottledError
from crawler.platforms.registry import Registry
from tests.support.site import Reply
from tests.support.sites import all_mocks
from tests.support.sites.base import QUERY, SECRET, Entry

NOW = datetime.now(UTC).replace(microsecond=0)
RECENT = NOW - timedelta(days=2)


@pytest.fixture(params=all_mocks(), ids=lambda mock: f"{mock.platform}-{mock.route}")
def mock(request, internet, clip):
    return request.param(internet, clip)


@pytest.fixture
def search(mock, listed):
    return lambda **options: listed(mock.platform, mock.url or QUERY, env=mock.env, **options)


def pages_asked_for(mock):
    return [hit for hit in mock.internet.requests if hit.host + hit.path == mock.listing]


def test_every_platform_has_a_mock():
    platforms = {platform.name for platform in Registry(Settings(_env_file=None))}
    assert {mock.platform for mock in all_mocks()} == platforms


def test_paging_gives_every_result_in_order(mock, search):
    entries = [Entry(number, RECENT) for number in range(1, 9)]
    mock.serve(entries)

    assert [video.video_id for video in search()] == list(map(mock.video_id, entries))


def test_no_page_is_fetched_that_is_not_needed(mock, search):
    mock.serve([Entry(number, RECENT) for number in range(1, 9)])

    assert len(search(limit=2)) == 2
    assert len(pages_asked_for(mock)) == 1


def test_an_empty_page_is_no_results_and_no_error(mock, search):
    mock.serve([])

    assert search() == []
    assert pages_asked_for(mock)


def test_an_error_inside_a_200_is_never_taken_for_no_results(mock, search):
    mock.serve([Entry(1, RECENT)])
    reply = mock.error_inside_200()
    assert reply.status == 200
    mock.internet.route(mock.listing, reply)

    with pytest.raises(FramecrawlError):
        search()


def test_a_429_is_throttling(mock, search):
    mock.serve([Entry(1, RECENT)])
    mock.internet.route(mock.listing, Reply("Too Many Requests", 429, headers={"Retry-After": 70}))

    with pytest.raises(ThrottledError) as raised:
        search()
    # A search engine's wait says nothing about the other engines.
    assert raised.value.retry_after_s == (None if mock.route == "web_search" else 70)


@pytest.mark.slow
def test_a_crawl_outlasts_a_refusal_and_keeps_recent_and_undated_videos_once(mock, stack):
    first, old, undated = Entry(1, RECENT), Entry(2, NOW - timedelta(days=400)), Entry(3)
    last = Entry(4, RECENT - timedelta(hours=1))
    mock.serve([first, old, undated, first, last])
    mock.internet.routes[mock.listing].insert(0, Reply("", 429, headers={"Retry-After": "1"}))
    stack.worker("crawl", PAUSE_S=1, **mock.env)

    job = stack.crawl(**mock.request(), recency_days=30)

    assert (job.status, job.failures) == ("completed", [])
    videos = {video.video_id: video for video in job.videos}
    assert sorted(videos) == sorted(map(mock.video_id, (first, undated, last)))
    assert {video.platform for video in job.videos} == {mock.platform}
    assert videos[mock.video_id(first)].title == first.title
    assert abs(videos[mock.video_id(first)].published_at - RECENT) < timedelta(days=1)
    assert [search.route for search in job.searches] == [mock.route]
    files = [hit.path for hit in mock.internet.requests if hit.path.endswith((".mp4", ".webm"))]
    assert len(set(files)) == 3
    assert SECRET not in str(stack.logs()) + job.model_dump_json()
