"""Follows the weekly dataset of docs/watches.md, running the commands and the code shown."""

import re
import shlex
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import cv2
import pytest

from tests.support.clips import shot, write_clip
from tests.support.stack import BIN
from tests.support.web import Server

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs" / "watches.md").read_text()
SECTION = PAGE.partition("\n## A weekly dataset\n")[2].partition("\n## ")[0]
FEED = "https://example.org/espresso.rss"
LICENCE = '<media:license href="https://creativecommons.org/licenses/by/4.0/"/>'
SIZE = (320, 192)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", SECTION, re.DOTALL)


def film(*scenes):
    return [frame for scene in scenes for frame in shot(scene, size=SIZE)]


def reuploaded(frames):
    """Smaller, and between black bars."""
    shrunk = (cv2.resize(frame, (240, 144), interpolation=cv2.INTER_AREA) for frame in frames)
    return [cv2.copyMakeBorder(frame, 18, 18, 0, 0, cv2.BORDER_CONSTANT) for frame in shrunk]


def test_the_page_gives_a_second_week_of_only_new_and_distinct_frames(stack, site, tmp_path):
    entries = []

    def publish(title, frames, *, days_ago=0, **options):
        content = write_clip(tmp_path / f"{title}.mp4", frames, **options).read_bytes()
        url, date = site.video(f"/{title}.mp4", content), datetime.now(UTC) - timedelta(days_ago)
        entries.insert(0, {"url": url, "title": title, "date": date, "extra": LICENCE})
        site.feed("/espresso.rss", *entries)

    script = "".join(blocks("sh")).replace(FEED, f"{site.url}/espresso.rss")
    commands = [shlex.split(line) for line in script.splitlines()]
    assert {command[0] for command in commands} == {"framecrawl"}
    up, add, export, fire, export_again = (command[1:] for command in commands)

    publish("grinding", film(1, 2), days_ago=9)
    publish("tamping", film(3, 4), days_ago=8)
    server = Server(stack, *up, "--port", 0)
    try:
        assert "2 new videos, 4 stills" in stack.cli(*add).stdout
        stack.cli(*export)
        publish("pouring", film(5, 6, 7))
        publish("grinding-again", reuploaded(film(1, 2)), codec_options={"crf": "28"})
        site.requests.clear()
        assert "2 new videos, 5 stills" in stack.cli(*fire).stdout
        stack.cli(*export_again)
    finally:
        server.close()
    assert {hit.path for hit in site.hits(".mp4")} == {"/pouring.mp4", "/grinding-again.mp4"}
    assert len(list((tmp_path / "week-1").rglob("*.jpg"))) == 4

    (loading,) = blocks("python")
    report = "for f in frames: print(f['title'], f['shot'], f['license'], *f['image'].size)"
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")}
    loaded = subprocess.run(
        [BIN / "python", "-c", loading + report],
        cwd=tmp_path,
        env=stack.env | offline,
        capture_output=True,
        text=True,
    )
    assert loaded.returncode == 0, loaded.stderr
    first, *rows = loaded.stdout.splitlines()
    assert f"{site.url}/pouring.mp4" in first
    assert sorted(rows) == [f"pouring {number} CC-BY-4.0 320 192" for number in range(3)]
    assert "pouring" in (tmp_path / "week-2" / "ATTRIBUTION.txt").read_text()
