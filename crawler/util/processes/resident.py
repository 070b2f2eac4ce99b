"""A child that stays between calls, for work that is slow to load."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from crawler.errors import TransientError
from crawler.util.processes.pool import ProcessPool

_FOR_EVER_S = 10**9


class Resident:
    """Runs the module's task `serve`, from the first call until one fails or is cancelled."""

    def __init__(self, module: str, setup: Any) -> None:
        self._pool, self._setup = ProcessPool(module), setup
        self._one_at_a_time = asyncio.Lock()
        self._child: asyncio.Task[Any] | None = None

    async def call(
        self, task: str, payload: Any, *, timeout_s: float, say: Callable[[str], Awaitable[None]]
    ) -> Any:
        """`say` is given what the child has to tell meanwhile."""
        async with self._one_at_a_time:
            self._say, child = say, self._child or self._start()
            self._result = asyncio.get_running_loop().create_future()
            self._orders.put_nowait((task, payload))
            try:
                ends = [self._result, child]
                await asyncio.wait(ends, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
            finally:
                if not self._result.done():
                    self._child = None
                    child.cancel()
            if self._result.done():
                return self._result.result()
            if child.done():
                child.result()
            raise TransientError(f"Gave up after {timeout_s:g} s.", error_type="timeout")

    def close(self) -> None:
        if self._child:
            self._child.cancel()
        self._pool.close()

    def _start(self) -> asyncio.Task[Any]:
        orders: asyncio.Queue[tuple[str, Any]] = asyncio.Queue()
        has_begun = False

        async def next_order(result: Any) -> tuple[str, Any]:
            nonlocal has_begun
            if has_begun:
                self._result.set_result(result)
            has_begun = True
            return await orders.get()

        answers = {"next": next_order, "say": lambda news: self._say(news)}
        serving = self._pool.call("serve", self._setup, timeout_s=_FOR_EVER_S, answers=answers)
        self._orders, self._child = orders, asyncio.create_task(serving)
        return self._child
