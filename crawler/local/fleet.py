"""Worker processes on this machine: starts them, replaces them, and sees them off."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from crawler.errors import InvalidInputError, ServiceUnavailableError
from crawler.local.services import revive_services
from crawler.settings import Settings
from crawler.storage.folders import make_folder
from crawler.storage.layout import Storage
from crawler.util.concurrency import usable_cores
from crawler.util.logs.files import PATH_VARIABLE, log_folder, open_log

_TEND_S = 0.5
_REVIVE_SERVICES_S = 3
_STOP_TIMEOUT_S = 20


def default_extract_workers() -> int:
    return min(usable_cores(), 4)


def worker_command(job_type: str) -> list[str]:
    return [sys.executable, "-P", "-m", "workers", job_type]


class Fleet:
    """An async context manager. Its workers stop with this process, however that ends."""

    def __init__(self, settings: Settings, notify: Callable[[str], None]) -> None:
        self.log_dir = log_folder(settings.data_dir)
        self._settings = settings
        self._notify = notify
        self._serving: dict[str, list[subprocess.Popen[bytes]]] = {}
        self._leaving: list[subprocess.Popen[bytes]] = []

    async def __aenter__(self) -> Self:
        make_folder(self.log_dir, setting="DATA_DIR", data_dir=self._settings.data_dir)
        for store in Storage(self._settings).stores.values():
            await asyncio.to_thread(store.prepare)
        self._tending = asyncio.create_task(self._tend())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._tending.cancel()
        for job_type in self._serving:
            self.resize(job_type, 0)
        deadline = time.monotonic() + _STOP_TIMEOUT_S
        try:
            while self._still_leaving() and time.monotonic() < deadline:
                await asyncio.sleep(0.02)
        finally:
            for process in self._still_leaving():
                process.kill()
                process.wait()

    def pids(self, job_type: str) -> set[int]:
        return {process.pid for process in self._serving.get(job_type, [])}

    def resize(self, job_type: str, count: int) -> None:
        """Start or retire workers. A retiring one finishes its job or hands it back."""
        processes = self._serving.setdefault(job_type, [])
        while len(processes) < count:
            processes.append(self._start(job_type))
        while len(processes) > count:
            self._leaving.append(processes.pop())
            self._leaving[-1].terminate()

    def log_file(self, job_type: str) -> Path:
        return self.log_dir / f"{job_type}.jsonl"

    def _start(self, job_type: str) -> subprocess.Popen[bytes]:
        # The worker gets these settings and no others: not the caller's, nor those of a `.env`.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name.lower().partition("__")[0] not in Settings.model_fields
        }
        with open_log(path := self.log_file(job_type)) as log:
            return subprocess.Popen(
                [*worker_command(job_type), "--supervised"],
                env=inherited
                | self._settings.as_environment()
                | {PATH_VARIABLE: str(path.absolute())},
                cwd=self.log_dir,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the command to act on
            )

    def _still_leaving(self) -> list[subprocess.Popen[bytes]]:
        self._leaving = [process for process in self._leaving if not _has_ended(process)]
        return self._leaving

    async def _tend(self) -> None:
        revived_at = time.monotonic()
        while True:
            await asyncio.sleep(_TEND_S)
            try:
                self._replace_the_dead()
                if time.monotonic() - revived_at > _REVIVE_SERVICES_S:
                    revived_at = time.monotonic()
                    await asyncio.to_thread(revive_services, self._settings)
            except (OSError, ServiceUnavailableError, InvalidInputError) as error:
                self._notify(str(error))

    def _replace_the_dead(self) -> None:
        self._still_leaving()
        for job_type, processes in self._serving.items():
            for place, process in enumerate(processes):
                if _has_ended(process):
                    self._notify(
                        f"Replacing {job_type} worker {process.pid}, which ended with code "
                        f"{process.returncode}; see {self.log_file(job_type)}."
                    )
                    processes[place] = self._start(job_type)


def _has_ended(process: subprocess.Popen[bytes]) -> bool:
    if process.poll() is not None and process.stdin:
        process.stdin.close()
    return process.returncode is not None
