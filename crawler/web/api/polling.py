"""One poll of the database for all event streams, whichever jobs they follow."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from crawler.client.asynchronous import AsyncClient
from crawler.db.views import board
from crawler.errors import FramecrawlError
from crawler.models.status import Progress

_POLL_S = 0.2


@dataclass(eq=False)
class Follower:
    progress: Progress
    mark: str | None = None
    is_dropped: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def drop(self) -> None:
        self.is_dropped = True
        self.woken.set()


class Poller:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._followers: set[Follower] = set()
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False

    @contextmanager
    def following(self, progress: Progress) -> Iterator[Follower]:
        self._followers.add(follower := Follower(progress, is_dropped=self._is_closed))
        if not self._is_closed and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._keep_polling())
        try:
            yield follower
        finally:
            self._followers.remove(follower)

    def close(self) -> None:
        self._is_closed = True
        self._drop_all()
        if self._task:
            self._task.cancel()

    async def poll(self) -> None:
        """One statement, and a full read of each job that has changed."""
        # Whoever joins from here on has read a later state than this poll may find.
        followers = defaultdict(list)
        for follower in self._followers:
            followers[follower.progress.job_id].append(follower)
        marks = await board.marks(await self._client.connections.database(), list(followers))
        for job_id, group in followers.items():
            if job_id not in marks:
                for follower in group:
                    follower.drop()
            elif any(follower.mark != marks[job_id] for follower in group):
                progress = await self._client.progress(job_id)
                for follower in group:
                    if progress != follower.progress:
                        follower.woken.set()
                    follower.progress, follower.mark = progress, marks[job_id]

    async def _keep_polling(self) -> None:
        try:
            while self._followers:
                await asyncio.sleep(_POLL_S)
                with suppress(FramecrawlError):  # a job outlives an outage
                    await self.poll()
        finally:
            self._drop_all()  # they reconnect

    def _drop_all(self) -> None:
        for follower in self._followers:
            follower.drop()
