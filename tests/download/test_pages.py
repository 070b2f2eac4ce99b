"""Pages as sites really write them give all their videos."""

import tempfile
from pathlib import Path

import pytest

from crawler.download.ytdlp import Permit
from crawler.models.plans import Criteria
from tests.download.conftest import nothing
from tests.support.site import Reply, Site, as_video
from tests.support.streams import serve_dash, serve_hls


@pytest.fixture
def videos_of(download):
    async def list_and_download(url):
        permit, listed = Permit(download.pool, download.settings), []

        async def wants_more(video):
            return not listed.append(video)

        await permit.list_videos(
            "web", url, Criteria(), is_query=False, take_turn=nothing, wants_more=wants_more
        )
        options = {"resolution": 720, "take_turn": nothing, "approve": nothing}
        return [
            await permit.download(
                "web", video, Path(tempfile.mkdtemp(dir=download.folder)), **options
            )
            for video in listed
        ]

    return list_and_download


def page(site, body, headers=None):
    html = f"<html><head><title>Talk</title></head>{body}</html>"
    return site.route("/posts/1", Reply(html, headers=headers or {}))


def jw(name, setup):
    return f'<div id="{name}"></div><script>jwplayer("{name}").setup({{{setup}}});</script>'


def contents(saved):
    return [each.file.read_bytes() for each in saved]


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('<video><source src="/stream.php?id=7"></video>', "video/mp4"),
        ('<video src="/stream.php?id=7"></video>', "text/html"),
        (jw("p", 'file: "/stream.php?id=7"'), "application/octet-stream"),
    ],
)
async def test_a_script_may_serve_the_file(videos_of, site, clip, body, content_type):
    site.route("/stream.php", Reply(clip, content_type=content_type))
    (saved,) = await videos_of(page(site, body))

    assert saved.file.read_bytes() == clip
    assert saved.video.title.startswith("Talk")


async def test_a_script_may_serve_a_playlist(videos_of, site, stream):
    serve_hls(site, stream)
    site.route("/stream.php", *site.routes["/list.m3u8"])
    url = page(site, '<video><source src="/stream.php?id=7"></video>')

    assert contents(await videos_of(url)) == [stream]


@pytest.mark.parametrize(
    "body",
    [
        '<base href="/media/"><video src="a.mp4"></video>',
        "<BASE target=_top HREF=../media/index.html><video><source src=a.mp4></video>",
        '<!-- <base href="/old/"> --><base href="/media/">' + jw("p", r'"file": ".\/a.mp4"'),
        '<base href="http://[broken/"><video src="/media/a.mp4"></video>',
    ],
)
async def test_sources_are_found_from_the_pages_base(videos_of, site, clip, body):
    site.video("/media/a.mp4", clip)
    url = page(site, body)

    assert contents(await videos_of(url)) == [clip]
    assert site.hits("a.mp4")[0].headers.get("referer", url) == url


VIDEO_JS = '<script>var p = videojs("v"); p.src({src: "/b.mp4", type: "video/mp4"});</script>'


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ('<video src="/a.mp4"></video>' + jw("p", 'file: "/b.mp4"'), "ab"),
        (jw("p", 'file: "/a.mp4"') + "\n" + jw("q", 'sources: [{file: "/b.mp4"}]'), "ab"),
        (jw("p", 'file: "/a.mp4"') + jw("q", 'file: "/b.mp4"'), "ab"),
        ('<video src="/a.mp4"></video>' + VIDEO_JS, "ab"),
        ('<video src="/a.mp4"></video>' + jw("p", 'file: "/a.mp4"'), "a"),
    ],
    ids=["tag and JW", "two JW", "two JW on a line", "tag and Video.js", "a fallback"],
)
async def test_every_player_gives_its_video_once(videos_of, site, clip, stream, body, names):
    files = {"a": clip, "b": stream}
    for name, content in files.items():
        site.video(f"/{name}.mp4", content)
    saved = await videos_of(page(site, body))

    assert sorted(contents(saved)) == sorted(files[name] for name in names)
    assert all(each.video.title.startswith("Talk") for each in saved)


def require_token(site):
    def guarded(reply):
        return lambda request: reply if request.query.get("token") == "a+b" else Reply(status=403)

    for path, (reply,) in list(site.routes.items()):
        site.route(path, guarded(reply))


@pytest.mark.parametrize("kind", ["list.m3u8", "master.m3u8", "list.mpd"])
async def test_a_manifests_token_opens_what_it_lists(download, site, stream, fragments, kind):
    content = fragments if kind == "list.mpd" else stream
    (serve_dash if kind == "list.mpd" else serve_hls)(site, content)
    site.route("/master.m3u8", Reply("#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nlist.m3u8?v=1\n"))
    require_token(site)

    assert (await download(f"{site.url}/{kind}?token=a%2Bb")).file.read_bytes() == content
    assert sum("token" not in hit.query for hit in site.hits()) == 1


async def test_a_token_goes_to_no_other_server_and_to_none_unasked(download, site, stream):
    await download(serve_hls(site, stream) + "?token=a%2Bb")
    assert not any(hit.query for hit in site.hits("/part0"))

    other = Site()
    url = serve_hls(site, stream, segments_on=other)
    require_token(other)
    await download.failure(f"{url}?token=a%2Bb")
    other.close()
    assert not any(hit.query for hit in other.hits())


@pytest.mark.parametrize(
    ("disposition", "title"),
    [
        ('attachment; filename="Summer 2.0.mp4"', "Summer 2.0"),
        ("attachment; filename=x.mp4; filename*=UTF-8''Caf%C3%A9.mp4", "Café"),
        ('inline; filename="../Café.webm"'.encode().decode("latin-1"), "Café"),
        ("attachment", "get"),
    ],
)
async def test_a_file_is_titled_as_the_server_names_it(videos_of, site, clip, disposition, title):
    headers = {"Content-Disposition": disposition}
    url = site.route("/get", Reply(clip, 200, "application/octet-stream", headers))

    assert [each.video.title for each in await videos_of(f"{url}?id=7")] == [title]


@pytest.mark.parametrize(
    ("said", "opts_out"),
    [
        ("noai", True),
        ("noindex, max-snippet: 20, NoImageAI", True),
        ("otherbot: noindex, framecrawl: noai", True),
        ("otherbot: noai, noimageai", False),
        ("noindex, nofollow", False),
    ],
)
async def test_a_file_can_opt_out_of_ai_use(download, site, clip, said, opts_out):
    url = site.route("/a.mp4", Reply(clip, 200, "video/mp4", {"X-Robots-Tag": said}))

    assert (await download(url)).video.ai_opt_out == opts_out


@pytest.mark.parametrize(
    ("tag", "headers"),
    [
        ("", {"X-Robots-Tag": "otherbot: noindex", "x-robots-tag": "noai"}),
        ('<meta content="noai, noimageai" name="robots">', {}),
    ],
)
async def test_a_page_can_opt_out_for_its_video(download, site, clip, tag, headers):
    site.route("/a.mp4", as_video(clip))
    url = page(site, f'{tag}<video src="/a.mp4"></video>', headers)

    assert (await download(url)).video.ai_opt_out
