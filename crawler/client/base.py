"""What every part of the client stands on: its connections, opened on first use."""

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Self

from crawler.db.catalog import mounts
from crawler.db.connection import Database
from crawler.db.migrate import migrate
from crawler.db.queue.jobs import WakeUp
from crawler.errors import ServiceUnavailableError
from crawler.local.services import open_services
from crawler.settings import Settings, load_settings
from crawler.storage.layout import Storage

if TYPE_CHECKING:
    from crawler.jobs.dispatch import Dispatcher

_log = logging.getLogger("framecrawl")
# The pool would report each failed connection; an outage arrives once, as our own error.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class Connected:
    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self._storage = Storage(self.settings)
        self._opening = asyncio.Lock()
        self._cleanup = AsyncExitStack()
        self._db: Database | None = None
        self._dispatcher: Dispatcher | None = None
        self._redis_url = ""
        self._migrated: list[str] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._db = self._dispatcher = None
        await self._cleanup.aclose()

    async def migrate(self) -> list[str]:
        """Return the migrations that connecting applied; any first call applies them."""
        await self._database()
        return self._migrated

    async def _wake(self, wake_ups: list[WakeUp]) -> None:
        try:
            await self._queue().wake(wake_ups)
        except ServiceUnavailableError as error:
            _log.warning("%s The job is saved, and starts once the queue is back.", error)

    async def _database(self) -> Database:
        async with self._opening:
            if self._db is None:
                async with AsyncExitStack() as opened:
                    services = await asyncio.to_thread(
                        open_services, self.settings, notify=_log.warning
                    )
                    opened.push_async_callback(asyncio.to_thread, services.close)
                    self._migrated = await migrate(services.database_url)
                    db = Database(services.database_url, on_silence=self._revive_services)
                    await db.open()
                    opened.push_async_callback(db.close)
                    await mounts.recognise(db, self._storage)
                    self._db, self._redis_url = db, services.redis_url
                    self._cleanup = opened.pop_all()
            return self._db

    async def _revive_services(self) -> None:
        """Joining the embedded services restarts their supervisor if it was killed."""
        await asyncio.to_thread(lambda: open_services(self.settings).close())

    def _queue(self) -> "Dispatcher":
        if self._dispatcher is None:
            from crawler.jobs.dispatch import (
                Dispatcher,  # arq is slow to import, and reads need none
            )

            self._dispatcher = Dispatcher(self._redis_url)
            self._cleanup.push_async_callback(self._dispatcher.close)
        return self._dispatcher
