"""Runs a command's coroutine with a client, and turns its outcome into an exit code."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from crawler.errors import ServiceUnavailableError

if TYPE_CHECKING:
    from crawler.client.asynchronous import AsyncClient
    from crawler.models.status import Progress
    from crawler.settings import Settings

T = TypeVar("T")

INTERRUPTED = 130
_GC_THRESHOLD = 50_000  # imports and long results make many objects, and little garbage


def with_client(
    work: "Callable[[AsyncClient], Awaitable[T]]", settings: "Settings | None" = None
) -> T:
    """Ctrl-C, SIGTERM and SIGHUP all reach `work` as a cancellation."""
    gc.set_threshold(_GC_THRESHOLD)
    from crawler.client.asynchronous import AsyncClient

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
        raise SystemExit(INTERRUPTED) from None


async def require_services(client: "AsyncClient") -> None:
    """Refuse to start workers on a wrong address. An embedded server comes back by itself."""
    await client.migrate()
    if client.settings.redis_url and (queue_error := (await client.status()).queue_error):
        raise ServiceUnavailableError(queue_error)


def exit_code(trees: "Sequence[Progress]") -> int:
    """0 done; 1 the root did not complete, or every extraction failed; 3 any other failure."""
    extractions = sum(tree.extraction.total for tree in trees)
    failed_extractions = sum(tree.extraction.failed for tree in trees)
    if all(tree.status != "completed" for tree in trees) or 0 < extractions == failed_extractions:
        return 1
    failed = failed_extractions or any(p.failed for tree in trees for p in tree.platforms)
    return 3 if failed or any(tree.tree_status != "completed" for tree in trees) else 0
