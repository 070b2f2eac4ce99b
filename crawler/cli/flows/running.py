"""Runs a command's coroutine with a client."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

from crawler.client.asynchronous import AsyncClient
from crawler.settings import Settings

T = TypeVar("T")

_INTERRUPTED = 130


def with_client(work: Callable[[AsyncClient], Awaitable[T]], settings: Settings | None = None) -> T:
    """Ctrl-C, SIGTERM and SIGHUP all reach `work` as a cancellation."""

    async def main() -> T:
        task = asyncio.current_task()
        assert task is not None
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        async with AsyncClient(settings) as client:
            return await work(client)

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        raise SystemExit(_INTERRUPTED) from None
