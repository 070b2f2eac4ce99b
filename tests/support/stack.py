"""One test's own framecrawl: a database, a queue, folders, and real processes."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import psycopg
from psycopg.rows import dict_row

from crawler import Client, Settings

BIN = Path(sys.executable).parent
PATIENCE_S = 60


def eventually(check, timeout_s=PATIENCE_S):
    """Return `check()` once it is true. The timeout only ends a test that has failed."""
    deadline = time.monotonic() + timeout_s
    while not (result := check()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return result


def clean_environment():
    """The caller's environment, without settings or proxies of their own."""
    return {
        name: value
        for name, value in os.environ.items()
        if name.lower().partition("__")[0] not in Settings.model_fields
        and not name.lower().endswith("_proxy")
    }


def processes_using(data_dir):
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            mentions = [*process.cmdline(), process.cwd(), process.environ().get("DATA_DIR", "")]
            if any(str(data_dir) in text for text in mentions):
                found.append(process)
    return found


class Stack:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.data_dir = folder / "data"
        self.env = clean_environment() | {
            "DATA_DIR": str(self.data_dir),
            "MODEL_DIR": str(folder / "models"),
            "ALLOW_PRIVATE_HOSTS": "127.0.0.0/8",
            "CRAWL_DELAY_MIN_S": "0",
            "CRAWL_DELAY_MAX_S": "0",
            "RETRY_BACKOFF_S": "0.05",
            "LOG_LEVEL": "DEBUG",
            **environment,
        }
        fields = {k.lower(): v for k, v in self.env.items() if k.lower() in Settings.model_fields}
        self.settings = Settings(_env_file=None, **dict.fromkeys(["num_videos"]) | fields)
        self.client = Client(self.settings)
        self._processes = []

    def close(self):
        self.kill_all_but(None)
        self.client.close()

    def kill_all_but(self, spared):
        for process in [process for process in self._processes if process is not spared]:
            process.kill()
            process.communicate()
            self._processes.remove(process)

    def spawn(self, *command, stderr=subprocess.PIPE, **env):
        process = subprocess.Popen(
            [str(BIN / command[0]), *map(str, command[1:])],
            env=self.env | {name: str(value) for name, value in env.items()},
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
        )
        self._processes.append(process)
        return process

    def worker(self, kind, **env):
        """Start a worker with the plain `arq` command."""
        (self.data_dir / "logs").mkdir(parents=True, exist_ok=True)
        with (self.data_dir / "logs" / f"{kind}.jsonl").open("a") as log:
            return self.spawn("arq", f"workers.{kind.title()}WorkerSettings", stderr=log, **env)

    def cli(self, *args, code=0, **env):
        process = self.spawn("framecrawl", *args, **env)
        stdout, stderr = process.communicate(timeout=PATIENCE_S)
        assert "Traceback" not in stderr, stderr
        assert process.returncode == code, (stdout, stderr)
        return subprocess.CompletedProcess(args, code, stdout, stderr)

    def json(self, *args, **options):
        return json.loads(self.cli(*args, "--json", **options).stdout)

    def submit(self, **request):
        return self.client.submit(request).job_id

    def wait(self, job_id):
        return self.client.wait(job_id, timeout_s=PATIENCE_S)

    def finish(self, **request):
        return self.wait(self.submit(**request))

    def crawl(self, **request):
        return self.finish(job_type="crawl", **request)

    def logs(self, event=None, **fields):
        lines = [
            json.loads(line)
            for file in sorted(self.data_dir.glob("logs/*.jsonl"))
            for line in file.read_text().splitlines(keepends=True)
            if line.endswith("\n")
        ]
        wanted = ({"event": event} if event else {}) | fields
        return [line for line in lines if wanted.items() <= line.items()]

    def sql(self, statement, *values):
        url = self.env["DATABASE_URL"]
        with psycopg.connect(url, autocommit=True, row_factory=dict_row) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def expire_leases(self):
        """What ten seconds without a heartbeat would do."""
        self.sql("UPDATE crawl_jobs SET lease_until = now() WHERE status = 'running'")
        self.sql("UPDATE holds SET expires_at = now()")

    def stray_files(self):
        return list(self.data_dir.glob("*/.staging/*"))
