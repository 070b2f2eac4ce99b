"""How each server is set up, started, known to be ready, and stopped."""

import os
import shutil
import socket
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from signal import SIGINT, SIGKILL, SIGQUIT, Signals
from typing import Any, ClassVar

from crawler.errors import ServiceUnavailableError
from crawler.local.services.account import (
    OWN_DESCRIPTORS,
    lend_folder,
    postgres_account,
    spawn_options,
)
from crawler.local.services.binaries import Binaries
from crawler.local.services.layout import (
    DATABASE_PORT,
    DATABASE_USER,
    POSTGRES,
    REDIS,
    RUNTIME_PREFIX,
    ServiceLayout,
)
from crawler.local.services.locks import FileLock


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    options: dict[str, Any]
    fds: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Server(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    setting: ClassVar[str]
    stop_signals: ClassVar[tuple[Signals, ...]]  # gentlest first

    layout: ServiceLayout

    @property
    def socket_path(self) -> Path:
        return self.layout.sockets[self.name]

    @abstractmethod
    def launch(self) -> AbstractContextManager[Launch]:
        """Prepare a start. Only called when no process of an earlier start is left."""

    @abstractmethod
    def is_ready(self, pid: int) -> bool: ...


class Postgres(Server):
    name, title, setting = POSTGRES, "PostgreSQL", "DATABASE_URL"
    stop_signals = (SIGINT, SIGQUIT, SIGKILL)

    @contextmanager
    def launch(self) -> Iterator[Launch]:
        self._remove_stale_files()
        account = postgres_account()
        with (
            lend_folder(self.layout.postgres_home, account) as (home_fd, home),
            lend_folder(self.socket_path.parent, account) as (sockets_fd, sockets),
        ):
            settings = {
                "listen_addresses": "",
                "port": DATABASE_PORT,
                "unix_socket_directories": sockets if account else self.socket_path.parent,
                "max_connections": 200,
                "jit": "off",  # compiling costs more than any of our queries
                "log_checkpoints": "off",
            }
            arguments = ["-D", str(home / self.layout.cluster_dir.name)]
            arguments += [f"--{name}={value}" for name, value in settings.items()]
            yield Launch(arguments, spawn_options(account), [home_fd, sockets_fd])

    def is_ready(self, pid: int) -> bool:
        lines = self._pid_file_lines()
        return lines[:1] == [str(pid)] and lines[7:8] == ["ready"]

    def _pid_file_lines(self) -> list[str]:
        try:
            text = (self.layout.cluster_dir / "postmaster.pid").read_text(errors="replace")
        except OSError:
            return []
        return [line.strip() for line in text.split("\n")]

    def _remove_stale_files(self) -> None:
        # PostgreSQL would trust a pid that a zombie or, after a reboot, a stranger now has.
        # A file that names another socket folder is from a server started by hand: it stays.
        socket_dir = "".join(self._pid_file_lines()[4:5])
        if not socket_dir or socket_dir.startswith((RUNTIME_PREFIX, str(OWN_DESCRIPTORS))):
            (self.layout.cluster_dir / "postmaster.pid").unlink(missing_ok=True)
        Path(f"{self.socket_path}.lock").unlink(missing_ok=True)


class Redis(Server):
    name, title, setting = REDIS, "the queue server", "REDIS_URL"
    stop_signals = (SIGKILL,)  # it has nothing to save, and heeds SIGTERM only every 100 ms

    @contextmanager
    def launch(self) -> Iterator[Launch]:
        arguments = ["--port", "0", "--unixsocket", str(self.socket_path)]
        arguments += ["--unixsocketperm", "600", "--save", "", "--appendonly", "no"]
        yield Launch(arguments, spawn_options(None) | {"cwd": self.layout.runtime_dir})

    def is_ready(self, pid: int) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            connection.connect(str(self.socket_path))
            connection.sendall(b"PING\r\n")
            return connection.recv(64).startswith(b"+PONG")
        return False


SERVERS: dict[str, type[Server]] = {POSTGRES: Postgres, REDIS: Redis}


def prepare_cluster(layout: ServiceLayout, binaries: Binaries) -> Path:
    """Create any missing data directory, whole or not at all; return a `postgres` to open it."""
    with FileLock(layout.lock("initdb")) as lock:
        lock.acquire()
        major = _data_version(layout)
        program = binaries.postgres(major)
        if major is None:
            _initdb(layout, program.with_name("initdb"), lock)
        return program


def _data_version(layout: ServiceLayout) -> int | None:
    if not layout.cluster_dir.exists():
        return None
    try:
        return int((layout.cluster_dir / "PG_VERSION").read_text())
    except (OSError, ValueError):
        raise ServiceUnavailableError(
            f"The database in {layout.cluster_dir} has no readable PG_VERSION; "
            "restore that folder from a backup, or remove it to start empty."
        ) from None


def _initdb(layout: ServiceLayout, initdb: Path, lock: FileLock) -> None:
    account = postgres_account()
    draft = layout.postgres_home / "draft"
    with lend_folder(layout.postgres_home, account) as (fd, home), layout.open_log(POSTGRES) as log:
        # Byte order survives C library upgrades; a UTF-8 ctype lets lower() see beyond ASCII.
        for ctype in ("C.UTF-8", "en_US.UTF-8", "C"):
            shutil.rmtree(draft, ignore_errors=True)
            command = [
                str(initdb),
                f"--pgdata={home / draft.name}",
                f"--username={DATABASE_USER}",
                "--auth-local=trust",  # the socket's folder admits only this user
                "--auth-host=reject",
                "--encoding=UTF8",
                "--locale=C",
                f"--lc-ctype={ctype}",
            ]
            status = subprocess.call(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=[fd, lock.fd],
                **spawn_options(account),
            )
            if status == 0:
                draft.rename(layout.cluster_dir)
                os.fsync(fd)
                return
            if "locale" not in layout.complaint(POSTGRES):
                break
    raise ServiceUnavailableError(
        f"Could not create the database ({layout.complaint(POSTGRES)}); fix that, or set "
        f"SERVER_BINARIES=download or DATABASE_URL (log: {layout.log(POSTGRES)})."
    )
