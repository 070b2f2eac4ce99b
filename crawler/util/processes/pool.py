"""The worker's end: runs one task in one fresh child, and can always kill it."""

import asyncio
import contextlib
import json
import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from crawler.errors import TransientError
from crawler.util.processes.link import FURTHER, PLAIN, decode_error

Answers = Mapping[str, Callable[[Any], Awaitable[Any]]]

_LONGEST_MESSAGE = 256 * 2**20
_log = logging.getLogger("framecrawl")


class ProcessPool:
    """Calls the `TASKS` of a module, which this process never has to import."""

    def __init__(self, module: str, environment: Mapping[str, str] | None = None) -> None:
        self._module = module
        # Forking is safe only from a single thread, and BLAS would start more on import.
        self._environment = {**os.environ, **(environment or {}), "OPENBLAS_NUM_THREADS": "1"}
        self._zygote: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None
        self._calls = 0

    def warm_up(self) -> socket.socket:
        """Start the zygote unless it is running. Calls queue up while it loads."""
        if self._control and self._zygote and self._zygote.poll() is None:
            return self._control
        self.close()
        self._control, theirs = socket.socketpair()
        with theirs:
            self._zygote = subprocess.Popen(
                [sys.executable, "-P", "-m", "crawler.util.processes.zygote", self._module],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._environment,
                start_new_session=True,
            )
        return self._control

    def close(self) -> None:
        if self._control and self._zygote:
            self._control.close()
            if not self._calls:  # it has no children to see off, and may still be loading
                self._zygote.kill()
            self._zygote.wait()
        self._control = self._zygote = None

    async def call(
        self,
        task: str,
        payload: Any,
        *,
        timeout_s: float,
        answers: Answers | None = None,
        remedy: str = "",
        warm_further: bool = False,
    ) -> Any:
        """Return the task's result or raise its error. The child is dead by then, in any case.

        The time that `answers` take does not count towards `timeout_s`.
        """
        (channel, their_channel), (leash, their_leash) = socket.socketpair(), socket.socketpair()
        with channel, leash:
            with their_channel, their_leash, contextlib.suppress(ConnectionError):
                descriptors = [their_channel.fileno(), their_leash.fileno()]
                socket.send_fds(self.warm_up(), [FURTHER if warm_further else PLAIN], descriptors)
            zygote = self._zygote
            self._calls += 1
            try:
                async with asyncio.timeout(timeout_s) as clock:
                    reply = await _converse(channel, task, payload, answers or {}, clock)
            except TimeoutError:
                raise TransientError(
                    f"Gave up after {timeout_s:g} s without a result. {remedy}".strip(),
                    error_type="timeout",
                ) from None
            finally:
                self._calls -= 1
                exit_code = await _end_child(leash)
        if reply is None:
            if zygote and not exit_code:  # it died itself, as when an import crashes
                with contextlib.suppress(subprocess.TimeoutExpired):
                    exit_code = await asyncio.to_thread(zygote.wait, 1)
            cause = signal.Signals(-exit_code).name if exit_code < 0 else "no signal"
            raise TransientError(f"The child process crashed ({cause}).", error_type="crashed")
        if error := reply.get("error"):
            if error["traceback"]:
                _log.debug("%s", error["traceback"])
            if error["error_type"] == "crashed" and not self._calls:
                self.close()  # it could not load; the next one will see a repair
            raise decode_error(error)
        return reply["result"]


async def _converse(
    channel: socket.socket, task: str, payload: Any, answers: Answers, clock: asyncio.Timeout
) -> dict[str, Any] | None:
    """Return the child's last message; None when it died first."""
    reader, writer = await asyncio.open_unix_connection(sock=channel.dup(), limit=_LONGEST_MESSAGE)
    outgoing: Any = {"task": task, "payload": payload}
    loop = asyncio.get_running_loop()
    try:
        while True:
            writer.write(json.dumps(outgoing).encode() + b"\n")
            try:
                message: dict[str, Any] = json.loads(await reader.readuntil())
            except (asyncio.IncompleteReadError, ConnectionError):
                return None
            if "ask" not in message:
                return message
            left_s = (clock.when() or 0) - loop.time()
            clock.reschedule(None)
            outgoing = await answers[message["ask"]](message["value"])
            clock.reschedule(loop.time() + left_s)
    finally:
        writer.close()


async def _end_child(leash: socket.socket) -> int:
    leash.setblocking(False)
    with contextlib.suppress(OSError):
        leash.shutdown(socket.SHUT_WR)
        return int(await asyncio.get_running_loop().sock_recv(leash, 16) or 0)
    return 0
