"""A download is the whole of what its source declared, at a rate that is of use."""

import asyncio

import pytest

from crawler.errors import PermanentError, TransientError
from tests.support.clips import shot, write_clip
from tests.support.site import Reply, as_video
from tests.support.streams import serve_hls

FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+skip_trailer+default_base_moof"}


def encoded(folder, frames):
    """The header, and each fragment."""
    movie = write_clip(folder / "part.mp4", frames, container_options=FRAGMENTED).read_bytes()
    starts = [at - 4 for at in range(len(movie)) if movie.startswith(b"moof", at)]
    return [movie[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)]


def serve_periods(site, *periods):
    """Each period is its seconds, its declared height, its header and its segments."""
    text = ""
    for number, (seconds, height, *parts) in enumerate(periods):
        header, *urls = (site.video(f"/{number}-{n}", part) for n, part in enumerate(parts))
        segments = "".join(f'<SegmentURL media="{url}"/>' for url in urls)
        text += (
            f'<Period duration="PT{seconds}S"><AdaptationSet mimeType="video/mp4">'
            f'<Representation id="v" codecs="avc1.64000a" bandwidth="1000" height="{height}">'
            f'<SegmentList><Initialization sourceURL="{header}"/>{segments}</SegmentList>'
            "</Representation></AdaptationSet></Period>"
        )
    manifest = f'<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static">{text}</MPD>'
    return site.route("/list.mpd", Reply(manifest, content_type="application/dash+xml"))


@pytest.mark.parametrize(
    ("size", "height"),
    [((160, 96), 96), ((80, 48), 48), ((80, 48), 96), ((320, 192), 192)],
    ids=["timestamps restart", "first is larger", "headers differ", "second is larger"],
)
async def test_periods_that_cannot_be_joined_are_a_final_error(
    download, site, tmp_path, size, height
):
    first = encoded(tmp_path, shot(1) + shot(2))
    second = encoded(tmp_path, shot(3, size=size) + shot(4, size=size))
    error = await download.failure(serve_periods(site, (2, 96, *first), (2, height, *second)))
    assert (type(error), error.error_type) == (PermanentError, "unsupported_stream")
    assert "2 periods" in str(error)


async def test_periods_of_one_encoding_arrive_whole(download, site, tmp_path):
    header, *parts = encoded(tmp_path, shot(1, 24) + shot(2, 24))
    url = serve_periods(site, (0.96, 96, header, *parts[:2]), (0.96, 96, header, *parts[2:]))
    facts = (await download(url)).facts
    assert (facts.duration_s, facts.partial) == (pytest.approx(1.92), False)


def serve_playlist(site, *lines):
    playlist = "\n".join(["#EXTM3U", "#EXT-X-TARGETDURATION:10", *lines, "#EXT-X-ENDLIST"])
    return site.route("/list.m3u8", Reply(playlist, content_type="application/x-mpegurl"))


async def test_a_second_map_is_a_final_error_that_names_it(download, site, tmp_path):
    lines = []
    for seed in (1, 2):
        header, *parts = encoded(tmp_path, shot(seed))
        lines.append(f'#EXT-X-MAP:URI="{site.video(f"/header{seed}", header)}"')
        lines += ["#EXTINF:1,", site.video(f"/part{seed}", b"".join(parts)), "#EXT-X-DISCONTINUITY"]
    error = await download.failure(serve_playlist(site, *lines))
    assert (type(error), error.error_type) == (PermanentError, "unsupported_stream")
    assert "EXT-X-MAP" in str(error)
    assert "upgrade" not in str(error)


async def test_a_transport_stream_arrives_whole_across_a_discontinuity(download, site, stream):
    part = ["#EXTINF:3,", site.video("/part", stream)]
    saved = await download(serve_playlist(site, *part, "#EXT-X-DISCONTINUITY", *part))
    assert (saved.facts.duration_s, saved.facts.partial) == (pytest.approx(6), False)


async def test_segments_that_hold_less_than_their_playlist_declares_fail(download, site, stream):
    url = serve_hls(site, stream)
    playlist = site.routes["/list.m3u8"][0]
    playlist.body = playlist.body.replace("#EXTINF:1,", "#EXTINF:10,")
    error = await download.failure(url)
    assert (type(error), error.error_type) == (TransientError, "truncated")
    assert "0:03 of the 0:30" in str(error)


async def test_a_last_segment_stated_at_full_length_only_marks_the_video(download, site, stream):
    saved = await download(serve_playlist(site, "#EXTINF:10,", site.video("/part", stream)))
    assert saved.facts.notes == ["The download holds 0:03 of the 0:10 that its source declares."]


def drip(site, content=b"\0" * 10**5):
    for byte in content:
        if site.closing.wait(0.1):
            return
        yield bytes([byte])


@pytest.mark.slow
async def test_a_drip_is_given_up_as_a_file_a_page_a_segment_or_a_header(
    downloader_with, site, stream
):
    async def slow_headers(_reader, writer):
        writer.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not writer.is_closing():
            writer.write(b"a")
            await asyncio.sleep(0.1)

    download = downloader_with(stall_timeout_s=1)
    urls = [site.route("/a.mp4", as_video(drip(site))), site.route("/page", Reply(drip(site)))]
    urls.append(serve_hls(site, stream))
    site.route("/part1", as_video(drip(site)))
    server = await asyncio.start_server(slow_headers, "127.0.0.1", 0)
    urls.append(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/a.mp4")
    for error in await asyncio.gather(*map(download.failure, urls)):
        assert (type(error), error.error_type) == (PermanentError, "timeout")
        assert "kB a second" in str(error)
    server.close()


@pytest.mark.slow
async def test_a_slow_but_steady_download_is_kept(downloader_with, site, clip):
    def steadily():
        for start in range(0, len(clip), 700):
            site.closing.wait(0.1)
            yield clip[start : start + 700]

    saved = await downloader_with(stall_timeout_s=1)(site.route("/a.mp4", as_video(steadily())))
    assert saved.file.read_bytes() == clip
