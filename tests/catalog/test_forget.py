"""`forget` leaves nothing of a video or a creator, and keeps it out."""

import shutil
import threading
from pathlib import Path

import pytest

from crawler import InvalidInputError, NotFoundError
from tests.support.clips import shot, write_clip
from tests.support.invariants import broken_invariants
from tests.support.site import Reply
from tests.support.stack import eventually

pytestmark = pytest.mark.slow


def becomes_sound(stack):
    eventually(lambda: not broken_invariants(stack.env["DATABASE_URL"], stack.data_dir))


def forgotten_as_foretold(stack, *video, **creator):
    foretold = stack.client.forget(*video, **creator, dry_run=True)
    done = stack.client.forget(*video, **creator)
    differing = {"dry_run": True, "blocks": {"__all__": {"created_at"}}}
    assert done.model_dump(exclude=differing) == foretold.model_dump(exclude=differing)
    return done


def tables_that_mention(stack, text):
    tables = stack.sql("SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'")
    return [
        table["name"]
        for table in tables
        if stack.sql(f"SELECT 1 FROM {table['name']} t WHERE t::text ILIKE %s", f"%{text}%")
    ]


def test_a_forgotten_video_is_gone_and_stays_out_until_its_block_is_lifted(stack, site, clip):
    for kind in ("crawl", "extract", "full"):
        stack.worker(kind)
    url = site.video("/a.mp4", clip)
    feed = site.feed("/feed.xml", {"url": url, "title": "Regrets"}, site.video("/b.mp4", clip))
    crawl = stack.finish(urls=[feed], collection="mine")
    unsplit = stack.finish(urls=[feed], split=False)
    (child,) = [child for child in crawl.children if child.label == "Regrets"]
    stills = sum(file.stat().st_size for file in Path(child.frames_dir).iterdir())

    report = forgotten_as_foretold(stack, f"feed:{child.videos[0].video_id}")
    assert (report.keyframe_count, report.jobs, report.size_bytes) == (2, 1, len(clip) + stills)
    assert broken_invariants(stack.env["DATABASE_URL"], stack.data_dir) == []
    assert tables_that_mention(stack, "Regrets") == []
    left = stack.client.job(crawl.job_id)
    assert left.counts.model_dump() == {"videos": 1, "children": 1, "keyframes": 2, "failures": 0}
    assert left.child_job_id == left.children[0].job_id
    assert stack.client.job(unsplit.job_id).counts.keyframes == 2
    assert len(stack.client.videos(collection="mine").videos) == 1

    site.requests.clear()
    for result in (stack.finish(urls=[feed, url]), stack.client.preview({"urls": [feed, url]})):
        assert [video.title for video in result.videos] == ["b.mp4"]
        assert result.searches[0].shortfall["forgotten"] == 1
        assert [failure.error_type for failure in result.failures] == ["forgotten"]
    assert site.hits("a.mp4") == []
    assert tables_that_mention(stack, "Regrets") == []

    assert child.videos[0].video_id in stack.cli("blocks").stdout
    stack.cli("blocks", "--lift", f"feed:{child.videos[0].video_id}")
    assert stack.client.blocks().blocks == []
    assert stack.finish(urls=[url]).counts.keyframes == 2


def test_a_creator_is_forgotten_however_the_name_is_written(stack, site, clip):
    stack.worker("crawl")
    entries = [
        {"url": site.video(f"/{n}.mp4", clip), "extra": f"<author>{name}</author>"}
        for n, name in enumerate(["Émile", "Other", "ÉMILE", "@émile"])
    ]
    feed = site.feed("/feed.xml", *entries)
    stack.crawl(urls=[feed], num_videos=3)

    assert len(forgotten_as_foretold(stack, creator="feed:@Émile").videos) == 2
    assert tables_that_mention(stack, "mile") == ["blocks"]
    again = stack.crawl(urls=[feed, entries[0]["url"]])
    assert [video.creator for video in again.videos] == ["Other"]
    assert [failure.error_type for failure in again.failures] == ["forgotten"]

    lifted = stack.client.lift_block(creator="feed:émile").blocks
    assert [block.creator for block in lifted] == ["émile"]
    assert len(stack.crawl(urls=[feed]).videos) == 4


