"""A video is its content, not its address."""

import itertools
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import cv2
import pytest

from tests.support.clips import shot, write_clip
from tests.support.invariants import broken_invariants
from tests.support.site import Reply, Site, as_video
from tests.support.stack import eventually

pytestmark = pytest.mark.slow

BY = "https://creativecommons.org/licenses/by/4.0/"
BY_NC_ND = "https://creativecommons.org/licenses/by-nc-nd/4.0/"
SIGNATURES = {
    "cloudfront": "Expires={0}&Signature=S{0}&Key-Pair-Id=K",
    "token": "token=T{0}",
    "token with expiry": "exp={0}&access_token=T{0}",
}


@pytest.fixture(scope="module")
def other_clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("other") / "a.mp4", shot(3) + shot(4)).read_bytes()


@pytest.fixture(autouse=True)
def workers(stack):
    stack.worker("crawl")
    stack.worker("extract")


def entry(url, guid=None, title="An episode", licence=None, **fields):
    extra = "" if guid is None else f'<guid isPermaLink="false">{guid}</guid>'
    extra += f'<media:license href="{licence}"/>' if licence else ""
    return {"url": url, "title": title, "extra": extra, **fields}


def crawl_of(stack, site, *entries, **request):
    job = stack.finish(urls=[site.feed("/feed.xml", *entries)], **request)
    assert job.failures == []
    return job


def name_of(video):
    return f"{video.platform}:{video.video_id}"


def content_of(video):
    return Path(video.filepaths[0]).read_bytes()


def prune(stack):
    assert stack.client.prune(videos=True, older_than="0").videos


def extract_again(stack, video):
    (job,) = stack.client.extract(video=name_of(video), keyframes={"format": "png"})
    return stack.wait(job.job_id)


@pytest.mark.parametrize("query", SIGNATURES.values(), ids=SIGNATURES)
def test_an_entry_whose_signature_changes_is_one_video_and_stays_forgotten(
    stack, site, clip, query
):
    url, reads = site.video("/a.mp4", clip), itertools.count(1)

    def read(**request):
        return crawl_of(stack, site, entry(f"{url}?{query.format(next(reads))}", "1"), **request)

    (first,), (second,) = read().videos, read().videos
    assert (second.video_id, second.new, len(site.hits(".mp4"))) == (first.video_id, False, 1)

    prune(stack)
    assert extract_again(stack, first).status == "completed"
    assert "2" in str(site.hits(".mp4")[-1].query), "the newest address is the one that still works"

    stack.client.forget(name_of(first))
    assert read().searches[0].shortfall["forgotten"] == 1
    assert len(site.hits(".mp4")) == 2


def test_a_watch_takes_an_entry_once_whatever_changes_in_its_address(stack, site, clip):
    url = site.video("/a.mp4", clip)
    feed = site.feed("/feed.xml", entry(f"{url}?unheard_of=1", "1"))
    watch = stack.client.add_watch("w", {"urls": [feed]}, every="1d")
    (video,) = stack.wait(watch.last_job.job_id).videos

    def fire(read):
        site.feed("/feed.xml", entry(f"{url}?unheard_of={read}", "1"))
        return stack.wait(stack.client.run_watch("w").job_id)

    assert (fire(2).videos, len(stack.client.videos().videos)) == ([], 1)
    stack.client.forget(name_of(video))
    assert (fire(3).videos, stack.client.videos().videos) == ([], [])


@pytest.mark.parametrize("guid", ["same", "", None])
@pytest.mark.parametrize("name", ["token", "id"])
def test_a_parameter_that_names_the_file_keeps_entries_apart(
    stack, site, clip, other_clip, guid, name
):
    files = {"a": clip, "b": other_clip}
    url = site.route("/get.mp4", lambda request: as_video(files[request.query[name]]))
    job = crawl_of(stack, site, *(entry(f"{url}?{name}={key}", guid) for key in files))
    assert {content_of(video) for video in job.videos} == {clip, other_clip}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"guid": "1", "title": "Old"}, {"guid": "2", "title": "New"}),
        ({"guid": "1"}, {"guid": "2"}),
        ({"title": "Old"}, {"title": "New"}),
    ],
    ids=["guid and title", "guid", "title"],
)
def test_a_new_entry_at_an_old_address_is_a_new_video(stack, site, clip, other_clip, before, after):
    url, today = site.video("/latest.mp4", clip), datetime.now(UTC)
    first = entry(url, licence=BY, date=today - timedelta(1), **before)
    (old,) = crawl_of(stack, site, first).videos
    site.video("/latest.mp4", other_clip)
    entries = first, entry(url, licence=BY_NC_ND, date=today, **after)
    (new,) = crawl_of(stack, site, *entries).videos

    assert (new.new, new.license, content_of(new)) == (True, "CC-BY-NC-ND-4.0", other_clip)
    assert content_of(old) == clip
    assert [video.new for video in crawl_of(stack, site, *entries).videos] == [False]
    assert len(site.hits(".mp4")) == 2


