"""A bucket that is away, wrongly named or refused, and uploads that are broken off."""

import sys
import threading

import pytest

from crawler.errors import InvalidInputError
from crawler.settings import load_settings
from crawler.storage.layout import Storage
from tests.support.s3 import SECRET
from tests.support.stack import eventually

slow = pytest.mark.slow


def started(stack, kind, **env):
    worker = stack.worker(kind, **env)
    eventually(lambda: worker.pid in [alive.pid for alive in stack.client.status().workers])
    return worker


def outcomes(stack):
    return {row["outcome"] for row in stack.sql("SELECT outcome FROM job_attempts")}


@slow
def test_jobs_wait_for_a_bucket_that_is_away_and_lose_no_tries(cloud, bucket, site, clip):
    started(cloud, "crawl")
    started(cloud, "extract")
    held = cloud.crawl(urls=[site.video("/a.mp4", clip)])
    bucket.relay.is_away = True
    job_ids = [
        cloud.submit(urls=[site.video("/b.mp4", clip)]),
        cloud.submit(job_type="extract", source={"job_id": held.job_id}),
    ]
    for job_id in job_ids:
        eventually(
            lambda job_id=job_id: bucket.url in (cloud.client.job(job_id).waiting_reason or "")
        )
    eventually(lambda: "Cannot use s3://" in cloud.cli("status", COLUMNS=400).stdout)
    bucket.relay.is_away = False

    assert [cloud.wait(job_id).counts.keyframes for job_id in job_ids] == [2, 2]
    assert outcomes(cloud) == {"waiting", "completed"}
    assert len(site.hits(".mp4")) == 2


@slow
def test_a_download_that_ends_while_the_bucket_is_away_is_kept(cloud, bucket, site, clip):
    started(cloud, "crawl")
    gate = threading.Event()
    job_id = cloud.submit(job_type="crawl", urls=[site.video("/a.mp4", clip, gate=gate)])
    eventually(lambda: site.active_videos)
    bucket.relay.is_away = True
    gate.set()
    (pause,) = eventually(lambda: cloud.client.status().pauses)
    assert bucket.url in pause.reason
    bucket.relay.is_away = False

    (video,) = cloud.wait(job_id).videos
    assert (bucket.read(video.filepaths[0]), len(site.hits("a.mp4"))) == (clip, 1)


@slow
def test_a_crawl_gives_up_on_a_bucket_after_its_longest_wait(cloud, bucket, site, clip):
    started(cloud, "crawl", MAX_WAIT_S=0)
    bucket.relay.is_away = True
    job = cloud.crawl(urls=[site.video("/a.mp4", clip)])
    assert [failure.error_type for failure in job.failures] == ["storage_unavailable"]

    bucket.relay.is_away = False
    cloud.cli("retry", job.job_id)
    assert cloud.wait(job.job_id).counts.videos == 1


@slow
@pytest.mark.parametrize("then", ["resumed", "cancelled"])
def test_a_kill_during_an_upload_leaves_nothing_stray(cloud, bucket, site, heavy_clip, then):
    worker = started(cloud, "crawl")
    bucket.relay.allowance = 10_000_000
    job_id = cloud.submit(job_type="crawl", urls=[site.video("/a.mp4", heavy_clip)])
    eventually(lambda: bucket.relay.allowance < 0)
    worker.kill()
    worker.wait()
    bucket.relay.allowance = float("inf")
    if then == "cancelled":
        cloud.client.cancel(job_id)
    cloud.expire_leases()
    cloud.worker("crawl")

    paths = {path for video in cloud.wait(job_id).videos for path in video.filepaths}
    eventually(lambda: not cloud.stray_files() and not cloud.sql("SELECT * FROM pending_files"))
    assert [bucket.read(path) for path in paths] == [heavy_clip] * (then == "resumed")
    assert (bucket.addresses(), bucket.unfinished_uploads()) == (paths, [])


@slow
@pytest.mark.parametrize(
    ("wrong", "remedy"),
    [
        ({"AWS_SECRET_ACCESS_KEY": f"not-{SECRET}"}, "check AWS_ACCESS_KEY_ID"),
        ({"AWS_ACCESS_KEY_ID": SECRET}, "check AWS_ACCESS_KEY_ID"),
        ({"AWS_SESSION_TOKEN": f"{SECRET}\n{SECRET}"}, "Cannot use s3://"),
        ({"STORAGE_URL": "s3://no-such-bucket/x"}, "create the bucket"),
        ({"AWS_ENDPOINT_URL": f"me:{SECRET}@127.0.0.1"}, "AWS_ENDPOINT_URL"),
    ],
    ids=["secret", "key", "token", "bucket", "endpoint"],
)
def test_a_wrong_setting_is_named_and_no_secret_is_shown(cloud, clip_file, wrong, remedy):
    for code, *command in [(2, "worker", "extract"), (2, "extract", clip_file), (1, "doctor")]:
        done = cloud.cli(*command, code=code, COLUMNS=400, **wrong)
        assert remedy in done.stdout + done.stderr
        assert SECRET not in done.stdout + done.stderr
    assert cloud.client.jobs().jobs == []


@slow
def test_credentials_may_be_in_the_settings_file(cloud, bucket, clip_file):
    names = ["STORAGE_URL", "AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]
    (cloud.folder / ".env").write_text("".join(f"{n}={cloud.env.pop(n)}\n" for n in names))
    # Were the file passed over, these would fail on loopback, and not search any further.
    cloud.env |= {"AWS_ENDPOINT_URL_S3": bucket.environment["AWS_ENDPOINT_URL"]}
    (profile := cloud.folder / "credentials").write_text(
        "[default]\naws_access_key_id = wrong\naws_secret_access_key = wrong\n"
    )
    cloud.cli("extract", clip_file, AWS_SHARED_CREDENTIALS_FILE=profile)

    assert len(bucket.addresses()) == 1


def test_without_the_extra_the_error_says_what_to_install(tmp_path, monkeypatch):
    for module in ("boto3", "boto3.exceptions"):
        monkeypatch.setitem(sys.modules, module, None)
    settings = load_settings(_env_file=None, data_dir=tmp_path, storage_url="s3://library/x")

    with pytest.raises(InvalidInputError, match=r"pip install 'framecrawl\[s3\]'"):
        Storage(settings).videos.prepare()


@pytest.mark.parametrize(
    "url", ["/mnt/shared", "file://host/x", "gs://bucket", "s3://", f"s3://me:{SECRET}@bucket/x"]
)
def test_a_malformed_storage_url_is_refused_without_being_repeated(url):
    with pytest.raises(InvalidInputError, match="STORAGE_URL") as refusal:
        load_settings(_env_file=None, storage_url=url)
    assert SECRET not in str(refusal.value)
