"""Keeps one server running. Nothing here blocks, except stopping."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from crawler.errors import FramecrawlError
from crawler.local.services.locks import FileLock
from crawler.local.services.processes import wait_until
from crawler.local.services.servers import Server
from crawler.util.logs.files import keep_current, open_log

_CHUNK_BYTES = 65_536
_CHUNKS_AT_ONCE = 16

_PR_SET_PDEATHSIG = 1
_STOP_STEP_S = 20
_STEADY_S = 10


class Relay:
    """Carries a server's output to its log, since a server cannot move on to a new file by itself.

    One pipe serves every start of the server. `select` can wait on it.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._outlet, self.inlet = os.pipe()
        os.set_blocking(self._outlet, False)
        self._log: BinaryIO | None = None
        self._is_mid_line = False

    def fileno(self) -> int:
        return self._outlet

    def drain(self) -> None:
        with suppress(OSError):  # the pipe is empty, or the disk is full
            for _ in range(_CHUNKS_AT_ONCE):
                for line in os.read(self._outlet, _CHUNK_BYTES).splitlines(keepends=True):
                    if self._log is None:
                        self._log = open_log(self._path)
                    elif not self._is_mid_line:
                        keep_current(self._path, self._log.fileno())
                    self._log.write(line)
                    self._is_mid_line = not line.endswith(b"\n")


class ServerProcess:
    def __init__(self, server: Server, program: str) -> None:
        self.server = server
        self.program = program
        self.relay = Relay(server.layout.log(server.name))
        self.failure: str | None = None  # why the latest start never became ready
        self._process: subprocess.Popen[bytes] | None = None
        self._was_ready = False
        self._started_at = 0.0
        self._next_start_at = 0.0
        self._backoff_s = 0.0

    def is_ready(self) -> bool:
        process = self._process
        if process is None or process.poll() is not None or not self.server.is_ready(process.pid):
            return False
        self._was_ready, self.failure = True, None
        return self.server.socket_path.exists()

    def retry_now(self, program: str) -> None:
        self.program, self.failure, self._next_start_at = program, None, 0.0

    def tend(self) -> None:
        """Notice a death, and start the server when a start is due."""
        if self._process is not None:
            if self._has_ended(self._process):
                status = self._process.returncode
                self._process = None
                _note(f"{self.server.name} ended with status {status}")
                reason = self.server.layout.complaint(self.server.name)
                killed = -status in (signal.SIGKILL, signal.SIGTERM)
                self._back_off(None if self._was_ready or killed else reason)
            elif not self._was_ready:
                self.is_ready()
            elif not self.server.socket_path.exists():
                # Someone cleaned the temporary folder; only a restart brings the socket back.
                self._process.send_signal(self.server.stop_signals[0])
        if self._process is None and time.monotonic() >= self._next_start_at:
            try:
                self._start()
            except (OSError, subprocess.SubprocessError, FramecrawlError) as error:
                _note(f"{self.server.name} could not be started: {error}")
                self._back_off(str(error))

    def stop(self) -> None:
        if (process := self._process) is not None:
            for stop_signal in self.server.stop_signals:
                process.send_signal(stop_signal)
                if wait_until(lambda: self._has_ended(process), _STOP_STEP_S):
                    break
        with suppress(OSError):
            wait_for_leftovers(self.server)
            self.server.socket_path.unlink(missing_ok=True)

    def _has_ended(self, process: subprocess.Popen[bytes]) -> bool:
        """If so, its last words are in its log."""
        status = process.poll()
        self.relay.drain()
        return status is not None

    def _back_off(self, failure: str | None) -> None:
        now = time.monotonic()
        if self._was_ready and now - self._started_at > _STEADY_S:
            self._backoff_s = 0.0
        self.failure, self._was_ready = failure, False
        self._next_start_at = now + self._backoff_s
        self._backoff_s = min(max(self._backoff_s * 2, 0.1), 5)

    def _start(self) -> None:
        server = self.server
        # Every process of the server inherits this lock, so getting it proves that none is left.
        with FileLock(server.layout.lock(server.name)) as lock:
            if not _evict(server, lock):
                return
            server.layout.create_runtime_dir()
            server.socket_path.unlink(missing_ok=True)
            with server.launch() as launch:
                self._process = subprocess.Popen(
                    [self.program, *launch.arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=self.relay.inlet,
                    stderr=self.relay.inlet,
                    pass_fds=[lock.fd, *launch.fds],
                    preexec_fn=_dying_with_us(server.stop_signals[0]),
                    **launch.options,
                )
            lock.write_pids(self._process.pid, os.getsid(0))
        self._started_at = time.monotonic()
        _note(f"{server.name} started as process {self._process.pid} from {self.program}")


def wait_for_leftovers(server: Server) -> None:
    """Return once no process of the server is left. For use while no supervisor runs it."""
    with FileLock(server.layout.lock(server.name)) as lock:
        wait_until(lambda: _evict(server, lock), _STOP_STEP_S)


def _evict(server: Server, lock: FileLock) -> bool:
    """Take the server's lock, or ask the orphan that holds it to stop."""
    if lock.try_acquire():
        return True
    with suppress(OSError, ValueError):
        pid, session = lock.read_pids()
        if os.getsid(pid) == session:  # the pid alone may have been reused
            os.kill(pid, server.stop_signals[0])
    return False


def _dying_with_us(stop_signal: int) -> Callable[[], None] | None:
    """Have Linux signal the child when we die. Elsewhere, `_evict` ends it later."""
    if sys.platform != "linux":
        return None
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def arrange() -> None:
        prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(stop_signal))
        if os.getppid() != parent:
            os._exit(1)

    return arrange


def _note(message: str) -> None:
    with suppress(OSError):  # a full disk must not end the supervision
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        os.write(2, f"{stamp} {message}\n".encode(errors="replace"))
