"""When a site changes, the failure names the cause, which yt-dlp may give only as a warning."""

import contextlib
import gzip
import json
import os
from pathlib import Path

import pytest

from crawler import Settings
from crawler.db.crawls.watches import _LASTING_ERRORS
from crawler.download.transfer import Transfer, download_options
from crawler.errors import FramecrawlError, PermanentError
from crawler.models.candidates import Candidate
from crawler.platforms.registry import Registry
from tests.support.site import Reply, as_json
from tests.support.youtube import SITE, serve_youtube, video_id

ID = video_id(1)
PLAYER = f"{SITE}/youtubei/v1/player"
MEDIA = f"https://media.googlevideo.com/{ID}.mp4"


def stream(itag, height, **address):
    kind = 'video/mp4; codecs="avc1.4d401f"'
    return {"itag": itag, "mimeType": kind, "width": height * 16 // 9, "height": height, **address}


def player(*streams, refusal=None):
    status = {"status": "UNPLAYABLE", "reason": refusal} if refusal else {"status": "OK"}
    details = {"videoId": ID, "title": "Pour", "lengthSeconds": "2"}
    formats = {"adaptiveFormats": streams}
    return as_json({"playabilityStatus": status, "videoDetails": details, "streamingData": formats})


@pytest.fixture(autouse=True)
def youtube(internet, clip):
    serve_youtube(internet, clip, [{"id": ID, "title": "Pour"}])
    internet.video(MEDIA.removeprefix("https://"), clip)
    config = {"PLAYER_JS_URL": "/s/player/0123abcd/player_ias.vflset/en_US/base.js"}
    internet.routes[f"{SITE}/watch"][0].body += f"<script>ytcfg.set({json.dumps(config)});</script>"


@pytest.fixture
def fetch(session_with, tmp_path):
    def run(own_id=ID, resolution=720, **fields):
        settings = Settings(_env_file=None)
        session = session_with("youtube", download_options(settings, resolution), **fields)
        video = Candidate(video_id=own_id, url=f"https://{SITE}/watch?v={own_id}")
        with contextlib.chdir(tmp_path):
            return Transfer(session, lambda _: None).run(Registry(settings).get("youtube"), video)

    return run


def assert_an_update_is_asked_for(fetch, cause, **options):
    with pytest.raises(PermanentError, match=f"{cause}.*`framecrawl update`") as raised:
        fetch(**options)
    assert raised.value.error_type == "needs_update"
    assert raised.value.error_type not in _LASTING_ERRORS


@pytest.mark.parametrize("streams", [[stream(136, 720)], []], ids=["no address", "no stream"])
def test_withheld_addresses_are_no_photo_post(fetch, internet, streams):
    internet.route(PLAYER, player(*streams))
    assert_an_update_is_asked_for(fetch, "withheld")


def test_nor_are_they_in_a_real_reply(fetch, internet):
    file = Path(os.environ.get("RECORDED_DIR", ""), "youtube/player_ok_with_captions.json.gz")
    if not file.exists():
        pytest.skip("RECORDED_DIR does not name the recorded replies")
    reply = json.loads(gzip.decompress(file.read_bytes()))
    streams = reply["streamingData"]["adaptiveFormats"]
    reply["streamingData"] = {"adaptiveFormats": [each | {"url": None} for each in streams]}
    internet.route(PLAYER, as_json(reply))

    assert_an_update_is_asked_for(fetch, "withheld", own_id=reply["videoDetails"]["videoId"])


@pytest.mark.slow
def test_a_failed_challenge_is_named(fetch, internet):
    def reply(request):
        uses_scripts = request.json()["context"]["client"]["clientName"].startswith(("WEB", "TV"))
        return player(*[stream(18, 360, url=f"{MEDIA}?n=riddle")] * uses_scripts)

    internet.route(PLAYER, reply)
    assert_an_update_is_asked_for(fetch, "JavaScript challenge")


@pytest.mark.parametrize(
    ("refusal", "error_type"),
    [
        ("Private video", "needs_credentials"),
        ("Sign in to confirm you're not a bot", "throttled"),
        ("This video has been removed by the uploader", "unavailable"),
    ],
)
def test_stale_cookies_are_named_where_they_are_the_cause(
    fetch, internet, tmp_path, refusal, error_type
):
    lines = (f".youtube.com\tTRUE\t/\tTRUE\t0\t{name}\tx\n" for name in ("LOGIN_INFO", "SAPISID"))
    (cookies := tmp_path / "cookies.txt").write_text(
        "# Netscape HTTP Cookie File\n" + "".join(lines)
    )
    reply = player(refusal=refusal)
    reply.headers["Set-Cookie"] = "LOGIN_INFO=; Domain=.youtube.com; Path=/; Max-Age=0"
    internet.route(PLAYER, reply)

    with pytest.raises(FramecrawlError) as raised:
        fetch(cookies_file=cookies)

    assert raised.value.error_type == error_type, raised.value
    assert ("no longer valid" in str(raised.value)) == (error_type != "unavailable")


@pytest.mark.parametrize(
    ("withheld", "resolution", "is_noted"), [(1, 720, True), (1, 360, False), (0, 720, False)]
)
def test_a_fall_to_360p_is_noted(fetch, internet, withheld, resolution, is_noted):
    internet.route(PLAYER, player(stream(18, 360, url=MEDIA), *[stream(136, 720)] * withheld))
    notes = fetch(resolution=resolution).facts.notes

    assert ["withheld" in note and "`framecrawl update`" in note for note in notes] == [
        True
    ] * is_noted


@pytest.mark.slow
def test_what_was_withheld_is_fetched_once_it_is_offered(stack, internet):
    url, small = f"https://{SITE}/watch?v={ID}", stream(18, 96, url=MEDIA)
    stack.worker("crawl")
    internet.route(PLAYER, player(stream(136, 720)))
    failed = stack.crawl(urls=[url])
    assert [failure.error_type for failure in failed.failures] == ["needs_update"]

    internet.route(PLAYER, player(small, stream(136, 720)))
    stack.client.retry(failed.job_id)
    assert "withheld" in stack.wait(failed.job_id).videos[0].notes[0]
    assert "withheld" in stack.crawl(urls=[url]).videos[0].notes[0]
    assert len(internet.hits(".mp4")) == 1

    internet.route(PLAYER, player(small, stream(136, 720, url=MEDIA)))
    assert stack.crawl(urls=[url]).videos[0].notes == []
    assert len(internet.hits(".mp4")) == 2


def test_an_archive_item_without_a_player_fails_once_and_says_so(session_with, internet):
    internet.route("archive.org/embed/item", Reply("<html></html>"))

    with pytest.raises(PermanentError, match="shows no player") as raised:
        session_with().extract("https://archive.org/details/item")

    assert raised.value.error_type not in _LASTING_ERRORS


def test_an_extractor_that_trips_over_a_reply_reports_a_changed_site(session_with, internet):
    internet.route("ajax.streamable.com/videos/dnd1", as_json([]))

    with pytest.raises(FramecrawlError, match="`framecrawl update`") as raised:
        session_with().extract("https://streamable.com/dnd1")

    assert raised.value.error_type == "site_error"
