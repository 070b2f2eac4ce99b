"""The detached process that runs one `DATA_DIR`'s servers for as long as anyone uses them.

Users hold `users.lock` shared. The supervisor stops once it gets that lock exclusively, and keeps
it to the end, so a newcomer either keeps the servers alive or waits and starts them afresh.
"""

import fcntl
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from crawler.errors import FramecrawlError
from crawler.local.services.control import Message, receive, send
from crawler.local.services.layout import POSTGRES, SUPERVISOR, ServiceLayout
from crawler.local.services.locks import FileLock
from crawler.local.services.server_process import Relay, ServerProcess
from crawler.local.services.servers import SERVERS
from crawler.util.logs.files import keep_current

_IDLE_TICK_S = 0.2
_BUSY_TICK_S = 0.004


class Supervisor:
    def __init__(self, layout: ServiceLayout) -> None:
        self._layout = layout
        self._users = FileLock(layout.lock("users"))
        self._servers: dict[str, ServerProcess] = {}
        self._waiting: dict[socket.socket, list[str]] = {}
        self._listener = self._listen()
        self._stopping = False

    def request_stop(self, *_: object) -> None:
        self._stopping = True

    def run(self) -> None:
        try:
            while not (self._stopping or self._users.try_acquire()):
                self._restore_listener()
                for server in self._servers.values():
                    server.tend()
                self._answer_waiting()
                tick_s = _BUSY_TICK_S if self._waiting else _IDLE_TICK_S
                keep_current(self._layout.log(SUPERVISOR), 2, 1)
                relays = [server.relay for server in self._servers.values()]
                watched: list[Relay | socket.socket] = [self._listener, *self._waiting, *relays]
                for ready in select.select(watched, [], [], tick_s)[0]:
                    if isinstance(ready, Relay):
                        ready.drain()
                    elif ready is self._listener:
                        self._accept()
                    else:
                        self._reply(ready, {})  # it has hung up
        finally:
            self._listener.close()
            self._layout.control_socket.unlink(missing_ok=True)
            for server in self._servers.values():
                server.stop()
            with suppress(OSError):
                self._layout.sockets[POSTGRES].parent.rmdir()

    def _listen(self) -> socket.socket:
        self._layout.create_runtime_dir()
        # systemd-tmpfiles spares a locked folder. The descriptor stays open for good.
        with suppress(OSError):
            folder = os.open(self._layout.runtime_dir, os.O_RDONLY)
            fcntl.flock(folder, fcntl.LOCK_SH | fcntl.LOCK_NB)
        self._layout.control_socket.unlink(missing_ok=True)
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(self._layout.control_socket))
        listener.listen(128)
        return listener

    def _restore_listener(self) -> None:
        with suppress(OSError, FramecrawlError):  # tried again on the next tick
            if not self._layout.control_socket.exists():
                previous, self._listener = self._listener, self._listen()
                previous.close()

    def _accept(self) -> None:
        connection, _ = self._listener.accept()
        connection.settimeout(2)
        request = receive(connection)
        if request is None:
            connection.close()
        elif request.get("left"):
            last = self._users.try_acquire()
            self._reply(connection, {"stopping": os.getpid()} if last else {})
        else:
            self._admit(connection, request.get("need", []), request.get("programs", {}))

    def _admit(self, connection: socket.socket, need: list[str], programs: dict[str, str]) -> None:
        for name, program in programs.items():
            if name not in self._servers:
                self._servers[name] = ServerProcess(SERVERS[name](self._layout), program)
            self._servers[name].retry_now(program)
        # After a failure the program is looked up again: an upgrade may have replaced it.
        missing = [n for n in need if n not in self._servers or self._servers[n].failure]
        if missing:
            self._reply(connection, {"missing": missing})
        else:
            self._waiting[connection] = need

    def _answer_waiting(self) -> None:
        for connection, need in list(self._waiting.items()):
            if all(self._servers[name].is_ready() for name in need):
                self._reply(connection, {})
            elif failed := {name: why for name in need if (why := self._servers[name].failure)}:
                self._reply(connection, {"failed": failed})

    def _reply(self, connection: socket.socket, reply: Message) -> None:
        self._waiting.pop(connection, None)
        send(connection, reply)
        connection.close()


def main(runtime_dir: str) -> None:
    """Start in `DATA_DIR`, having inherited `supervisor.lock`. Returns to the caller once ready."""
    # Relative paths follow a moved DATA_DIR, and never stray into one made in its place.
    layout = ServiceLayout(Path(), Path(runtime_dir))
    supervisor = Supervisor(layout)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for stop_signal in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(stop_signal, supervisor.request_stop)
    # The command that started us need not be the last to leave, so it must not be our parent.
    if os.fork():
        os._exit(0)
    with suppress(OSError), FileLock(layout.lock(SUPERVISOR)) as lock:
        lock.write_pids(os.getpid())
    supervisor.run()
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
