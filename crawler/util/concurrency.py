"""Small asyncio helpers."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

T = TypeVar("T")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def carry_on_after_cancel() -> None:
    """Call after catching a cancellation, or libraries' timeouts would raise it again."""
    task = asyncio.current_task()
    while task and task.cancelling():
        task.uncancel()


@contextmanager
def keeping_cancellation() -> Iterator[None]:
    """Raise a cancellation that the code inside has lost, as Python 3.11's `wait_for` can."""
    task = asyncio.current_task()
    before = task.cancelling() if task else 0
    try:
        yield
    finally:
        if task and task.cancelling() > before:
            raise asyncio.CancelledError


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that raises its first error plainly, so that callers can catch it."""
    try:
        async with _group_keeping_cancellation() as group:
            yield group
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0]  # noqa: B904 - it has its own cause


@asynccontextmanager
async def _group_keeping_cancellation() -> AsyncIterator[asyncio.TaskGroup]:
    """Before Python 3.13, a group that fails loses a cancellation from outside.

    It also leaves its own cancellation on the task, if a child failed after the body had ended.
    """
    group, task = asyncio.TaskGroup(), asyncio.current_task()
    if sys.version_info >= (3, 13) or task is None:
        async with group:
            yield group
        return
    failed_during_body = False
    with keeping_cancellation():
        try:
            async with group:
                try:
                    yield group
                finally:
                    failed_during_body = vars(group)["_parent_cancel_requested"]
        finally:
            if vars(group)["_parent_cancel_requested"] and not failed_during_body:
                task.uncancel()


async def in_stoppable_thread(work: Callable[[threading.Event], T]) -> T:
    """Run blocking `work`. On a cancellation its event is set, and it is given a moment to end."""
    stop = threading.Event()
    running = asyncio.ensure_future(asyncio.to_thread(work, stop))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        stop.set()
        running.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        await asyncio.wait([running], timeout=2)
        raise


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[None]], *, limit: int) -> None:
    """Run `work` on the items in order, `limit` at a time."""
    remaining = iter(items)

    async def drain() -> None:
        for item in remaining:
            await work(item)

    async with task_group() as group:
        for _ in range(limit):
            group.create_task(drain())
