"""Credentials are never shown, and what is left out always is."""

import av
import pytest

from tests.support.clips import shot, write_clip
from tests.support.site import Reply
from tests.support.web import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def server(stack):
    running = Server(stack, "up", "--extract-workers", 1, "--port", 0)
    yield running
    running.close()


def test_credentials_in_an_address_are_only_for_fetching(stack, site, clip, server):
    query = "?id=7&X-Amz-Signature=SECRET&access_token=SECRET"
    listed, dead = site.video("/listed.mp4", clip) + query, f"{site.url}/dead.mp4{query}"
    feed = site.feed("/feed.xml", {"url": listed, "title": "Listed"}) + query
    no_feed = site.route("/page.xml", Reply("<html></html>")) + query
    urls = [site.video("/a.mp4", clip) + query, feed, dead, no_feed]

    dry_run = stack.cli("crawl", *urls, "--dry-run", code=3)
    ran = stack.cli("watch", "add", "w", *urls, "--every", "1d", "--wait", code=3)
    assert {hit.query["access_token"] for hit in site.hits()} == {"SECRET"}
    (job,) = stack.client.jobs().jobs
    video, frame = stack.client.videos().videos[0], stack.client.frames().frames[0]
    assert video.url.endswith(".mp4?id=7")

    shown = {"dry run": dry_run.stdout + dry_run.stderr, "watch": ran.stdout + ran.stderr}
    commands = ["jobs", f"job {job.job_id}", f"lineage {job.job_id}", "watch list"]
    for command in (*commands, f"similar {frame.path}"):
        for flags in ([], ["--json"]):
            shown[command, *flags] = stack.spawn(
                "framecrawl", *command.split(), *flags
            ).stdout.read()
    paths = ["jobs", f"jobs/{job.job_id}", "videos", f"videos/{video.platform}/{video.video_id}"]
    for path in (*paths, "frames", f"frames/{frame.frame_id}"):
        for route in (f"/api/{path}", "/" if path == "jobs" else f"/{path}"):
            shown[route] = server.http.get(route).raise_for_status().text
    # As 0.1.0 stored them.
    stack.sql("UPDATE videos SET url = origin ->> 'url'")
    shown["stored whole"] = server.http.get("/api/videos").text
    stack.client.export(stack.folder / "set", collection="w", format="csv", keep_duplicates=True)
    for file in [*(stack.folder / "set").rglob("*.*"), *stack.data_dir.glob("logs/*")]:
        shown[file.name] = file.read_bytes().decode("latin-1")
    assert "ATTRIBUTION.txt" in shown
    assert [where for where, text in shown.items() if "SECRET" in text or not text] == []


def two_tracks(file):
    one = write_clip(file.with_name("one.mp4"), shot(1))
    with av.open(str(one)) as source, av.open(str(file), "w") as target:
        packets = [packet for packet in source.demux(video=0) if packet.size]
        tracks = [target.add_stream_from_template(source.streams.video[0]) for _ in range(2)]
        for original in packets:
            for track in tracks:
                packet = av.Packet(bytes(original))
                packet.pts, packet.dts, packet.stream = original.pts, original.dts, track
                packet.time_base, packet.is_keyframe = original.time_base, original.is_keyframe
                target.mux(packet)
    return file


def test_a_job_shows_what_its_file_lacks_and_what_was_left_out(stack, server, tmp_path):
    frames = shot(1, pan=2) + shot(2, pan=2) + shot(3, pan=2)
    cut = write_clip(tmp_path / "cut.mp4", frames, container_options={"movflags": "faststart"})
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])

    for file, is_partial, words in (
        (cut, True, "cut short"),
        (two_tracks(tmp_path / "two.mp4"), False, "2 video tracks"),
    ):
        output = stack.cli("extract", file, "--wait").stdout
        job = stack.client.job(stack.client.jobs().jobs[0].job_id)
        assert (job.partial, job.videos[0].partial) == (is_partial, is_partial)
        assert words in job.notes[0]
        for text in (
            output,
            stack.cli("job", job.job_id).stdout,
            stack.cli("lineage", job.job_id).stdout,
            server.http.get(f"/jobs/{job.job_id}").text,
            server.http.get(f"/videos/local/{job.videos[0].video_id}").text,
        ):
            assert words in " ".join(text.split())
            assert ("partial" in text.lower()) == is_partial


@pytest.mark.parametrize("flags", [[], ["--no-split"], ["--crawl-only"]], ids=str)
def test_a_download_shorter_than_its_listing_says_is_partial(stack, site, clip, flags):
    content = f'<media:content url="{site.video("/a.mp4", clip)}" type="video/mp4" duration="20"/>'
    feed = site.feed("/feed.xml", {"url": f"{site.url}/a.mp4", "extra": content})
    output = " ".join(stack.cli("run", feed, "--job-id", "j", *flags).stdout.split())

    job = stack.client.job("j")
    assert (job.partial, job.videos[0].partial) == (True, True)
    assert "(partial)" in output
    assert output.count("holds 0:02 of the 0:20") == 1
