"""The child's end of a call, and how errors cross it."""

import errno
import json
import socket
import traceback
from collections.abc import Callable
from typing import Any

from crawler.errors import FramecrawlError, PermanentError, ThrottledError, TransientError

PLAIN, FURTHER = b".", b"+"
"""How far the zygote is to warm up before it forks a call's child."""


class Link:
    def __init__(self, channel: socket.socket) -> None:
        self._stream = channel.makefile("rwb")
        self.scrub: Callable[[str], str] = str  # a task that holds secrets sets its own

    def ask(self, question: str, value: Any = None) -> Any:
        """Put a question to the worker, and wait for its answer."""
        self._send({"ask": question, "value": value})
        return json.loads(self._stream.readline())

    def serve(self, tasks: "dict[str, Task]") -> None:
        call = json.loads(self._stream.readline())
        try:
            self._send({"result": tasks[call["task"]](call["payload"], self)})
        except Exception as error:
            self.fail(error)

    def serve_orders(self, tasks: dict[str, Callable[[Any], Any]]) -> None:
        """For the child of a `Resident`. It never returns."""
        result = None
        while True:
            task, payload = self.ask("next", result)
            result = tasks[task](payload)

    def fail(self, error: Exception) -> None:
        """End the call, whatever its task is doing; the worker then kills this child."""
        self._send({"error": _encode(error, self.scrub)})

    def _send(self, message: dict[str, Any]) -> None:
        self._stream.write(json.dumps(message).encode() + b"\n")
        self._stream.flush()


Task = Callable[[Any, Link], Any]


def explained(error: Exception) -> FramecrawlError:
    """Turn any exception into one that can be stored on a job."""
    if isinstance(error, FramecrawlError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return TransientError(
            f"The disk is full ({error}); work resumes when space is freed.", error_type="disk_full"
        )
    if isinstance(error, OSError):
        return TransientError(
            f"{error}; check the free space and permissions of the folder.",
            error_type="storage_error",
        )
    return TransientError(
        f"Unexpected {type(error).__name__}: {error}", error_type="internal_error"
    )


def _encode(cause: Exception, scrub: Callable[[str], str]) -> dict[str, Any]:
    error = explained(cause)
    trace = None if error is cause else scrub("".join(traceback.format_exception(cause)))
    return {
        "message": scrub(error.stored_message),
        "error_type": error.error_type,
        "transient": isinstance(error, TransientError),
        "throttled": isinstance(error, ThrottledError),
        "retry_after_s": getattr(error, "retry_after_s", None),
        "traceback": trace,
    }


def decode_error(fields: dict[str, Any]) -> FramecrawlError:
    message, error_type = fields["message"], fields["error_type"]
    if fields["throttled"]:
        return ThrottledError(message, error_type=error_type, retry_after_s=fields["retry_after_s"])
    kind = TransientError if fields["transient"] else PermanentError
    return kind(message, error_type=error_type)
