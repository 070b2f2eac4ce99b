"""The commands, as a user types them."""

import json
import signal
import socket
import threading
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.stack import Stack, eventually, processes_using


@pytest.fixture
def embedded(tmp_path):
    """No URLs are set, so each command starts the services itself."""
    stack = Stack(tmp_path)
    yield stack
    stack.close()


@pytest.mark.slow
def test_the_demo_works_first_time_keeps_to_itself_and_leaves_no_process(embedded):
    job = embedded.json("demo")

    assert job["summary"]["platforms_succeeded"] == ["feed", "peertube"]
    assert job["counts"]["children"] == 5
    stills = [frame for child in job["children"] for frame in child["keyframes"]]
    assert len({(Path(f["path"]).parent, f["shot"]) for f in stills}) == 16
    assert all(Path(frame["path"]).is_file() for frame in stills)
    assert [path.name for path in embedded.data_dir.iterdir()] == ["demo"]
    assert processes_using(embedded.data_dir) == []


def test_run_reports_progress_failures_and_where_the_frames_are(stack, site, clip):
    title = "[red]Cats[/red] \x9b2J"
    feed = site.feed("/feed.xml", {"url": site.video("/a.mp4", clip), "title": title})
    result = stack.cli("run", feed, f"{site.url}/dead.mp4", "--job-id", "cats", code=3)

    assert "feed: succeeded, 1/1 videos" in result.stderr
    assert "extract: completed, 1/1 videos, 2 stills" in result.stderr
    assert "dead.mp4" in result.stdout
    assert "404" in result.stdout
    frames_dir = Path(result.stdout.splitlines()[-1].removeprefix("Frames: "))
    assert len(list(frames_dir.rglob("*.jpg"))) == 2
    assert processes_using(stack.data_dir) == []

    child_id = stack.json("job", "cats")["child_job_id"]
    drawing = stack.cli("lineage", child_id).stdout
    assert drawing.startswith("cats ")
    assert "[red]Cats[/red]" in drawing
    assert "\x9b" not in drawing
    assert f"└── {child_id}  ✓ completed  2 stills  ◀ this job" in drawing
    assert "cats" in stack.cli("jobs", PYTHONIOENCODING="ascii").stdout
    assert "Frames" in stack.cli("job", child_id).stdout


@pytest.mark.slow
def test_run_exits_1_when_the_crawl_fails(stack, site):
    job = stack.json("run", f"{site.url}/dead.mp4", "--no-split", code=1)
    assert (job["job_type"], job["status"], job["videos"]) == ("full", "failed", [])


@pytest.mark.slow
def test_ctrl_c_cancels_a_run_but_only_detaches_a_wait(stack, site, clip):
    url = site.video("/a.mp4", clip, gate=threading.Event())
    run = stack.spawn("framecrawl", "run", url, "--crawl-only", "--json")
    eventually(lambda: site.active_videos)
    run.send_signal(signal.SIGINT)
    assert json.loads(run.communicate()[0])["status"] == "cancelled"
    assert run.returncode == 1

    waiting = stack.spawn("framecrawl", "crawl", url, "--job-id", "kept", "--wait")
    eventually(lambda: "no worker" in waiting.stderr.readline())
    waiting.send_signal(signal.SIGINT)
    assert "Detached" in waiting.communicate()[1]
    assert stack.client.job("kept").status == "pending"


@pytest.mark.slow
def test_status_names_a_backlog_that_has_no_worker(stack, clip_file, tmp_path):
    (request := tmp_path / "request.json").write_text('{"queries": ["cats"], "colour": "red"}')
    result = stack.cli("crawl", "--request", request, "--json")
    assert json.loads(result.stdout).keys() == {"job_id", "job_type", "status"}
    assert "colour" in result.stderr
    assert [job["status"] for job in stack.json("extract", clip_file)] == ["pending"]

    queues = stack.json("status")["queues"]
    assert {name: q["backlog"] for name, q in queues.items()} == {
        "crawl": 1,
        "extract": 1,
        "index": 0,
        "export": 0,
        "default": 0,
    }
    assert "The extract queue has 1 job but no worker" in stack.cli("status").stdout


