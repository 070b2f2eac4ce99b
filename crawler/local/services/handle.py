"""A command's side of the embedded services: joining, starting and leaving them."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.errors import DatabaseUnwritableError, ServiceUnavailableError
from crawler.local.services.binaries import Binaries
from crawler.local.services.control import Message, ask
from crawler.local.services.layout import POSTGRES, REDIS, SUPERVISOR, ServiceLayout
from crawler.local.services.locks import FileLock
from crawler.local.services.processes import (
    module_command,
    module_environment,
    wait_for_exit,
    wait_until,
)
from crawler.local.services.reserve import is_disk_full, keep_reserve
from crawler.local.services.server_process import wait_for_leftovers
from crawler.local.services.servers import SERVERS, prepare_cluster

if TYPE_CHECKING:  # the supervisor imports this package too, and has no use for pydantic
    from crawler.settings import Settings

_START_TIMEOUT_S = 180  # crash recovery included
_STOP_TIMEOUT_S = 90


@dataclass(repr=False)  # the URLs may hold passwords
class Services(AbstractContextManager["Services"]):
    """Where the database and the queue are. Embedded ones keep running until `close()`."""

    database_url: str
    redis_url: str
    _on_close: ExitStack = field(default_factory=ExitStack)

    def close(self) -> None:
        """Leave. The last to leave waits until the servers and their supervisor have gone."""
        self._on_close.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def runtime_dir(settings: "Settings") -> Path:
    """This `DATA_DIR`'s folder for sockets: short, existing, and closed to other users."""
    return ServiceLayout.create(settings.data_dir).runtime_dir


def open_services(settings: "Settings", *, notify: Callable[[str], None] | None = None) -> Services:
    """Block until each server that has no URL in the settings accepts connections."""
    if settings.database_url and settings.redis_url:
        return Services(settings.database_url, settings.redis_url)
    layout = ServiceLayout.create(settings.data_dir)
    given = {POSTGRES: settings.database_url, REDIS: settings.redis_url}
    binaries = Binaries(
        layout,
        cache_dir=settings.server_cache_dir,
        use_machine=settings.server_binaries == "auto",
        notify=notify or (lambda _: None),
    )
    with ExitStack() as stack:
        try:
            users = stack.enter_context(FileLock(layout.lock("users")))
            users.acquire(shared=True)
            stack.callback(_leave, layout, users, os.getpid())
            _join(layout, [name for name, url in given.items() if not url], binaries)
        except (OSError, ServiceUnavailableError) as error:
            if is_disk_full(layout.data_dir):  # then a server cannot even log why it failed
                raise DatabaseUnwritableError(
                    f"The disk of DATA_DIR {layout.data_dir} is full, so the embedded services "
                    "cannot start; free some space, as `framecrawl prune` does.",
                    error_type="disk_full",
                ) from error
            if isinstance(error, ServiceUnavailableError):
                raise
            raise ServiceUnavailableError(
                f"Could not start the embedded services in {layout.data_dir} ({error}); "
                "fix that, or set DATABASE_URL and REDIS_URL."
            ) from error
        if not settings.database_url:
            keep_reserve(layout.data_dir)
        return Services(
            settings.database_url or layout.database_url,
            settings.redis_url or layout.redis_url,
            stack.pop_all(),
        )


def is_in_use(settings: "Settings") -> bool:
    """Whether any command has joined this `DATA_DIR`'s embedded services."""
    if not (settings.data_dir / "services").is_dir():
        return False
    with FileLock(ServiceLayout.create(settings.data_dir).lock("users")) as users:
        users.acquire(shared=True)  # waits for a supervisor that is stopping
        return not users.try_acquire()


def revive_services(settings: "Settings") -> None:
    """Joining the embedded services restarts their supervisor if it was killed."""
    open_services(settings).close()


def _join(layout: ServiceLayout, need: list[str], binaries: Binaries) -> None:
    programs: dict[str, str] = {}
    deadline = time.monotonic() + _START_TIMEOUT_S
    while (left_s := deadline - time.monotonic()) > 0:
        reply = ask(layout.control_socket, {"need": need, "programs": programs}, left_s)
        if reply is None:
            if not _start_supervisor(layout):
                time.sleep(0.01)  # another one is just starting or stopping
        elif "missing" in reply:
            for name in reply["missing"]:
                found = prepare_cluster(layout, binaries) if name == POSTGRES else binaries.redis()
                programs[name] = str(found)
            deadline = time.monotonic() + _START_TIMEOUT_S
        elif "failed" in reply:
            name, reason = reply["failed"].popitem()
            raise ServiceUnavailableError(
                f"Could not start {SERVERS[name].title} ({reason.rstrip('.')}); fix that, or set "
                f"{SERVERS[name].setting} (log: {layout.log(name)})."
            )
        else:
            return
    raise ServiceUnavailableError(
        f"The embedded services were not ready within {_START_TIMEOUT_S} s; stop the other "
        f"commands that use this DATA_DIR and try again (logs: {layout.log(SUPERVISOR).parent})."
    )


def _start_supervisor(layout: ServiceLayout) -> bool:
    """Start one, unless one exists."""
    with FileLock(layout.lock(SUPERVISOR)) as lock:
        if not lock.try_acquire():
            return False
        with layout.open_log(SUPERVISOR) as log:
            status = subprocess.call(
                module_command(SUPERVISOR, layout.runtime_dir),
                env=module_environment(),
                cwd=layout.data_dir,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fd],
                start_new_session=True,
            )
    if status != 0:
        raise ServiceUnavailableError(
            f"Could not start the embedded services ({layout.complaint(SUPERVISOR)}); fix that, "
            f"or set DATABASE_URL and REDIS_URL (log: {layout.log(SUPERVISOR)})."
        )
    return True


def _leave(layout: ServiceLayout, users: FileLock, joined_by: int) -> None:
    if os.getpid() != joined_by:
        return  # a forked child must not give up its parent's place
    users.release()
    reply: Message | None = None

    def settled() -> bool:
        nonlocal reply
        reply = ask(layout.control_socket, {"left": True}, _STOP_TIMEOUT_S)
        return reply is not None or _sweep_if_unsupervised(layout)

    with suppress(OSError):  # DATA_DIR may have been deleted
        wait_until(settled, _STOP_TIMEOUT_S)
    if reply and (pid := reply.get("stopping")):
        wait_for_exit(pid, _STOP_TIMEOUT_S)


def _sweep_if_unsupervised(layout: ServiceLayout) -> bool:
    """If the supervisor has gone, see that its servers have too."""
    with FileLock(layout.lock(SUPERVISOR)) as lock:
        if not lock.try_acquire():
            return False
        for server in SERVERS.values():
            wait_for_leftovers(server(layout))
        for pid in lock.read_pids():
            wait_for_exit(pid, 0.5)  # a process loses its locks just before it ends
        return True
