"""Where the embedded services keep their data, locks, logs and sockets."""

import hashlib
import os
import stat
from pathlib import Path
from typing import BinaryIO, Self

from crawler.errors import InvalidInputError, ServiceUnavailableError
from crawler.storage.folders import make_private
from crawler.util.logs.files import log_folder, open_log

POSTGRES = "postgres"
REDIS = "redis"
SUPERVISOR = "supervisor"

DATABASE_USER = "framecrawl"
DATABASE_PORT = 5432  # only names the socket file

# Not TMPDIR or XDG_RUNTIME_DIR: they differ between a shell and cron, and can be too long.
RUNTIME_PREFIX = "/tmp/framecrawl-"


class ServiceLayout:
    def __init__(self, data_dir: Path, runtime_dir: Path) -> None:
        self.data_dir = data_dir
        self.runtime_dir = runtime_dir
        # Owned by the account that runs PostgreSQL.
        self.postgres_home = data_dir / "services" / "postgres"
        self.cluster_dir = self.postgres_home / "data"
        host = runtime_dir / "postgres"
        self.sockets = {
            POSTGRES: host / f".s.PGSQL.{DATABASE_PORT}",
            REDIS: runtime_dir / "redis.sock",
        }
        self.control_socket = runtime_dir / "supervisor.sock"
        self.database_url = (
            f"postgresql://{DATABASE_USER}@/postgres?host={host}&port={DATABASE_PORT}"
        )
        self.redis_url = f"unix://{self.sockets[REDIS]}"

    @classmethod
    def create(cls, data_dir: Path) -> Self:
        """Make the folders that are missing, and check that this user may use them."""
        state_dir = data_dir / "services"
        try:
            make_private(data_dir)
            log_folder(data_dir).mkdir(exist_ok=True)
            state_dir.mkdir(mode=0o700, exist_ok=True)
            state = state_dir.stat()
        except OSError as error:
            raise _unwritable(data_dir, error.strerror) from None
        if state.st_uid != os.geteuid():
            raise InvalidInputError(
                f"DATA_DIR {data_dir} belongs to the user with id {state.st_uid}; "
                "run as that user or set DATA_DIR to another folder."
            )
        if not (os.access(state_dir, os.W_OK) and os.access(log_folder(data_dir), os.W_OK)):
            raise _unwritable(data_dir, "Permission denied")
        # Keyed by inode, like the locks: a moved folder keeps its servers, a new one gets its own.
        key = hashlib.sha256(f"{state.st_dev}:{state.st_ino}".encode()).hexdigest()[:12]
        layout = cls(data_dir, Path(f"{RUNTIME_PREFIX}{os.geteuid()}", key))
        layout.create_runtime_dir()
        return layout

    def create_runtime_dir(self) -> None:
        for folder in (self.runtime_dir.parent, self.runtime_dir):
            try:
                folder.mkdir(mode=0o700, exist_ok=True)
                found = folder.lstat()
            except OSError as error:
                raise ServiceUnavailableError(
                    f"Cannot create the socket folder {folder} ({error.strerror}); "
                    "make that possible, or set DATABASE_URL and REDIS_URL."
                ) from None
            mine = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
            if not mine or found.st_mode & 0o077:
                raise ServiceUnavailableError(
                    f"The socket folder {folder} is not private to this user; remove it."
                )

    def lock(self, name: str) -> Path:
        return self.data_dir / "services" / f"{name}.lock"

    def log(self, name: str) -> Path:
        return log_folder(self.data_dir) / f"{name}.log"

    def open_log(self, name: str) -> BinaryIO:
        return open_log(self.log(name))

    def complaint(self, name: str) -> str:
        """The line near the end of a log that best explains a failure."""
        try:
            lines = self.log(name).read_bytes()[-2000:].decode(errors="replace").splitlines()
        except OSError:
            lines = []
        lines = [line.strip() for line in lines if line.strip()][-5:]
        for line in reversed(lines):
            for marker in ("FATAL:", "PANIC:", "error:"):
                if marker in line:
                    return line.partition(marker)[2].strip(" .")[:300]
        return lines[-1].rstrip(".")[:300] if lines else "it gave no reason"


def _unwritable(data_dir: Path, reason: str | None) -> InvalidInputError:
    return InvalidInputError(
        f"Cannot write to DATA_DIR {data_dir} ({reason}); set it to a folder that you can write to."
    )
