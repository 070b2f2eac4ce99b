"""A client's database, queue and storage, each opened on first use."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial
from typing import TYPE_CHECKING

from crawler.db.catalog import mounts
from crawler.db.connection import Database
from crawler.db.migrate import migrate
from crawler.db.queue.jobs import WakeUp
from crawler.errors import ServiceUnavailableError
from crawler.local.services import open_services, revive_services
from crawler.settings import Settings
from crawler.storage.layout import Storage

if TYPE_CHECKING:
    from crawler.jobs.dispatch import Dispatcher
    from crawler.jobs.running.context import Context

_log = logging.getLogger("framecrawl")
# The pool would report each failed connection; an outage arrives once, as our own error.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class Connections:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.storage = Storage(self.settings)
        self._opening = asyncio.Lock()
        self._cleanup = AsyncExitStack()
        self._db: Database | None = None
        self._dispatcher: Dispatcher | None = None
        self.database_url = self.redis_url = ""
        self.migrated: list[str] = []

    async def close(self) -> None:
        self._db = self._dispatcher = None
        await self._cleanup.aclose()

    async def wake(self, wake_ups: list[WakeUp]) -> None:
        try:
            await self.queue().wake(wake_ups)
        except ServiceUnavailableError as error:
            _log.warning("%s The job is saved, and starts once the queue is back.", error)

    async def database(self) -> Database:
        async with self._opening:
            if self._db is None:
                async with AsyncExitStack() as opened:
                    services = await asyncio.to_thread(
                        open_services, self.settings, notify=_log.warning
                    )
                    opened.push_async_callback(asyncio.to_thread, services.close)
                    self.migrated = await migrate(services.database_url)
                    revive = partial(asyncio.to_thread, revive_services, self.settings)
                    db = Database(services.database_url, on_silence=revive)
                    await db.open()
                    opened.push_async_callback(db.close)
                    await mounts.recognise(db, self.storage)
                    self._db, self.redis_url = db, services.redis_url
                    self.database_url = services.database_url
                    self._cleanup = opened.pop_all()
            return self._db

    def queue(self) -> "Dispatcher":
        if self._dispatcher is None:
            from crawler.jobs.dispatch import Dispatcher  # arq is slow to import; reads need none

            self._dispatcher = Dispatcher(self.redis_url)
            self._cleanup.push_async_callback(self._dispatcher.close)
        return self._dispatcher

    @asynccontextmanager
    async def crawling(self) -> AsyncIterator["Context"]:
        """What a worker has, for reaching sites from this process under the shared limits."""
        from crawler.jobs.running.context import Context, Resources

        with closing(Resources(self.settings, await self.database(), self.queue())) as resources:
            yield Context(resources)
