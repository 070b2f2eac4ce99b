"""Workers that share nothing but the database, the queue and STORAGE_URL."""

import shutil
import signal
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.stack import eventually
from tests.support.web import Server

pytestmark = pytest.mark.slow


def machine(stack, kind, name):
    return stack.worker(kind, DATA_DIR=stack.folder / "machines" / name)


def files_on_machines(stack):
    return [path for path in (stack.folder / "machines").rglob("*") if path.is_file()]


def stills(job):
    return {frame.path for child in [job, *job.children] for frame in child.keyframes or []}


def test_a_crawl_worker_and_two_extract_workers_need_only_a_bucket(cloud, bucket, site, clip):
    machine(cloud, "crawl", "crawler")
    first = machine(cloud, "extract", "first")
    urls = [site.video(f"/{name}.mp4", clip) for name in "abcd"]
    early = cloud.finish(urls=urls[:2])
    machine(cloud, "extract", "second")
    eventually(lambda: cloud.client.status().queues["extract"].workers == 2)
    first.send_signal(signal.SIGSTOP)  # so that the second is sure to get work
    job = cloud.finish(urls=urls)

    assert (job.tree_status, job.counts.keyframes, job.failures) == ("completed", 8, [])
    videos = {path for video in job.videos for path in video.filepaths}
    assert bucket.addresses() == videos | stills(job)
    assert stills(early) < stills(job)
    assert all(bucket.read(video) == clip for video in videos)
    assert all(bucket.read(still).startswith(b"\xff\xd8") for still in stills(job))
    assert len(site.hits(".mp4")) == 4
    assert [line["reused"] for line in cloud.logs("extract.done")].count(True) == 2
    assert len(cloud.sql("SELECT DISTINCT worker FROM job_attempts")) == 3
    assert files_on_machines(cloud) == []


def test_a_users_file_reaches_a_worker_that_cannot_read_it(cloud, bucket, clip_file, clip):
    own = Path(shutil.copy(clip_file, cloud.folder / "holiday é.MP4"))
    (submitted,) = cloud.json("extract", own)
    own.unlink()
    machine(cloud, "extract", "far")

    job = cloud.wait(submitted["job_id"])
    assert (job.status, len(stills(job))) == ("completed", 2)
    (copy,) = bucket.addresses() - stills(job)
    assert bucket.read(copy) == clip
    assert files_on_machines(cloud) == []


def test_what_was_deleted_from_the_bucket_is_made_again(cloud, bucket, site, clip):
    machine(cloud, "full", "only")
    request = {"urls": [site.video("/a.mp4", clip)], "split": False}
    cloud.finish(**request)
    everything = bucket.addresses()
    for address in everything:
        bucket.delete(address)

    assert cloud.finish(**request).counts.keyframes == 2
    assert (bucket.addresses(), len(site.hits("a.mp4"))) == (everything, 2)


def test_commands_print_addresses_in_the_bucket(cloud, bucket, site, clip):
    run = cloud.cli("run", site.video("/a.mp4", clip), COLUMNS=200).stdout
    (job,) = cloud.client.jobs().jobs

    assert f"{bucket.url}/frames/web/" in run
    assert f"{bucket.url}/frames/web/" in cloud.cli("job", job.job_id, COLUMNS=200).stdout
    checks = {check["name"]: check for check in cloud.json("doctor")["checks"]}
    for name in ("videos", "frames"):
        assert checks[name]["detail"].startswith(f"{bucket.url}/{name}, with ")


def test_a_mounted_folder_does_as_well(stack_with, tmp_path, site, clip, clip_file):
    (mount := tmp_path / "shared é").mkdir()
    stack = stack_with(STORAGE_URL=mount.as_uri())
    own = Path(shutil.copy(clip_file, tmp_path / "own.mp4"))
    (submitted,) = stack.json("extract", own)
    own.unlink()
    machine(stack, "crawl", "crawler")
    machine(stack, "extract", "far")

    jobs = [stack.finish(urls=[site.video("/a.mp4", clip)]), stack.wait(submitted["job_id"])]
    assert [len(stills(job)) for job in jobs] == [2, 2]
    assert {str(path) for path in mount.rglob("*.jpg")} == stills(jobs[0]) | stills(jobs[1])
    assert [path.read_bytes() for path in mount.rglob("*.mp4")] == [clip, clip]
    assert files_on_machines(stack) == list(mount.glob("*/.staging/*")) == []


def test_a_users_file_is_copied_only_when_a_worker_is_on_another_host(stack, clip_file, clip):
    stack.cli("extract", clip_file)
    assert list(stack.data_dir.rglob("*.mp4")) == []

    stack.worker("extract")
    eventually(lambda: stack.sql("UPDATE workers SET host = 'elsewhere' RETURNING host"))
    stack.cli("extract", clip_file)
    assert [copy.read_bytes() for copy in stack.data_dir.rglob("*.mp4")] == [clip]


def test_the_web_server_takes_uploads_into_a_bucket_and_serves_from_it(cloud, clip):
    cloud.worker("extract")
    with closing(Server(cloud)) as server:
        http = server.http
        upload_id = http.post("/api/uploads?name=a.mp4", content=clip).json()["upload_id"]
        still = cloud.finish(job_type="extract", source={"upload_id": upload_id}).keyframes[0]

        file = f"/api/videos/local/{upload_id}/file"
        assert http.get(file).content == clip
        assert http.get(file, headers={"Range": "bytes=5-9"}).content == clip[5:10]
        assert http.get(f"/api/frames/{still.frame_id}/thumbnail").content[:2] == b"\xff\xd8"
    assert not any(path.is_file() for path in cloud.data_dir.glob("videos/**/*"))
