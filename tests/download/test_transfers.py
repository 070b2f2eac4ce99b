"""A download counts only once it is a whole video."""

import asyncio
import itertools
import random

import pytest

from crawler import Settings
from crawler.download.transfer import download_options
from crawler.errors import PermanentError, ThrottledError, TransientError
from tests.support.clips import shot, write_audio, write_clip
from tests.support.site import Reply, as_json, as_video
from tests.support.streams import serve_dash, serve_hls

ERROR_PAGE = "<html><body>Something went wrong.</body></html>"


def outcome(error):
    return type(error), error.error_type


def page_with(site, media):
    return site.route("/watch", Reply(f'<html><video src="{media}"></video></html>'))


def trickle(site):
    while not site.closing.wait(0.02):
        yield b"\0"


@pytest.fixture(params=["hls", "dash"])
def segmented(request, site, stream, fragments):
    if request.param == "hls":
        return serve_hls(site, stream), stream
    return serve_dash(site, fragments), fragments


async def test_segments_are_joined_into_one_video(download, segmented):
    url, content = segmented
    assert (await download(url)).file.read_bytes() == content


@pytest.mark.parametrize(
    "reply",
    [Reply(status=404), Reply(ERROR_PAGE), as_video(random.Random(1).randbytes(376)), Reply()],
    ids=["missing", "html", "junk", "empty"],
)
async def test_one_bad_segment_fails_the_try(download, site, segmented, reply):
    site.route("/part1", reply)
    assert outcome(await download.failure(segmented[0])) == (TransientError, "truncated")


async def test_a_throttled_segment_is_not_asked_for_again(download, site, stream):
    url = serve_hls(site, stream)
    site.route("/part1", Reply(status=429, headers={"Retry-After": 90}))
    error = await download.failure(url)
    assert (type(error), error.retry_after_s, len(site.hits("/part1"))) == (ThrottledError, 90, 1)


@pytest.mark.parametrize(("status", "error_type"), [(429, "throttled"), (500, "http_error")])
async def test_a_manifest_that_fails_to_load_is_not_taken_for_no_video(
    download, site, status, error_type
):
    url = page_with(site, site.route("/list.m3u8", Reply(status=status)))
    assert (await download.failure(url)).error_type == error_type


@pytest.mark.parametrize("embedded", [False, True])
async def test_a_live_playlist_is_reported_as_live(download, site, stream, embedded):
    url, seen = serve_hls(site, stream, ended=False), []

    async def approve(video):
        seen.append(video.live)

    error = await download.failure(page_with(site, url) if embedded else url, approve=approve)
    assert outcome(error) == (PermanentError, "not_yet_available")
    assert seen[-1]
    assert not site.hits("/part0")


async def test_a_stream_that_needs_ffmpeg_is_refused(download, site, stream):
    url = serve_hls(site, stream, tags='#EXT-X-KEY:METHOD=SAMPLE-AES,URI="/key"')
    assert outcome(await download.failure(url)) == (PermanentError, "unsupported_stream")
    assert {hit.path for hit in site.hits()} == {"/list.m3u8"}


