"""Logs are set aside by size, with every line whole, and pruned only when nobody uses them."""

import json
import os
import subprocess
import sys
from datetime import timedelta

import psycopg
import pytest

from crawler import Settings
from crawler.jobs.kinds import KINDS
from crawler.local.services import open_services
from crawler.local.services.server_process import Relay
from crawler.util.logs import files as log_files
from tests.support.stack import eventually

WRITER = """
import sys
from crawler.util.logs import events as logs, files as log_files
log_files.MAX_BYTES = 50_000
logs.configure_logging("INFO")
for n in range(500):
    logs.log.info("line", writer=sys.argv[1], n=n, padding="x" * (n * 37 % 12_000))
"""


@pytest.mark.slow
def test_writers_that_share_a_file_lose_and_tear_no_line(tmp_path):
    path = tmp_path / "extract.jsonl"
    env = os.environ | {log_files.PATH_VARIABLE: str(path)}
    with log_files.open_log(path) as log:
        writers = [
            subprocess.Popen([sys.executable, "-c", WRITER, name], stdout=log, stderr=log, env=env)
            for name in "abc"
        ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]

    files = list(tmp_path.glob("extract*.jsonl"))
    lines = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    assert sorted((line["writer"], line["n"]) for line in lines) == [
        (name, n) for name in "abc" for n in range(500)
    ]
    assert max(file.stat().st_size for file in files) < 100_000


def test_a_servers_line_is_never_split_between_files(tmp_path, monkeypatch):
    monkeypatch.setattr(log_files, "MAX_BYTES", 10)
    relay = Relay(tmp_path / "redis.log")
    for piece in (b"a line that comes", b" in two\nand another\nlast\n"):
        os.write(relay.inlet, piece)
        relay.drain()
    texts = [file.read_text() for file in sorted(tmp_path.iterdir())]
    assert texts == ["a line that comes in two\n", "and another\n", "last\n"]


@pytest.mark.slow
def test_the_embedded_database_moves_on_to_a_new_log(tmp_path):
    settings = Settings(_env_file=None, data_dir=tmp_path, database_url=None, redis_url=None)
    with open_services(settings) as running, psycopg.connect(running.database_url) as db:
        db.execute(
            "DO $$ BEGIN FOR n IN 1..1100 LOOP "
            "RAISE LOG 'mark %', repeat('x', 10000); END LOOP; END $$"
        )
    files = list(tmp_path.glob("logs/postgres*.log"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    assert len(files) == 2
    assert sum(line.endswith("mark " + "x" * 10_000) for line in lines) == 1100


@pytest.mark.slow
def test_the_workers_of_up_move_on_to_a_new_log(stack, site, clip):
    stack.spawn("framecrawl", "up", "--port", 0, "--extract-workers", 1)
    eventually(lambda: len(stack.client.status().workers) == len(KINDS))
    with (stack.data_dir / "logs" / "crawl.jsonl").open("a") as log:
        log.write(json.dumps({"padding": "x" * log_files.MAX_BYTES}) + "\n")
    job = stack.finish(urls=[site.video("/a.mp4", clip)])

    assert len(list(stack.data_dir.glob("logs/crawl.*.jsonl"))) == 1
    assert job.job_id in (stack.data_dir / "logs" / "crawl.jsonl").read_text()


def test_only_our_old_and_idle_logs_are_pruned(tmp_path):
    old = ["crawl.20260101T000000000000Z.jsonl", "redis.log", "full.jsonl", "notes.log"]
    for name in [*old, "extract.jsonl"]:
        (tmp_path / name).write_text("12345")
    for name in old:
        os.utime(tmp_path / name, (0, 0))
    with log_files.open_log(tmp_path / "full.jsonl"):
        for dry_run in (True, False):
            assert log_files.prune_logs(tmp_path, timedelta(1), dry_run=dry_run) == (2, 10)
    assert {f.name for f in tmp_path.iterdir()} == {"full.jsonl", "notes.log", "extract.jsonl"}
