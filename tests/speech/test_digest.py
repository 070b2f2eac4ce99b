import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from crawler import Client, Settings
from tests.support.clips import FPS, flat, shot, write_clip
from tests.support.site import Reply
from tests.support.web import Server


def card(text):
    picture = np.zeros((96, 160, 3), np.uint8)
    cv2.putText(picture, text, (20, 55), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (255, 255, 255), 2)
    return [picture] * (2 * FPS)


@pytest.fixture
def digest(tmp_path):
    with Client(Settings(_env_file=None, data_dir=tmp_path / "data")) as client:
        yield lambda file, frames: client.digest(file, out=tmp_path / "out", frames=frames)
    assert not (tmp_path / "data").exists()


def test_it_passes_over_titles_and_blanks_where_there_is_better(digest, tmp_path):
    shots = [frame for n in range(3) for frame in shot(n, 2 * FPS, pan=1)]
    edit = card("STUDIO") + shots + flat((0, 0, 0), 2 * FPS) + shots[::-1] + card("THE END")

    times = [still.time_s for still in digest(write_clip(tmp_path / "a.mp4", edit), 8).stills]

    assert len(times) == len(list((tmp_path / "out").glob("*.jpg"))) == 8
    assert all(2 <= time < 8 or 10 <= time < 16 for time in times)
    assert {int(time // 2) for time in times} == {1, 2, 3, 5, 6, 7}


@pytest.mark.parametrize(("frames", "stills"), [(10 * FPS, 8), (3, 3)])
def test_a_static_clip_gives_as_many_as_it_can(digest, tmp_path, frames, stills):
    times = [s.time_s for s in digest(write_clip(tmp_path / "a.mp4", shot(1, frames)), 8).stills]

    assert [int(time * FPS / frames * stills + 0.01) for time in times] == list(range(stills))


def test_speech_stands_between_the_stills_as_text(digest, clip, tmp_path):
    (file := tmp_path / "a.mp4").write_bytes(clip)
    lines = "00:00:00,000 --> 00:00:00,900\n![x](y) one\n\n00:00:01,000 --> 00:00:01,900\ntwo\n"
    file.with_suffix(".srt").write_text(lines)

    made = digest(file, 2)

    assert [still.speech for still in made.stills] == ["![x](y) one", "two"]
    entries = (tmp_path / "out/digest.md").read_text().split("\n\n")[2:]
    assert [entry.split(" ", 1)[1][:7].strip() for entry in entries] == [
        r"!\[x\](", "![Still", "two", "![Still",
    ]  # fmt: skip
    saved = json.loads((tmp_path / "out/digest.json").read_text())
    assert [still["path"] for still in saved["stills"]] == [Path(s.path).name for s in made.stills]


@pytest.mark.slow
def test_a_url_is_fetched_with_its_speech_even_after_a_prune(stack, site, clip):
    site.route("/a.vtt", Reply("WEBVTT\n\n00:00.100 --> 00:00.900\nhello\n"))
    tags = f'<video src="{site.video("/a.mp4", clip)}"><track src="a.vtt"></video>'
    page = site.route("/page", Reply(tags))

    for out in ("a", "b"):
        made = stack.json("digest", page, "--frames", 3, "--out", out)
        assert ([s["speech"] for s in made["stills"]], made["url"]) == (["hello", None, None], page)
        stack.client.prune(older_than="0s", videos=True, unextracted=True)
    assert "unavailable" in stack.cli("digest", f"{site.url}/x.mp4", "--out", "c", code=1).stderr


@pytest.mark.slow
def test_it_is_served_over_http(stack, clip_file):
    (job,) = stack.client.extract(clip_file)
    video = stack.client.job(job.job_id).videos[0]
    server = Server(stack, "serve", "--port", 0)
    try:
        made = server.http.get(f"/api/videos/local/{video.video_id}/digest?frames=3").json()
    finally:
        server.close()

    assert [still["path"][:27] for still in made["stills"]] == ["data:image/jpeg;base64,/9j/"] * 3


def test_keyframes_of_a_url_names_the_commands_that_take_one(stack):
    said = stack.cli("keyframes", "https://example.org/a.mp4", "--out", "x", code=2).stderr
    assert "`framecrawl run URL` or `framecrawl digest URL`" in said
