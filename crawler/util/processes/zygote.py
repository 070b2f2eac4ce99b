"""Imports a task module once, then forks a child for each call.

Run as `python -m crawler.util.processes.zygote MODULE`, with the control socket as standard input.
MODULE has `TASKS` and `warm_up()`, and `warm_up_further()` if any call asks for that.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import selectors
import signal
import socket
import sys
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, NoReturn

from crawler.errors import TransientError
from crawler.util.processes.link import FURTHER, Link

_PR_SET_PDEATHSIG = 1


class Zygote:
    def __init__(self, control: socket.socket, module: Any) -> None:
        self._control = control
        self._module = module
        self._children: dict[socket.socket, int] = {}
        self._selector = selectors.DefaultSelector()

    def serve(self) -> None:
        """Return once the worker has gone, and every child with it."""
        self._selector.register(self._control, selectors.EVENT_READ)
        try:
            while True:
                for key, _ in self._selector.select():
                    if key.fileobj is not self._control:
                        self._reap(key.data)
                        continue
                    request, descriptors, *_ = socket.recv_fds(self._control, 1, 2)
                    if not descriptors:
                        return
                    if request == FURTHER:
                        self._module.warm_up_further()
                        gc.freeze()
                    self._fork(*(socket.socket(fileno=fd) for fd in descriptors))
        finally:
            for leash in list(self._children):
                self._reap(leash)

    def _fork(self, channel: socket.socket, leash: socket.socket) -> None:
        with channel:
            pid = os.fork()
            if pid == 0:
                self._be_child(channel, leash)
        # Set on both sides, so that the group exists whichever runs first.
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)
        self._children[leash] = pid
        self._selector.register(leash, selectors.EVENT_READ, leash)

    def _be_child(self, channel: socket.socket, leash: socket.socket) -> NoReturn:
        try:
            os.setpgid(0, 0)
            if sys.platform == "linux":
                ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            for inherited in (leash, *self._children):
                inherited.close()
            os.dup2(os.open(os.devnull, os.O_RDONLY), self._control.fileno())
            Link(channel).serve(self._module.TASKS)
        finally:
            os._exit(0)

    def _reap(self, leash: socket.socket) -> None:
        pid = self._children.pop(leash)
        self._selector.unregister(leash)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with leash, contextlib.suppress(OSError):
            leash.sendall(str(exit_code).encode())


def _load(name: str) -> Any:
    """The warmed module, or a stand-in whose every task says why there is none."""
    try:
        module = importlib.import_module(name)
        module.warm_up()
        return module
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {str(error)[:600]}"

    def refuse(*_: object) -> NoReturn:
        raise TransientError(
            f"The child process could not start ({cause}); if yt-dlp is at fault, "
            "run `framecrawl update`, and otherwise reinstall framecrawl.",
            error_type="crashed",
        )

    return SimpleNamespace(TASKS=defaultdict(lambda: refuse), warm_up_further=lambda: None)


def main() -> None:
    gc.disable()  # importing makes many objects, and little garbage
    module = _load(sys.argv[1])
    gc.freeze()  # or each child's collector would copy every inherited page
    gc.enable()
    Zygote(socket.socket(fileno=0), module).serve()
    os._exit(0)  # nothing is left to clean up, and the worker is waiting


if __name__ == "__main__":
    main()
