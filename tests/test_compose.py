"""The promises of the Compose file and the image, checked without a Docker engine."""

import re
from pathlib import Path

import pytest
import yaml

from crawler.jobs.kinds import KINDS

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()

every_worker = pytest.mark.parametrize("role", KINDS)


@every_worker
def test_a_worker_starts_after_migrations_and_healthy_servers(role):
    worker = SERVICES[f"worker-{role}"]

    assert worker["command"] == ["framecrawl", "worker", role]
    assert SERVICES["migrate"]["command"] == ["framecrawl", "migrate"]
    assert worker["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
    for server in ("postgres", "redis"):
        assert worker["depends_on"][server]["condition"] == "service_healthy"
        assert SERVICES[server]["healthcheck"]["test"]


@every_worker
def test_a_worker_is_watched_and_has_time_to_drain(role):
    worker = SERVICES[f"worker-{role}"]

    assert worker["init"] is True
    assert worker["healthcheck"]["test"] == ["CMD", "python", "-m", "workers.health"]
    assert int(worker["stop_grace_period"].removesuffix("s")) > 10


@every_worker
def test_the_containers_paths_and_urls_win_over_the_users_settings(role):
    worker = SERVICES[f"worker-{role}"]

    assert worker["env_file"] == [{"path": ".env", "required": False}]
    assert {"DATA_DIR", "VIDEO_DIR", "DATABASE_URL", "REDIS_URL"} <= set(worker["environment"])
    assert worker["environment"]["MODEL_DIR"].startswith(worker["environment"]["DATA_DIR"])
    assert f"data:{worker['environment']['DATA_DIR']}" in worker["volumes"]


def test_extraction_scales_and_crawling_does_not():
    assert "container_name" in SERVICES["worker-crawl"]
    for kind in ("extract", "index"):
        assert not {"container_name", "ports"} & set(SERVICES[f"worker-{kind}"])


def test_the_database_outlives_its_container_and_no_server_is_published():
    assert SERVICES["postgres"]["volumes"] == ["postgres:/var/lib/postgresql/data"]
    assert "ports" not in SERVICES["postgres"]
    assert "ports" not in SERVICES["redis"]


def test_every_service_gets_the_streams_and_their_server_saves_them():
    for service in (service for service in SERVICES.values() if "build" in service):
        for name in ("REQUEST_STREAM", "EVENT_STREAM"):
            assert service["environment"][name] == f"${{{name}:-}}"
    assert SERVICES["redis"]["command"][-2:] == ["--appendonly", "yes"]
    assert SERVICES["redis"]["volumes"] == ["redis:/data"]


def test_the_image_is_built_from_the_lock_file_and_does_not_run_as_root():
    installs = re.findall(r"^RUN uv sync.*", DOCKERFILE, re.MULTILINE)

    assert installs
    assert all("--frozen" in line for line in installs)
    assert int(re.findall(r"^USER (\d+)", DOCKERFILE, re.MULTILINE)[-1]) > 0


def test_the_image_knows_itself_and_can_be_rebuilt_with_a_newer_yt_dlp():
    build, final = DOCKERFILE.split("\nFROM ")

    assert "FRAMECRAWL_IMAGE=1" in final
    assert "ARG IMAGE_YTDLP=locked" in build
    assert "framecrawl update --nightly" in build
    assert SERVICES["worker-crawl"]["build"]["args"] == {"IMAGE_YTDLP": "${IMAGE_YTDLP:-locked}"}


def test_the_users_settings_stay_out_of_the_image():
    rules = [r for r in (ROOT / ".dockerignore").read_text().splitlines() if r[:1] != "#"]

    assert rules[0] == "*"
    assert not any(".env" in rule for rule in rules)


def test_the_web_service_shares_the_workers_files_and_is_published_on_loopback_only():
    web, worker = SERVICES["web"], SERVICES["worker-extract"]

    assert web["command"] == ["framecrawl", "serve", "--host", "0.0.0.0", "--port", "8000"]
    assert web["ports"] == ["127.0.0.1:8000:8000"]
    assert ":8000/healthz" in web["healthcheck"]["test"][-1]
    assert web["environment"] == worker["environment"] | {"API_TOKEN": "${API_TOKEN:-}"}
    for key in ("env_file", "volumes", "depends_on"):
        assert web[key] == worker[key]
