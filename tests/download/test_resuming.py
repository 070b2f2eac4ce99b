"""A cut reply is taken up where it ended, but only if the file is still the same."""

import re

import pytest

from crawler.errors import ThrottledError, TransientError
from tests.support.site import Reply
from tests.support.streams import serve_hls

TAG = {"ETag": '"one"'}
DATE = {"Last-Modified": "Mon, 05 Jan 2026 10:00:00 GMT"}


def cutting(content, headers, *, after=None, takes_ranges=True):
    """Ends each reply after 40% of the file. Like many servers, it ignores `If-Range`."""

    def reply(request):
        asked = takes_ranges and re.match(r"bytes=(\d+)-(\d*)", request.headers.get("range", ""))
        start, end = (int(asked[1]), int(asked[2] or len(content) - 1)) if asked else (0, None)
        body = content[start : end and end + 1]
        stated = {"Content-Length": len(body)} | headers
        if asked:
            stated["Content-Range"] = f"bytes {start}-{end}/{len(content)}"
        sent = body[: len(content) * 2 // 5 if after is None else after]
        return Reply([sent], 206 if asked else 200, "video/mp4", stated)

    return reply


@pytest.mark.parametrize("headers", [TAG, DATE, DATE | {"ETag": 'W/"one"'}])
async def test_a_file_arrives_in_one_try_and_one_turn(download, site, clip, headers):
    turns = []

    async def take_turn(host):
        turns.append(host)

    saved = await download(site.route("/a.mp4", cutting(clip, headers)), take_turn=take_turn)

    assert saved.file.read_bytes() == clip
    assert (len(site.hits()), len(turns)) == (3, 1)
    assert site.hits()[1].headers["if-range"] == headers.get("Last-Modified", '"one"')


async def test_a_segment_that_is_a_range_of_a_file_resumes_too(download, site, stream):
    url = serve_hls(site, stream)
    site.route("/all.ts", cutting(stream, TAG, after=len(stream) // 5))
    half = len(stream) // 376 * 188
    ranges = (f"{half}@0", f"{len(stream) - half}@{half}")
    parts = "".join(f"#EXTINF:1.5,\n#EXT-X-BYTERANGE:{each}\nall.ts\n" for each in ranges)
    site.route("/list.m3u8", Reply(f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n{parts}#EXT-X-ENDLIST\n"))

    assert (await download(url)).file.read_bytes() == stream


@pytest.mark.parametrize(
    ("first", "then", "requests"),
    [
        ({}, lambda clip: cutting(clip, {}), 1),
        ({"ETag": 'W/"one"'}, lambda clip: cutting(clip, {"ETag": 'W/"one"'}), 1),
        (TAG, lambda clip: cutting(clip, {"ETag": '"two"'}), 2),
        (DATE, lambda clip: cutting(clip + b"more", DATE), 2),
        (TAG, lambda clip: cutting(clip, TAG, takes_ranges=False), 2),
        (TAG, lambda clip: cutting(clip, TAG, after=0), 2),
        (TAG, lambda clip: cutting(clip, TAG, after=1), 31),
        (TAG, lambda clip: Reply(status=404), 2),
    ],
    ids=["no sign", "weak sign", "changed", "grown", "no ranges", "nothing", "crumbs", "gone"],
)
async def test_otherwise_the_try_ends(download, site, clip, first, then, requests):
    error = await download.failure(site.route("/a.mp4", cutting(clip, first), then(clip)))

    assert (type(error), error.error_type) == (TransientError, "network_error")
    assert len(site.hits()) == requests


async def test_a_refusal_to_go_on_pauses_the_host(download, site, clip):
    refusal = Reply(status=429, headers={"Retry-After": 90})
    error = await download.failure(site.route("/a.mp4", cutting(clip, TAG), refusal))

    assert (type(error), error.retry_after_s) == (ThrottledError, 90)