@pytest.mark.slow
def test_scaling_up_adds_workers_that_share_the_backlog(stack, site, clip):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    up = stack.spawn("framecrawl", "up", "--extract-workers", 0, "--port", port)
    assert "Up:" in up.stderr.readline()
    assert "already running" in stack.cli("up", code=2).stderr
    assert json.load(urlopen(f"http://127.0.0.1:{port}/healthz")) == {"status": "ok"}
    urls = [site.video(f"/{n}.mp4", clip) for n in range(12)]
    result = stack.cli("run", *urls, "--crawl-only", "--job-id", "all", NUM_PARALLEL_DOWNLOADS=9)
    assert "NUM_PARALLEL_DOWNLOADS=3, not 9" in result.stderr

    stack.cli("scale", "extract", 3)
    assert stack.client.status().queues["extract"].workers == 3
    children = stack.json("extract", "--job", "all", "--wait")
    assert [child["status"] for child in children] == ["completed"] * 12
    assert len({child["attempts"][0]["worker"] for child in children}) > 1

    stack.cli("scale", "extract", 1)
    eventually(lambda: stack.client.status().queues["extract"].workers == 1)
    up.terminate()
    assert up.wait() == 0
    assert processes_using(stack.data_dir) == []


def test_keyframes_needs_no_services_and_goes_on_past_a_bad_file(embedded, clip, tmp_path):
    files = [tmp_path / name for name in ("a.mp4", "junk.mp4", "a.mov")]
    for file, content in zip(files, (clip, b"junk", clip), strict=True):
        file.write_bytes(content)
    result = embedded.cli("keyframes", *files, "--out", "stills", "--json", code=3)

    first, junk, last = map(json.loads, result.stdout.splitlines())
    assert (first["file"], len(first["shots"]), first["partial"]) == (str(files[0]), 2, False)
    assert junk["error"]["error_type"] == "invalid_video"
    assert first["keyframes"][0]["path"] != last["keyframes"][0]["path"]
    assert not embedded.data_dir.exists()


@pytest.mark.parametrize(
    ("args", "env", "cause"),
    [
        (["crawl"], {}, "nothing to do"),
        (["run", "cats", "-n", "0"], {}, "num_videos"),
        (["crawl", "ftp://example.org/a.mp4"], {}, "http"),
        (["crawl", "--request", "missing.json"], {}, "missing.json"),
        (["extract", "missing.mp4"], {}, "missing.mp4"),
        (["extract", "--video", "web:nothing"], {}, "not held"),
        (["lineage", "nothing"], {}, "no job 'nothing'"),
        (["scale", "extract", "2"], {}, "framecrawl up"),
        (["jobs"], {"NUM_PARALLEL_DOWNLOADS": "0"}, "NUM_PARALLEL_DOWNLOADS"),
        (["worker", "crawl"], {"LOG_LEVEL": "loud"}, "LOG_LEVEL"),
    ],
)
def test_bad_input_exits_2_with_one_sentence(stack, args, env, cause):
    result = stack.cli(*args, code=2, **env)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert cause in result.stderr


def test_an_unreachable_server_is_named_without_its_password(stack):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"me:s3cret@127.0.0.1:{closed.getsockname()[1]}"
        database = stack.cli("jobs", code=2, DATABASE_URL=f"postgresql://{address}/db").stderr
        queue = stack.cli("run", "cats", code=2, REDIS_URL=f"redis://{address}").stderr
        saved = stack.cli("crawl", "cats", REDIS_URL=f"redis://{address}").stderr

    assert "Cannot reach the database at postgresql://me:***@127.0.0.1" in database
    assert "Cannot reach the queue at redis://me:***@127.0.0.1" in queue
    assert "The job is saved" in saved
    assert "s3cret" not in database + queue + saved
