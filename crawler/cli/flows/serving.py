"""Keeps workers and the web server up, for `up`, `serve` and `scale`."""

import asyncio
import contextlib
import socket
from collections.abc import Awaitable, Callable

from crawler.cli.views import console
from crawler.client.asynchronous import AsyncClient
from crawler.errors import ServiceUnavailableError
from crawler.jobs.kinds import KINDS
from crawler.local.fleet import Fleet, default_extract_workers
from crawler.local.remote_control import accept_resizing, resize_workers
from crawler.util.concurrency import carry_on_after_cancel
from crawler.util.text import plural
from crawler.web.listening import listen, url_of

_START_TIMEOUT_S = 30


async def require_services(client: AsyncClient) -> None:
    """Refuse to start workers on a wrong address. An embedded server comes back by itself."""
    await client.migrate()
    if client.settings.redis_url and (queue_error := (await client.status()).queue_error):
        raise ServiceUnavailableError(queue_error)


async def stay_up(
    client: AsyncClient,
    workers: dict[str, int | None],
    host: str,
    port: int | None,
    first: Callable[[AsyncClient], Awaitable[None]] | None = None,
) -> None:
    """`first` is work to do once everything runs."""
    counts = dict.fromkeys(KINDS, 1) | {"extract": default_extract_workers()}
    counts |= {kind: count for kind, count in workers.items() if count is not None}
    async with contextlib.AsyncExitStack() as stack:
        listener = stack.enter_context(listen(client.settings, host, port, or_any_port=True))
        await require_services(client)
        fleet = await stack.enter_async_context(Fleet(client.settings, console.note))
        await stack.enter_async_context(accept_resizing(client.settings, fleet))
        for job_type, count in counts.items():
            fleet.resize(job_type, count)
        try:
            await stack.enter_async_context(_serving(client, listener))
            with contextlib.suppress(ServiceUnavailableError):  # the fleet reports and replaces
                await _until_live(client, {pid for kind in counts for pid in fleet.pids(kind)})
            if first:
                await first(client)
            running = (plural(count, f"{kind} worker") for kind, count in counts.items())
            console.note(f"Up: {', '.join(running)}.")
            console.note(f"Logs: {fleet.log_dir}")
            _announce(listener)
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            carry_on_after_cancel()
            console.note("Stopping; unfinished jobs resume at the next start.")


async def serve_alone(client: AsyncClient, host: str, port: int | None) -> None:
    with listen(client.settings, host, port) as listener:
        await client.migrate()
        async with _serving(client, listener):
            _announce(listener)
            try:
                await asyncio.Event().wait()
            except asyncio.CancelledError:
                carry_on_after_cancel()


def _serving(
    client: AsyncClient, listener: socket.socket
) -> contextlib.AbstractAsyncContextManager[None]:
    from crawler.web.app import serving  # FastAPI is slow to import, so the workers go first

    return serving(client, listener)


def _announce(listener: socket.socket) -> None:
    console.note(f"Web UI and API: {url_of(listener)} (Ctrl-C stops)")


async def resize(client: AsyncClient, kind: str, count: int) -> None:
    await _until_live(client, await resize_workers(client.settings, kind, count))


async def _until_live(client: AsyncClient, pids: set[int]) -> None:
    """Wait for workers on this machine to report in."""
    try:
        async with asyncio.timeout(_START_TIMEOUT_S + len(pids)):
            while True:
                alive = (await client.status()).workers
                if pids <= {w.pid for w in alive if w.host == socket.gethostname()}:
                    return
                await asyncio.sleep(0.1)
    except TimeoutError:
        raise ServiceUnavailableError(
            f"The workers did not start; see {client.settings.data_dir / 'logs'}."
        ) from None
