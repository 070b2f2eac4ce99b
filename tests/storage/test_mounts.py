"""A `file://` folder that is not mounted is unavailable, and nothing takes its place."""

import shutil
import signal
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from crawler import ServiceUnavailableError
from crawler.storage import mount
from tests.faults.steps import DecoderTraps, outcomes
from tests.support.stack import eventually
from tests.support.web import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "shared").mkdir()
    return path


@pytest.fixture
def shared(folder, stack_with):
    return stack_with(STORAGE_URL=folder.as_uri())


@contextmanager
def unmounted(folder):
    """Leaves an empty mount point, and checks that no file was put there."""
    away = folder.rename(folder.with_name("away"))
    folder.mkdir()
    yield
    eventually(lambda: not any(path.is_file() for path in folder.rglob("*")))
    shutil.rmtree(folder)
    away.rename(folder)


def as_the_first_release_left_it(stack, folder):
    for mark in folder.glob("*/.mounted"):
        mark.rmdir()
    stack.sql("DELETE FROM mounts")


def assert_refused(stack, clip_file):
    for command in (["extract", clip_file], ["worker", "crawl"], ["run", "http://127.0.0.1:1/a"]):
        assert "mount it" in stack.cli(*command, code=2).stderr
    failed = {c["name"] for c in stack.json("doctor", code=1)["checks"] if c["status"] == "failed"}
    assert failed == {"videos", "frames"}


def test_a_missing_folder_is_not_created_and_works_once_it_is_there(shared, folder, clip_file):
    folder.rmdir()
    shared.client.jobs()
    assert_refused(shared, clip_file)
    assert not folder.exists()

    folder.mkdir()
    assert shared.client.extract(clip_file)


def test_an_empty_mount_point_is_not_taken_for_the_folder(shared, folder, clip_file, clip):
    shared.cli("doctor")
    with unmounted(folder), closing(Server(shared)) as server:
        assert_refused(shared, clip_file)
        upload = server.http.post("/api/uploads?name=a.mp4", content=clip)
        for reply in (upload, server.http.get("/healthz")):
            assert (reply.status_code, reply.json()["error_type"]) == (503, "storage_unavailable")
        assert list(folder.iterdir()) == []


def test_a_mount_point_in_fstab_is_refused_at_first_use(shared, folder, clip_file, monkeypatch):
    (fstab := shared.folder / "fstab").write_text(f"# a note\n\nnas:/x {folder} nfs nofail 0 0\n")
    monkeypatch.setattr(mount, "FSTAB", fstab)
    with pytest.raises(ServiceUnavailableError, match="mount it"):
        shared.client.extract(clip_file)
    assert list(folder.iterdir()) == []


def test_a_folder_that_the_first_release_filled_is_known_by_its_files(shared, folder, clip_file):
    (job,) = shared.client.extract(clip_file)
    as_the_first_release_left_it(shared, folder)
    with unmounted(folder):
        (folder / "videos" / ".staging").mkdir(parents=True)  # as that release would make it
        assert_refused(shared, clip_file)

    shared.worker("extract")
    assert shared.wait(job.job_id).counts.keyframes == 2


def test_a_copy_that_has_lost_its_empty_folders_is_known_too(shared, folder, clip_file):
    shared.client.extract(clip_file)
    for mark in folder.glob("*/.mounted"):
        mark.rmdir()
    shared.cli("doctor")


def test_work_waits_while_the_folder_is_away(shared, folder, site, clip):
    traps, gate = DecoderTraps(shared), threading.Event()
    traps.set()
    shared.worker("crawl")
    extractor = shared.worker("extract")
    job_id = shared.submit(urls=[site.video("/a.mp4", clip), site.video("/b.mp4", clip, gate=gate)])
    decoder = traps.caught(extractor)
    eventually(lambda: site.active_videos == 1)
    with unmounted(folder):
        gate.set()
        decoder.send_signal(signal.SIGCONT)
        waiting = "SELECT 1 FROM crawl_jobs WHERE waiting_reason LIKE '%mount it%'"
        eventually(lambda: len(shared.sql(waiting)) == 2)

    job = shared.wait(job_id)
    assert (job.tree_status, job.counts.keyframes, job.failures) == ("completed", 4, [])
    assert {o for j in [job, *job.children] for o in outcomes(j)} == {"waiting", "completed"}
    assert all(Path(frame.path).is_file() for frame in shared.client.frames().frames)


def test_nothing_counts_as_deleted_or_lost_while_the_folder_is_away(shared, folder, site, clip):
    url = site.video("/a.mp4", clip)
    shared.worker("full")
    job = shared.finish(urls=[url], split=False)
    with unmounted(folder):
        for command in (
            ["forget", url],
            ["prune", "--videos", "--older-than", "0"],
            ["export", "--job", job.job_id, "--out", shared.folder / "out"],
        ):
            assert "mount it" in shared.cli(*command, code=2).stderr

    assert len(shared.client.forget(url).videos) == 1
    assert not any(path.is_file() for path in folder.rglob("*"))
