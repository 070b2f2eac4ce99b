"""A new DATA_DIR is its owner's alone, whatever creates it."""

import os
import stat
from contextlib import closing

import pytest

from crawler import Settings
from crawler.local.services import runtime_dir
from crawler.storage.layout import Storage
from tests.support.stack import Stack, eventually
from tests.support.web import Server


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(folder):
    return stat.S_IMODE(folder.stat().st_mode)


def stage(settings):
    with Storage(settings).videos.staging():
        pass


@pytest.mark.parametrize("videos", [None, "deep/inside"])
@pytest.mark.parametrize(
    "create",
    [
        runtime_dir,
        stage,
        lambda settings: Storage(settings).videos.prepare(),
        lambda settings: Storage(settings).frames.free_mb(),
    ],
)
def test_each_part_creates_it_closed(tmp_path, create, videos):
    data_dir = tmp_path / "parent" / "data"
    create(Settings(_env_file=None, data_dir=data_dir, video_dir=videos and data_dir / videos))
    assert (mode(data_dir), mode(data_dir.parent)) == (0o700, 0o755)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["doctor", "demo", "worker crawl", "up --port 0", "dry run"])
def test_commands_create_it_closed_with_servers_and_videos_elsewhere(stack, site, clip, command):
    dry_run = ["crawl", "--dry-run", site.video("/a.mp4", clip)]
    arguments = dry_run if command == "dry run" else command.split()
    process = stack.spawn("framecrawl", *arguments, VIDEO_DIR=stack.folder / "videos")
    eventually(lambda: process.poll() is not None or stack.data_dir.exists())
    process.terminate()
    process.wait()
    assert mode(stack.data_dir) == 0o700


@pytest.mark.slow
def test_an_upload_creates_it_closed(stack, clip):
    with closing(Server(stack)) as server:
        server.http.post("/api/uploads?name=a.mp4", content=clip).raise_for_status()
    assert mode(stack.data_dir) == 0o700


@pytest.mark.slow
def test_doctor_names_an_open_one_and_leaves_it_as_it_is(tmp_path):
    def about_it():
        return [c for c in stack.json("doctor")["checks"] if c["name"] == "DATA_DIR"]

    with closing(Stack(tmp_path)) as stack:  # with embedded servers
        assert (about_it(), mode(stack.data_dir)) == ([], 0o700)
        stack.data_dir.chmod(0o750)
        (check,) = about_it()
        assert (check["status"], mode(stack.data_dir)) == ("warning", 0o750)
        assert f"chmod 700 {stack.data_dir}" in check["remedy"]
