"""The commands that serve."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from crawler import InvalidInputError, Settings
from crawler.web import listening
from tests.support.stack import Stack, eventually, processes_using
from tests.support.web import Server


def test_only_the_default_port_gives_way_when_it_is_taken(monkeypatch):
    settings = Settings(_env_file=None)
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(listening, "DEFAULT_PORT", taken := other.getsockname()[1])

        with listening.listen(settings, "localhost", None, or_any_port=True) as listener:
            assert listener.getsockname()[1] != taken
        with pytest.raises(InvalidInputError, match="another --port"):
            listening.listen(settings, "localhost", taken, or_any_port=True)


@pytest.mark.slow
def test_commands_that_serve_nothing_do_not_load_the_web_framework():
    modules = "crawler.cli.app, crawler.cli.flows.serving, crawler.cli.flows.one_shot"
    code = f"import sys, {modules}; print({{'fastapi', 'starlette', 'uvicorn'}} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_without_its_queue_the_server_is_unhealthy_but_keeps_jobs(start_server, tmp_path):
    http = start_server(REDIS_URL=f"unix://{tmp_path}/none.sock").http

    assert http.get("/healthz").status_code == 503
    assert "none.sock" not in http.get("/healthz").text
    reply = http.post("/api/jobs", json={"queries": ["tea"]})
    assert reply.status_code == 202
    assert "The job is saved" in reply.json()["warnings"][0]


@pytest.mark.slow
def test_the_demo_stays_up_takes_new_jobs_and_leaves_no_process(tmp_path, offline):
    with (
        closing(Stack(tmp_path, **offline)) as stack,
        closing(Server(stack, "demo", "--serve", "--port", 0, "--json")) as demo,
    ):
        first = json.loads(demo.process.stdout.readline())
        assert len(demo.http.get("/api/frames").json()["frames"]) == first["counts"]["keyframes"]
        query = next(query for video in first["videos"] for query in video["queries"])
        request = {"platforms": ["peertube"], "queries": [query], "num_videos": 1, "split": False}
        path = demo.http.post("/api/jobs", json=request).headers["location"]
        eventually(lambda: demo.http.get(path).json()["finished_at"])
        assert demo.http.get(path).json()["counts"]["keyframes"] > 0

        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait() == 0
        assert processes_using(stack.data_dir) == []
