"""The client as the web server uses it, with what is no part of the Python interface."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from crawler.catalog import browsing, stored_files, uploading
from crawler.catalog.stored_files import StoredFile
from crawler.client.asynchronous import AsyncClient
from crawler.client.server.overviews import Overviews
from crawler.client.server.sessions import Sessions
from crawler.db.health import require_writable
from crawler.db.views import changes
from crawler.db.views.metrics import read_totals
from crawler.errors import ServiceUnavailableError
from crawler.models.catalog import Upload
from crawler.models.metrics import Reading

_SCRAPE_PATIENCE_S = 4  # Prometheus gives up after ten seconds, and Redis may take three


class ServingClient(Overviews, Sessions, AsyncClient):
    async def upload(self, name: str, chunks: AsyncIterator[bytes]) -> Upload:
        db = await self._database()
        return await uploading.receive(db, self.settings, self._storage, name, chunks)

    async def video_file(self, platform: str, video_id: str) -> StoredFile:
        video = await browsing.video_row(await self._database(), platform, video_id)
        return await asyncio.to_thread(stored_files.of_video, self._storage, video)

    async def frame_file(self, frame_id: str) -> StoredFile:
        frame = await browsing.still_row(await self._database(), frame_id)
        return await asyncio.to_thread(stored_files.of_still, self._storage, frame)

    async def progress_marks(self, job_ids: list[str]) -> dict[str, str]:
        return await changes.marks(await self._database(), job_ids)

    async def require_healthy(self) -> None:
        """Raises what a submission would, or that the queue is away."""
        await require_writable(await self._database())
        await self._queue().ping()
        for store in self._storage.stores.values():
            await asyncio.to_thread(store.require_available)

    async def metrics(self) -> tuple[Reading | None, bool]:
        """The totals, or None if the database gives none in time; and whether Redis answers."""

        async def read() -> Reading | None:
            with suppress(ServiceUnavailableError):
                async with (await self._database()).snapshot() as sql:
                    return await read_totals(sql)
            return None

        reading = None
        with suppress(TimeoutError):
            # Shielded, since cancelling a statement waits for the server too.
            reading = await asyncio.wait_for(asyncio.shield(read()), _SCRAPE_PATIENCE_S)
        with suppress(ServiceUnavailableError):
            if self._redis_url:  # known once the client has connected
                await self._queue().ping()
                return reading, True
        return reading, False
