"""Runs the application beside a command's other work."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from crawler.client.server.serving import ServingClient
from crawler.web.app import create_app
from crawler.web.callers import CallerProtocol

_DRAIN_S = 2


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the command handles them


@asynccontextmanager
async def serving(client: ServingClient, listener: socket.socket) -> AsyncIterator[None]:
    app = create_app(client)
    config = uvicorn.Config(
        app,
        http=CallerProtocol,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_DRAIN_S,
    )
    server = _Server(config)
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        app.state.poller.close()
        # A paused video player never finishes its download, and cutting it off is no error.
        logging.getLogger("uvicorn.error").disabled = True
        server.should_exit = True
        await running