def test_an_edited_entry_is_still_its_video(stack, site, clip):
    url = site.video("/a.mp4", clip)
    (old,) = crawl_of(stack, site, entry(url, "1", "Tpyo")).videos
    for _ in range(2):
        job = crawl_of(stack, site, entry(url, "2", "Typo"))
        assert [(video.video_id, video.new) for video in job.videos] == [(old.video_id, False)]
        assert job.children[0].videos[0].found_in == [f"{site.url}/feed.xml"]
    assert len(site.hits(".mp4")) == 2


def test_forgetting_one_video_of_an_address_neither_takes_nor_admits_another(
    stack, site, clip, other_clip, tmp_path
):
    url = site.video("/latest.mp4", clip)
    (old,) = crawl_of(stack, site, entry(url, "1")).videos
    site.video("/latest.mp4", other_clip)
    (new,) = crawl_of(stack, site, entry(url, "2")).videos
    assert [video.video_id for video in stack.client.forget(name_of(old)).videos] == [old.video_id]
    assert [video.video_id for video in crawl_of(stack, site, entry(url, "2")).videos] == [
        new.video_id
    ]

    site.video("/latest.mp4", clip)
    assert crawl_of(stack, site, entry(url, "3", "Once more")).videos == []
    site.video("/latest.mp4", write_clip(tmp_path / "third.mp4", shot(9)).read_bytes())
    assert crawl_of(stack, site, entry(url, "4")).counts.videos == 1


def test_a_page_whose_player_changes_gives_a_new_video(stack, site, clip, other_clip):
    def shown(source):
        page = site.route("/watch", Reply(f'<html><video src="{source}"></video></html>'))
        (video,) = stack.finish(urls=[page]).videos
        return video

    site.video("/a.mp4", clip)
    site.video("/b.mp4", other_clip)
    first, second = shown("/a.mp4"), shown("/b.mp4")
    assert (content_of(first), content_of(second), second.new) == (clip, other_clip, True)
    assert shown("/a.mp4?token=new").video_id == first.video_id
    assert shown("/b.mp4").video_id == second.video_id
    assert len(site.hits("b.mp4")) == 1


def test_a_pruned_video_is_found_on_a_page_where_it_has_moved(stack, site, clip, other_clip):
    def show(*names):
        players = "".join(f'<video src="/{name}.mp4"></video>' for name in names)
        return site.route("/gallery", Reply(f"<html>{players}</html>"))

    site.video("/a.mp4", clip)
    site.video("/b.mp4", other_clip)
    (video,) = stack.finish(urls=[show("a", "b")], num_videos=1).videos
    prune(stack)
    show("b", "a")
    assert content_of(extract_again(stack, video).videos[0]) == clip


def test_other_footage_never_takes_a_pruned_videos_details(stack, site, clip, other_clip):
    url = site.video("/latest.mp4", clip)
    (old,) = crawl_of(stack, site, entry(url, "1", "Old", BY)).videos
    prune(stack)
    site.video("/latest.mp4", other_clip)

    assert [failure.error_type for failure in extract_again(stack, old).failures] == [
        "video_changed"
    ]
    assert stack.client.video("feed", old.video_id).filepaths == []
    assert len(stack.client.frames().frames) == 2

    job = crawl_of(stack, site, entry(url, "1", "Old", BY_NC_ND), keyframes={"format": "png"})
    (new,) = job.videos
    assert (new.video_id != old.video_id, new.license) == (True, "CC-BY-NC-ND-4.0")


def test_a_plain_address_leads_to_what_it_held_last(stack, site, clip, other_clip):
    url = site.video("/latest.mp4", clip)
    (old,) = stack.finish(urls=[url]).videos
    prune(stack)
    site.video("/latest.mp4", other_clip)
    (new,) = stack.finish(urls=[url], keyframes={"format": "png"}).videos

    assert (new.video_id != old.video_id, content_of(new)) == (True, other_clip)
    assert stack.finish(urls=[url]).videos[0].video_id == new.video_id
    assert len(site.hits()) == 2
    assert len(stack.client.forget(url).videos) == 2


def test_a_pruned_video_that_was_encoded_again_is_still_itself(stack, site, clip, tmp_path):
    (video,) = stack.finish(urls=[site.video("/a.mp4", clip)]).videos
    prune(stack)
    rougher = write_clip(tmp_path / "a.mp4", shot(1) + shot(2), codec_options={"crf": "30"})
    site.video("/a.mp4", rougher.read_bytes())
    assert extract_again(stack, video).counts.keyframes == 2


def test_an_escaped_slash_is_another_address(stack, site, clip, other_clip):
    urls = [site.video("/a%2Fb.mp4", clip), site.video("/a/b.mp4", other_clip)]
    assert {content_of(video) for video in stack.crawl(urls=urls).videos} == {clip, other_clip}