def test_a_feed_cannot_bring_a_sites_video_back_under_another_spelling(stack, site):
    stack.client.forget("https://www.youtube.com/watch?v=abc-DEF_123")
    entry = "<item><title>Again</title><link>https://youtu.be/abc-DEF_123</link></item>"
    document = f'<rss version="2.0"><channel><title>Links</title>{entry}</channel></rss>'
    feed = site.route("/feed.xml", Reply(document, content_type="application/rss+xml"))
    stack.worker("crawl")
    assert stack.crawl(urls=[feed]).searches[0].shortfall["forgotten"] == 1


def test_a_download_under_way_never_lands(stack, site, clip):
    gate = threading.Event()
    stack.worker("crawl")
    url = site.video("/a.mp4", clip, gate=gate)
    job_id = stack.submit(urls=[url])
    eventually(lambda: site.active_videos)
    stack.client.forget(url)
    gate.set()

    job = stack.wait(job_id)
    assert (job.videos, [failure.error_type for failure in job.failures]) == ([], ["forgotten"])
    becomes_sound(stack)
    assert stack.client.videos().videos == []


@pytest.mark.parametrize("split", [True, False])
def test_an_extraction_under_way_leaves_nothing(stack, site, tmp_path, split):
    long = write_clip(tmp_path / "long.mp4", [f for n in range(60) for f in shot(n)])
    for kind in ("crawl", "extract") if split else ("full",):
        stack.worker(kind)
    url = site.video("/a.mp4", long.read_bytes())
    job_id = stack.submit(urls=[url], split=split)
    eventually(lambda: stack.logs("extract.start"))
    stack.client.forget(url)

    job = stack.wait(job_id)
    assert job.tree_status == "completed"
    assert set(job.counts.model_dump().values()) == {0}
    becomes_sound(stack)
    assert stack.client.frames().frames == []


def test_a_users_file_stays_where_it_is_but_is_refused(copying_stack, clip_file, clip):
    stack = copying_stack
    own = Path(shutil.copy(clip_file, stack.folder / "own.mp4"))
    stack.client.extract(own)
    (video,) = stack.client.videos().videos

    assert forgotten_as_foretold(stack, f"local:{video.video_id}").size_bytes == len(clip)
    with pytest.raises(InvalidInputError, match="framecrawl blocks"):
        stack.client.extract(own)
    assert own.read_bytes() == clip
    assert stack.client.status().queues["extract"].backlog == 0
    assert broken_invariants(stack.env["DATABASE_URL"], stack.data_dir) == []


def test_marked_copies_are_named_and_stay(stack, site, clip):
    stack.worker("crawl")
    job = stack.crawl(urls=[site.video("/a.mp4", clip), site.video("/b.mp4", clip)])
    stack.sql("INSERT INTO video_copies (video_ref, copy_group) SELECT id, 1 FROM videos")
    gone, copy = job.videos

    shown = stack.cli("forget", gone.url).stdout
    assert copy.video_id in shown.partition("copies")[2]
    assert [video.video_id for video in stack.client.videos().videos] == [copy.video_id]


def test_what_names_no_video_is_refused(stack, site):
    for text in ("", "abc", "youtube:", "youtub:abc", "https://", "ftp://x/y.mp4", "\x00:\x00"):
        with pytest.raises(InvalidInputError):
            stack.client.forget(text)
    with pytest.raises(NotFoundError, match="PLATFORM:ID"):
        stack.client.forget(f"{site.url}/channel")
    with pytest.raises(NotFoundError):
        stack.client.lift_block("youtube:abc")
    assert (stack.client.blocks().blocks, site.requests) == ([], [])
