"""A feed or a page calls a site's video SITE-ID."""

from html import escape

from crawler import Settings
from crawler.db.catalog.blocks import aliases_of
from crawler.models.candidates import Candidate
from crawler.platforms.registry import SITES, Registry
from tests.support.site import Reply

UUID = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
LINKS = {
    "youtube": ("https://youtu.be/dQw4w9WgXcQ", "dQw4w9WgXcQ"),
    "tiktok": ("https://www.tiktok.com/@a/video/7106594312292453675", "7106594312292453675"),
    "instagram": ("https://www.instagram.com/reel/Chunk8-jurw/", "Chunk8-jurw"),
    "bilibili": ("https://www.bilibili.com/video/BV13x41117TL", "BV13x41117TL"),
    "dailymotion": ("https://www.dailymotion.com/video/x5kesuj", "x5kesuj"),
    "vimeo": ("https://vimeo.com/56015672", "56015672"),
    "archive": ("https://archive.org/details/Cops1922", "Cops1922"),
    "commons": ("https://commons.wikimedia.org/w/index.php?curid=123", "123"),
    "peertube": (f"https://tube.example/videos/watch/{UUID}", UUID),
}


def linked_id(platform, url, **fields):
    linking = Registry(Settings(_env_file=None)).get(platform)
    return linking.under_site_id(Candidate(video_id="other", url=url, **fields)).video_id


def test_a_feed_lists_every_sites_video_under_the_id_that_forget_looks_for(listed, internet):
    links = [LINKS[site.name][0] for site in SITES]
    items = "".join(f"<item><link>{escape(link)}</link></item>" for link in links)
    internet.route(
        "blog.example/a.rss", Reply(f'<rss version="2.0"><channel>{items}</channel></rss>')
    )

    ids = {video.url: video.video_id for video in listed("feed", "https://blog.example/a.rss")}

    for site, (url, own_id) in LINKS.items():
        assert ("feed", ids[url]) in zip(*aliases_of(site, own_id), strict=True)
        assert linked_id("web", url) == ids[url]


def test_an_attached_file_takes_the_id_of_its_page_only_on_the_same_host():
    page = LINKS["peertube"][0]

    assert linked_id("feed", page, media_url="https://tube.example/1.mp4") == f"peertube-{UUID}"
    assert linked_id("feed", page, media_url="https://blog.example/1.mp4") == "other"


def test_the_files_of_one_archive_item_stay_apart():
    page, file = LINKS["archive"][0], "https://archive.org/download/Cops1922/2.mp4"

    assert linked_id("feed", page, media_url=file) == "archive-Cops1922/2.mp4"