async def test_a_connection_dropped_midway_is_transient(download, site, clip):
    half = Reply([clip[: len(clip) // 2]], 200, "video/mp4", {"Content-Length": len(clip)})
    error = await download.failure(site.route("/a.mp4", half))
    assert outcome(error) == (TransientError, "network_error")


@pytest.mark.parametrize("kind", ["clip", "stream", "fragments"])
async def test_with_no_stated_length_the_file_itself_shows_a_drop(download, site, request, kind):
    content = request.getfixturevalue(kind)
    url = site.route("/a.mp4", as_video([content[:-101]]), as_video([content]))
    assert outcome(await download.failure(url)) == (TransientError, "truncated")
    assert (await download(url)).file.read_bytes() == content


async def test_a_recording_that_stops_inside_a_packet_is_kept_when_all_of_it_came(
    download, site, stream
):
    assert (await download(site.video("/a.ts", stream[:-101]))).file.read_bytes() == stream[:-101]


async def test_a_file_that_ends_before_its_index_does_is_not_kept(download, site, tmp_path):
    file = write_clip(tmp_path / "a.mp4", shot(1), container_options={"movflags": "faststart"})
    error = await download.failure(site.video("/a.mp4", file.read_bytes()[:-200]))
    assert outcome(error) == (TransientError, "truncated")
    assert str(error).startswith("The download ends before")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (as_video(ERROR_PAGE), (PermanentError, "invalid_video")),
        (Reply(ERROR_PAGE), (PermanentError, "unsupported_url")),
        (as_video(b""), (TransientError, "truncated")),
        (as_video(itertools.repeat(bytes(2**16))), (PermanentError, "too_large")),
        (Reply(itertools.repeat(b"<html>" * 2**16)), (PermanentError, "too_large")),
        (
            Reply([bytes(9999)], 200, "video/mp4", {"Content-Length": 10**9}),
            (PermanentError, "too_large"),
        ),
    ],
    ids=["html as video", "html", "empty", "endless video", "endless page", "huge"],
)
async def test_what_is_no_video_or_has_no_end_is_refused(download, site, reply, expected):
    assert outcome(await download.failure(site.route("/a.mp4", reply))) == expected


async def test_the_byte_cap_adds_up_small_segments(download, site):
    url = serve_hls(site, bytes(1_500_000))
    assert outcome(await download.failure(url)) == (PermanentError, "too_large")


async def test_an_endless_trickle_meets_the_time_cap(download, site):
    error = await download.failure(site.route("/a.mp4", as_video(trickle(site))), timeout_s=0.5)
    assert outcome(error) == (TransientError, "timeout")
    assert "DOWNLOAD_TIMEOUT_S" in str(error)


async def test_waiting_for_a_turn_does_not_use_up_the_time_cap(download, site, clip, monkeypatch):
    loop = asyncio.get_running_loop()

    async def wait_an_hour(_host):
        now = loop.time
        monkeypatch.setattr(loop, "time", lambda: now() + 3600)
        await asyncio.sleep(0.01)

    assert (await download(site.video("/a.mp4", clip), take_turn=wait_an_hour)).file.is_file()


@pytest.mark.parametrize("content_type", ["video/mp4", "audio/mp4"])
async def test_a_post_that_arrives_as_audio_is_final(download, site, tmp_path, content_type):
    sound = write_audio(tmp_path / "photo.mp4", cover_art=True).read_bytes()
    error = await download.failure(site.route("/post", Reply(sound, content_type=content_type)))
    assert outcome(error) == (PermanentError, "no_video_stream")


async def test_leftovers_and_a_configuration_file_change_nothing(download, site, clip, tmp_path):
    for name in ("video.mp4.part", "video.mp4"):
        (tmp_path / name).write_bytes(b"other content")
    (tmp_path / "yt-dlp.conf").write_text("--skip-download --user-agent configured\n")
    saved = await download(site.video("/a.mp4", clip), folder=tmp_path)

    (hit,) = site.hits()
    assert saved.file.read_bytes() == clip
    assert "range" not in hit.headers
    assert hit.headers["user-agent"] != "configured"


def test_an_address_starting_with_a_dash_is_no_option(session_with):
    with pytest.raises(PermanentError, match="'--version' is not a valid URL"):
        session_with().extract("--version")


@pytest.mark.parametrize(
    ("offered", "chosen"),
    [
        ("board sound rtmp 360 720 1080", "720"),
        ("board sound rtmp 1080", "1080"),
        ("360 portrait 1080", "portrait"),
        ("board sound unlabelled", "unlabelled"),
        ("board sound rtmp", None),
        ("240 768", "768"),
        ("144 1440", "1440"),
        ("480 1080", "480"),
        ("360 720-sr", "360"),
        ("720-sr", "720-sr"),
        ("unlabelled 1080", "1080"),
        ("damaged 360", "360"),
        ("720 vp9", "720"),
        ("360 vp9", "vp9"),
        ("wide 1080", "wide"),
    ],
)
def test_the_format_is_one_picture_stream_near_the_resolution(session_with, site, offered, chosen):
    formats = {
        "board": {"protocol": "mhtml", "ext": "mhtml", "height": 720},
        "sound": {"vcodec": "none", "acodec": "aac"},
        "rtmp": {"protocol": "rtmp", "height": 720, "vcodec": "h264"},
        "portrait": {"width": 720, "height": 1280},
        "unlabelled": {"protocol": "m3u8_native"},
        "720-sr": {"height": 720, "vcodec": "h264"},
        "damaged": {"height": 720, "preference": -10},
        "vp9": {"height": 720, "vcodec": "vp9"},
        "wide": {"width": 1280},
    } | {
        str(n): {"height": n, "vcodec": "h264", "acodec": "none"}
        for n in (144, 240, 360, 480, 720, 768, 1080, 1440)
    }
    info = {"id": "a", "title": "a", "extractor": "test"}
    info["formats"] = [
        {"format_id": name, "url": f"{site.url}/{name}.mp4", **formats[name]}
        for name in offered.split()
    ]
    session = session_with(options=download_options(Settings(_env_file=None), 720))

    def choose():
        with session.classified():
            return session.ydl.process_ie_result(info, download=False)["format_id"]

    if chosen:
        assert choose() == chosen
    else:
        with pytest.raises(PermanentError, match="no picture"):
            choose()


async def test_files_pages_and_segments_are_fetched_under_our_own_name(
    download, session_with, site, clip, stream
):
    await download(site.video("/a.mp4", clip))
    await download(page_with(site, "/a.mp4"))
    await download(serve_hls(site, stream))
    session_with().get(site.feed("/feed.xml"))
    assert {hit.headers["user-agent"].partition("/")[0] for hit in site.hits()} == {"framecrawl"}


def test_a_site_extractor_keeps_its_own_user_agent(session_with, internet):
    uuid = "a44521d0-0fb8-4ade-8002-3385545c3318"
    internet.route(f"/api/v1/videos/{uuid}/", as_json({"name": "A", "files": []}))
    assert session_with().extract(f"peertube:tube.example:{uuid}")["title"] == "A"
    assert {hit.headers["user-agent"].partition("/")[0] for hit in internet.hits()} == {"Mozilla"}