def serve_formats(site, folder, seeds, heights):
    frames = [frame for seed in seeds for frame in shot(seed, size=(640, 360))]
    lines = ["#EXTM3U"]
    for height in heights:
        size = (height * 16 // 9, height)
        scaled = [cv2.resize(frame, size, interpolation=cv2.INTER_AREA) for frame in frames]
        part = site.video(f"/{height}.ts", write_clip(folder / "part.ts", scaled).read_bytes())
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{part}\n#EXT-X-ENDLIST\n"
        lines.append(f"#EXT-X-STREAM-INF:BANDWIDTH={height}000,RESOLUTION={size[0]}x{height}")
        lines.append(site.route(f"/{height}.m3u8", Reply(playlist, 200, "application/x-mpegurl")))
    return site.route("/all.m3u8", Reply("\n".join(lines), 200, "application/x-mpegurl"))


@pytest.mark.parametrize("first_job", ["full", "crawl"])
def test_a_larger_format_is_fetched_once(stack, site, tmp_path, first_job):
    url = serve_formats(site, tmp_path, (1, 2), (144, 360))
    small = stack.finish(urls=[url], resolution=144, job_type=first_job, collection="c")
    assert (small.videos[0].width, small.videos[0].height) == (256, 144)

    for resolution in (200, 1080, 1080, 2160, 144):
        job = stack.finish(urls=[url], resolution=resolution, collection="c")
        assert job.videos[0].video_id == small.videos[0].video_id
        expected = 144 if resolution == 200 else 360
        assert {still.height for still in job.children[0].keyframes} == {expected}
        assert job.videos[0].height == expected
    assert (len(site.hits("144.ts")), len(site.hits("360.ts"))) == (1, 1)
    site.requests.clear()
    stack.finish(urls=[url], resolution=2160)
    assert site.hits() == [], "a size is asked for once"
    assert {still.height for still in stack.client.frames(collection="c").frames} == {360}
    assert [c.keyframes for c in stack.client.job(small.job_id).children] == [
        child.keyframes for child in small.children
    ]
    eventually(lambda: not broken_invariants(stack.env["DATABASE_URL"], stack.data_dir))


def test_a_larger_format_of_other_footage_is_another_video(stack, site, tmp_path):
    url = serve_formats(site, tmp_path, (1, 2), (144, 360))
    (small,) = stack.finish(urls=[url], resolution=144).videos
    serve_formats(site, tmp_path, (3, 4), (144, 360))
    (large,) = stack.finish(urls=[url], resolution=1080).videos
    assert large.video_id != small.video_id
    assert stack.client.video("web", small.video_id).height == 144


def test_a_file_overwritten_during_its_decode_stores_nothing(stack, tmp_path):
    frames = (frame for seed in range(120) for frame in shot(seed, 12, size=(640, 360)))
    intact = write_clip(tmp_path / "intact.ts", frames, codec_options={"preset": "ultrafast"})
    file = Path(shutil.copy2(intact, tmp_path / "own.ts"))
    (job,) = stack.client.extract(file)
    eventually(lambda: list(stack.data_dir.glob("frames/.staging/*/stills/*")))
    shutil.copy2(intact, file)  # it ends as it began, but the decoder may have met its end early

    assert [failure.error_type for failure in stack.wait(job.job_id).failures] == ["file_changed"]
    assert stack.client.frames().frames == []
    assert stack.wait(stack.client.extract(file)[0].job_id).counts.keyframes > 100


def test_a_creator_belongs_to_the_host_of_the_feed(stack, site, clip):
    other = Site()
    feeds = [
        each.feed(
            "/feed.xml", {"url": site.video(f"/{n}.mp4", clip), "extra": "<author>admin</author>"}
        )
        for n, each in enumerate((site, other))
    ]
    hosts = [each.url.removeprefix("http://") for each in (site, other)]
    stack.finish(urls=feeds)

    refusal = stack.cli("forget", "--creator", "feed:admin", code=2).stderr
    assert all(f"feed:admin@{host}" in "".join(refusal.split()) for host in hosts)
    assert (len(stack.client.videos().videos), stack.client.blocks().blocks) == (2, [])

    assert len(stack.client.forget(creator=f"feed:Admin@{hosts[0]}").videos) == 1
    site.feed("/feed.xml", {"url": site.video("/2.mp4", clip), "extra": "<author>admin</author>"})
    assert [video.found_in for video in stack.finish(urls=feeds).videos] == [feeds[1:]]
    assert f"feed:admin@{hosts[0]}" in stack.cli("blocks").stdout

    stack.client.lift_block(creator=f"feed:admin@{hosts[0]}")
    assert stack.finish(urls=feeds).counts.videos == 2
    other.close()
