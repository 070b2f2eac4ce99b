"""Recorded feeds, through the platform that their address belongs to and through `feed`."""

from datetime import UTC, datetime

import pytest

from crawler.errors import PermanentError
from tests.support.recordings import recorded


def test_a_media_rss_item_in_many_renditions_is_one_video(listed, internet):
    url = internet.route("s.ch9.ms/feed/mp4high", recorded("feed/channel9_media.rss.xml"))

    (video,) = listed("feed", url)

    assert video.title.startswith("Troubleshoot AKS cluster issues")
    assert (video.published_at, video.duration_s) == (datetime(2021, 2, 26, 20, tzinfo=UTC), 867)
    assert (video.direct, video.download_url[-4:], video.license) == (True, ".mp4", "unknown")


@pytest.mark.parametrize(("platform", "prefix"), [("vimeo", ""), ("feed", "vimeo-")])
def test_vimeos_feed_gives_its_videos_with_their_keys(listed, internet, platform, prefix):
    url = internet.route("vimeo.com/user110157601/videos/rss", recorded("feed/vimeo_media.rss.xml"))

    (video,) = listed(platform, url)

    assert video.video_id == f"{prefix}1013595996"
    assert video.published_at == datetime(2024, 9, 27, 16, 29, 11, tzinfo=UTC)
    assert video.download_url.endswith("b1b80eff69")


@pytest.mark.parametrize(("platform", "prefix"), [("youtube", ""), ("feed", "youtube-")])
def test_youtubes_feed_gives_its_videos(listed, internet, platform, prefix):
    feed = recorded("feed/youtube_channel.atom.xml")
    url = internet.route("www.youtube.com/feeds/videos.xml", feed)

    videos = listed(platform, f"{url}?user=Kurzgesagt")

    assert len({video.video_id for video in videos}) == feed.body.count(b"<entry>")
    assert videos[0].video_id == f"{prefix}zg40FHOAqC0"
    assert videos[0].published_at == datetime(2026, 1, 22, 15, 1, 42, tzinfo=UTC)
    assert all(video.view_count and not video.direct for video in videos)


@pytest.mark.parametrize("query", ["user=nobody", "channel_id=UCTGjY2I-ZUGnwVoWAGRd7XQ"])
def test_the_feed_of_a_missing_channel_is_final(listed, internet, query):
    page = recorded("feed/error_youtube_channel_404.html", 404)
    internet.answer = lambda request: page

    with pytest.raises(PermanentError) as raised:
        listed("youtube", f"https://www.youtube.com/feeds/videos.xml?{query}")
    assert raised.value.error_type == "unavailable"
