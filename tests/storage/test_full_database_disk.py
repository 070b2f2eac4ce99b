"""The disk of DATA_DIR, with the embedded database on it, really fills."""

import contextlib
from contextlib import closing

import pytest

from tests.support.stack import Stack
from tests.support.web import Server

pytestmark = pytest.mark.slow
PRUNE = ("prune", "--videos", "--jobs", "--logs", "--older-than", "0")


@pytest.fixture
def disk_bytes():
    return 120_000_000


@pytest.fixture
def cramped(small_disk, offline):
    with closing(Stack(small_disk, MIN_FREE_DISK_MB="0", **offline)) as stack:
        yield stack


def fill(disk):
    with contextlib.suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1_000_000))


def videos(stack):
    return sorted(file.stat().st_size for file in stack.data_dir.glob("videos/web/*"))


def test_prune_and_forget_start_each_time_the_disk_is_full(cramped, small_disk, site, clip):
    cramped.cli("run", url := site.video("/a.mp4", clip))
    fill(small_disk)
    complaint = cramped.cli("jobs", code=2).stderr
    assert "is full" in complaint
    assert "DATABASE_URL" not in complaint

    for arguments, left in ((["--dry-run"], [len(clip)]), ([], [])):
        assert cramped.json(*PRUNE, *arguments)["videos"] == 1
        assert videos(cramped) == left
        fill(small_disk)
    assert cramped.json("forget", url)["keyframe_count"] == 2


def test_prune_makes_room_in_a_folder_that_has_no_reserve(
    cramped, small_disk, site, clip, heavy_clip
):
    cramped.cli("run", site.video("/a.mp4", heavy_clip))
    cramped.cli("run", "--crawl-only", site.video("/b.mp4", clip))
    (cramped.data_dir / "services" / "reserve").unlink(missing_ok=True)
    fill(small_disk)
    prune = ("prune", "--videos", "--older-than")
    for harmless in (["1d"], ["0", "--dry-run"]):
        assert "is full" in cramped.cli(*prune, *harmless, code=2).stderr
    assert len(videos(cramped)) == 2

    report = cramped.json(*prune, "0")
    assert (report["videos"], report["video_bytes"]) == (1, len(heavy_clip))
    assert videos(cramped) == [len(clip)]
    assert sorted(len(video.filepaths) for video in cramped.client.videos().videos) == [0, 1]


def test_health_fails_while_submissions_do_and_prune_still_works(cramped, small_disk, site, clip):
    def submit():
        return http.post("/api/jobs", json={"queries": ["tea"]})

    cramped.cli("run", site.video("/a.mp4", clip))
    cramped.folder = small_disk.parent  # for the server's output
    with closing(Server(cramped)) as server:
        http = server.http
        assert http.get("/healthz").status_code == 200
        fill(small_disk)
        refusal = next(reply for _ in range(500) if (reply := submit()).status_code != 202)
        for reply in (refusal, http.get("/healthz")):
            assert (reply.status_code, reply.json()["error_type"]) == (503, "disk_full")
        assert cramped.json(*PRUNE)["videos"] == 1

        (small_disk / "ballast").unlink()
        assert (http.get("/healthz").status_code, submit().status_code) == (200, 202)
