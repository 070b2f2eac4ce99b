"""Ids and blocks that 0.1.0 made from signed or escaped addresses go on working."""

import hashlib
from urllib.parse import unquote, urlsplit

import pytest
from psycopg.types.json import Jsonb

from crawler.db.migrate import migration_files
from crawler.storage.layout import video_stem
from crawler.util.credentials import unsigned
from tests.support.addresses import SIGNED
from tests.support.clips import shot, write_clip
from tests.support.site import Reply
from tests.support.stack import Stack


@pytest.fixture
def old(tmp_path, services, empty_database, queue, offline):
    """A stack on the first schema. Its client and workers migrate it as they start."""
    stack = Stack(tmp_path, DATABASE_URL=empty_database, REDIS_URL=services.redis_url, **offline)
    stack.sql(migration_files()[0].read_bytes())
    yield stack
    stack.close()


def old_id(url):
    parts = urlsplit(url)
    address = f"//{parts.netloc}{unquote(parts.path)}" + (parts.query and f"?{parts.query}")
    return hashlib.sha256(address.encode()).hexdigest()[:20]


def hold(stack, platform, url, content, title=None, direct=True):
    video_id = old_id(url)
    file = stack.data_dir / "videos" / (path := f"{video_stem(platform, video_id)}.mp4")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    origin = {"video_id": video_id, "url": url, "direct": direct, "resolution": 720}
    stack.sql(
        "INSERT INTO videos (platform, video_id, title, url, path, size_bytes, origin) "
        "VALUES (%s, %s, %s, %s, %s, %s, %s)",
        *(platform, video_id, title, url, path, len(content), Jsonb(origin)),
    )
    return video_id


def block(stack, platform, url):
    statement = "INSERT INTO blocks (platform, video_id, address) VALUES (%s, %s, %s)"
    stack.sql(statement, platform, old_id(url), url)


def test_the_migration_takes_out_the_same_signatures_as_the_product(old):
    rests = [*SIGNED, "/a.mp4", "/a?token=1&&b#c=d", "/a?", "/a?Signature=1", "/a?hdnts=1#t"]
    urls = [f"https://a.example{rest}" for rest in rests]
    for url in urls:
        block(old, "feed", url)
    old.client.migrate()
    stored = old.sql("SELECT address FROM blocks ORDER BY created_at")
    assert [row["address"] for row in stored] == list(map(unsigned, urls))


@pytest.mark.slow
@pytest.mark.parametrize("query", ["Expires={0}&Signature=S{0}", "token=TOKEN{0}"])
def test_a_signed_video_keeps_its_id_and_a_forgotten_one_stays_out(old, site, clip, query):
    kept, forgotten = site.video("/kept.mp4", clip), site.video("/forgotten.mp4", clip)
    video_id = hold(old, "feed", f"{kept}?{query.format(1)}", clip, "Kept")
    block(old, "feed", f"{forgotten}?{query.format(1)}")
    old.worker("crawl")

    for read in (2, 3):
        entries = [
            {"url": f"{url}?{query.format(read)}", "title": title, "extra": f"<guid>{title}</guid>"}
            for url, title in ((kept, "Kept"), (forgotten, "Forgotten"))
        ]
        job = old.crawl(urls=[site.feed("/feed.xml", *entries)])
        assert [(video.video_id, video.new) for video in job.videos] == [(video_id, False)]
    assert site.hits(".mp4") == []
    assert "TOKEN1" not in job.model_dump_json()


@pytest.mark.slow
def test_an_escaped_address_keeps_its_id_and_the_plain_one_gets_its_own(old, site, clip):
    escaped, plain = site.video("/a%2Fb.mp4", clip), site.video("/a/b.mp4", clip)
    video_id = hold(old, "web", escaped, clip)
    old.worker("crawl")

    videos = {video.url: video for video in old.crawl(urls=[escaped, plain]).videos}
    assert (videos[escaped].video_id, videos[plain].new) == (video_id, True)
    assert [hit.path for hit in site.hits()] == ["/a/b.mp4"]


@pytest.mark.slow
def test_a_held_page_is_checked_once_for_what_it_shows_now(old, site, clip, tmp_path):
    other = write_clip(tmp_path / "other.mp4", shot(3) + shot(4)).read_bytes()
    pages = {}
    for name, now in (("same", clip), ("changed", other)):
        player = f'<html><video src="{site.video(f"/{name}.mp4", now)}"></video></html>'
        pages[name] = site.route(f"/{name}", Reply(player))
        hold(old, "web", pages[name], clip, direct=False)
    old.worker("crawl")

    for _ in range(2):
        ids = {video.url: video.video_id for video in old.crawl(urls=[*pages.values()]).videos}
        assert ids[pages["same"]] == old_id(pages["same"])
        assert ids[pages["changed"]] != old_id(pages["changed"])
    assert len(site.hits(".mp4")) == 2
