"""Which platform a URL belongs to, and which video it names."""

from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler import Settings
from crawler.platforms.registry import Registry
from crawler.platforms.sites.peertube import _BASE58, full_uuid
from crawler.util.urls import clean_url, looks_like_url, url_id

REGISTRY = Registry(Settings(_env_file=None))
UUID_1 = "a44521d0-0fb8-4ade-8002-3385545c3318"


def locate(url):
    platform = REGISTRY.claimant(clean_url(url))
    video = platform and platform.video_at(clean_url(url))
    return platform and platform.name, video and video.video_id


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.youtube.com/watch?list=PL1&v=-abcdefghij", ("youtube", "-abcdefghij")),
        ("youtu.be/-abcdefghij?si=x", ("youtube", "-abcdefghij")),
        ("https://M.YouTube.com/shorts/-abcdefghij", ("youtube", "-abcdefghij")),
        ("https://www.youtube-nocookie.com/embed/-abcdefghij", ("youtube", "-abcdefghij")),
        ("https://www.youtube.com/embed/videoseries?list=PL1", ("youtube", None)),
        ("https://www.youtube.com/embed/live_stream?channel=UC1", ("youtube", None)),
        ("https://www.youtube.com/live/-abcdefghij?feature=share", ("youtube", "-abcdefghij")),
        ("https://music.youtube.com/watch?v=-abcdefghij", ("youtube", "-abcdefghij")),
        ("https://www.youtube.com/@someone", ("youtube", None)),
        ("https://www.youtube.com/feeds/videos.xml?channel_id=UC1", ("youtube", None)),
        ("https://notyoutube.com/watch?v=-abcdefghij", (None, None)),
        ("https://tube.example/w/mhvXdrZT4jP5T8vBxuvm75", ("peertube", UUID_1)),
        (f"https://tube.example/videos/embed/{UUID_1.upper()}", ("peertube", UUID_1)),
        ("https://tube.example/video-channels/news/videos", ("peertube", None)),
        ("https://shop.example/c/shoes", (None, None)),
        ("https://example.org/news.RSS?page=2", ("feed", None)),
        ("https://example.org/a.mp4", ("web", url_id("https://example.org/a.mp4"))),
    ],
)
def test_each_spelling_finds_its_platform_and_id(url, expected):
    assert locate(url) == expected


@given(st.uuids())
def test_a_short_peertube_id_spells_its_uuid(uuid: UUID):
    short = "".join(_BASE58[uuid.int // 58**place % 58] for place in reversed(range(22)))
    assert full_uuid(short) == str(uuid)


def test_an_address_keeps_its_id_through_harmless_changes_only():
    plain = url_id("https://example.org/a b.mp4?id=1")
    assert url_id("http://EXAMPLE.org:80/a%20b.mp4?utm_source=x&id=1#t=3") == plain
    assert url_id("https://example.org/a b.mp4?id=2") != plain
    assert url_id("https://example.org/other/a b.mp4?id=1") != plain


@pytest.mark.parametrize("query", ["espresso machine", "booking.com", "AC/DC", "node.js tutorial"])
def test_a_query_is_not_taken_for_a_url(query):
    assert not looks_like_url(query)


@given(
    st.sampled_from(
        ["https://youtube.com/", "https://youtu.be/", "https://a.example/w/", "http://"]
    ),
    st.text(),
)
def test_any_url_is_refused_clearly_or_placed_without_error(prefix, rest):
    try:
        url = clean_url(prefix + rest)
    except ValueError:
        return
    name, video_id = locate(url)
    assert video_id is None or name is not None
    assert len(url_id(url)) == 20
