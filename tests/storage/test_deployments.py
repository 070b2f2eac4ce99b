"""The Compose file and the Kubernetes example, as far as they go without an engine or a cluster."""

import json
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from crawler.jobs.kinds import KINDS
from tests.support.stack import Stack, eventually
from tests.support.tools import conda_program
from tests.support.web import Server

ROOT = Path(__file__).parents[2]


def example(page):
    """The documents of a page's last YAML block."""
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return list(yaml.safe_load_all(blocks[-1]))


@pytest.fixture
def compose(tmp_path):
    """The services as Compose itself resolves them, beside a user's `.env`."""
    (project := tmp_path / "project").mkdir()
    shutil.copy(ROOT / "docker-compose.yml", project)
    command = [conda_program("docker-compose", "docker-compose"), "config", "--format", "json"]

    def resolve(env_file, **shell):
        (project / ".env").write_text(env_file)
        output = subprocess.check_output(command, cwd=project, env={"HOME": str(tmp_path)} | shell)
        return json.loads(output)["services"]

    return resolve


@pytest.fixture
def composed(compose):
    return compose("DATA_DIR=/home/me\nNUM_VIDEOS=3\nPOSTGRES_PASSWORD=p@ss/word\n")


@pytest.mark.slow
def test_the_web_service_is_restarted_only_if_it_has_a_token(compose):
    without = compose("")
    assert not without["web"].get("restart")
    assert without["worker-crawl"]["restart"] == "unless-stopped"
    for web in (compose("API_TOKEN=t")["web"], compose("", API_TOKEN="t")["web"]):
        assert (web["restart"], web["environment"]["API_TOKEN"]) == ("unless-stopped", "t")


@pytest.mark.slow
def test_cookie_files_reach_the_containers_read_only(compose, tmp_path):
    files = "COOKIES_FILE=mine.txt\nPER_PLATFORM__YOUTUBE__COOKIES_FILE=~/tube.txt"
    worker = compose(files)["worker-crawl"]
    settings = {name: path for name, path in worker["environment"].items() if "COOKIES" in name}
    mounts = {m["target"]: m["source"] for m in worker["volumes"] if m.get("read_only")}

    assert {name: mounts[path] for name, path in settings.items() if path} == {
        "COOKIES_FILE": f"{tmp_path}/project/mine.txt",
        "PER_PLATFORM__YOUTUBE__COOKIES_FILE": f"{tmp_path}/tube.txt",
    }


@pytest.mark.slow
def test_compose_accepts_the_file_and_passes_on_the_users_settings(composed):
    environment = composed["worker-extract"]["environment"]

    assert (environment["DATA_DIR"], environment["NUM_VIDEOS"]) == ("/data", "3")
    assert environment["PGPASSWORD"] == "p@ss/word"
    assert composed["postgres"]["environment"]["POSTGRES_PASSWORD"] == "p@ss/word"
    assert composed["worker-crawl"]["container_name"] == "project-worker-crawl"


@pytest.mark.slow
@pytest.mark.usefixtures("queue")
def test_the_compose_commands_do_a_crawl_as_plain_processes(
    composed, request, tmp_path, services, empty_database, offline, site, clip
):
    environment = composed["migrate"]["environment"]
    folders = {name: f"{tmp_path}{environment[name]}" for name in ("DATA_DIR", "VIDEO_DIR")}
    urls = {"DATABASE_URL": empty_database, "REDIS_URL": services.redis_url}
    stack = Stack(tmp_path, **folders, **urls, **offline)
    request.addfinalizer(stack.close)
    health = composed["worker-extract"]["healthcheck"]["test"][1:]

    assert stack.spawn(*composed["migrate"]["command"]).wait() == 0
    assert stack.spawn(*health).wait() == 1
    workers = [
        stack.spawn(*composed[f"worker-{role}"]["command"], stderr=subprocess.DEVNULL)
        for role in ("crawl", "extract", "extract", "full")
    ]
    eventually(lambda: len(stack.client.status().workers) == len(workers))
    assert stack.spawn(*health).wait() == 0
    for split in (True, False):
        job = stack.finish(urls=[site.video(f"/{split}.mp4", clip)], split=split)
        assert (job.tree_status, job.counts.keyframes) == ("completed", 2)
    web = composed["web"]
    on_loopback = [{"0.0.0.0": "127.0.0.1", "8000": "0"}.get(word, word) for word in web["command"]]
    with closing(Server(stack, *on_loopback[1:], API_TOKEN="token")) as server:
        *python, probe = web["healthcheck"]["test"][1:]
        probe = probe.replace("http://127.0.0.1:8000", server.url)
        assert stack.spawn(*python, probe).wait() == 0
    assert stack.spawn(*python, probe).wait() == 1
    for worker in workers:
        worker.terminate()
    assert [worker.wait() for worker in workers] == [0] * len(workers)


def test_the_autoscalers_query_counts_the_extract_jobs_that_are_due_or_running(stack, clip_file):
    *deployments, scaler = example("deployment.md")
    (deployment,) = (each for each in deployments if "worker', 'extract" in str(each))
    query = scaler["spec"]["triggers"][0]["metadata"]["query"]
    assert scaler["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    assert stack.sql(query) == [{"count": 0}]

    stack.submit(queries=["a crawl does not count"])
    running, deferred, cancelled, *_ = (
        stack.submit(job_type="extract", source={"path": str(clip_file)}) for _ in range(6)
    )
    stack.client.cancel(cancelled)
    change = "UPDATE crawl_jobs SET {} WHERE job_id = %s"
    stack.sql(change.format("run_after = now() + interval '1 hour'"), deferred)
    stack.sql(change.format("status = 'running', lease_until = now() + interval '1 hour'"), running)

    queue = stack.client.status().queues["extract"]
    assert (queue.backlog, queue.running, stack.sql(query)) == (3, 1, [{"count": 4}])


def test_the_kubernetes_example_has_a_worker_of_every_kind():
    *deployments, _ = example("deployment.md")
    pods = [deployment["spec"]["template"]["spec"] for deployment in deployments]

    commands = sorted(pod["containers"][0]["command"] for pod in pods)
    assert commands == [["framecrawl", "worker", kind] for kind in sorted(KINDS)]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("promtool"), reason="It needs promtool.")
def test_the_alert_on_failed_downloads_fires_however_many_tries_each_took(tmp_path):
    def case(failed, succeeded, fires):
        gains = {"failed": failed, "succeeded": succeeded, "started": 10 * failed + succeeded}
        series = [
            {"series": f'crawler_download_{name}_total{{platform="web"}}', "values": f"0+{n}x60"}
            for name, n in gains.items()
        ]
        alerts = [{"exp_labels": {"platform": "web"}}] * fires
        check = {"eval_time": "1h", "alertname": "FramecrawlDownloadsFailing", "exp_alerts": alerts}
        return {"input_series": series, "alert_rule_test": [check]}

    cases = [case(1, 0, fires=True), case(1, 3, fires=True), case(1, 5, fires=False)]
    (tmp_path / "rules.yml").write_text(json.dumps(example("operations.md")[0]))
    (tmp_path / "cases.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": cases}))

    subprocess.run(["promtool", "test", "rules", "cases.yml"], cwd=tmp_path, check=True)
