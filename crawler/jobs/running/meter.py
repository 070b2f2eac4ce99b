"""Counts one worker's stages, and saves the counts beside the work, so that none of it waits."""

import asyncio
import math

from crawler.db.connection import Database
from crawler.db.views import metrics
from crawler.errors import ServiceUnavailableError
from crawler.models.metrics import BOUNDS_MS, Bucket, Total

_TRY_AGAIN_S = 1


class Meter:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._unsaved: dict[Bucket, Total] = {}
        self._one_at_a_time = asyncio.Lock()
        self._saver: asyncio.Task[None] | None = None

    def count(self, stage: str, platform: str, elapsed_ms: int | None = None) -> None:
        """`platform` becomes a label for good, so it must never be a user's own text."""
        bound = math.inf if elapsed_ms is None else min(b for b in BOUNDS_MS if b >= elapsed_ms)
        self._keep(Bucket(stage, platform, bound), Total(1, elapsed_ms or 0))
        if self._saver is None or self._saver.done():
            self._saver = asyncio.create_task(self._save_all())

    async def save(self) -> None:
        """Return once all that was counted is in the database, or is kept through its outage."""
        await asyncio.shield(self._try_saving())  # the counts of other jobs are in there too

    def close(self) -> None:
        if self._saver:
            self._saver.cancel()

    def _keep(self, bucket: Bucket, gain: Total) -> None:
        times, elapsed_ms = self._unsaved.get(bucket, Total())
        self._unsaved[bucket] = Total(times + gain.times, elapsed_ms + gain.elapsed_ms)

    async def _save_all(self) -> None:
        while self._unsaved:
            if not await self._try_saving():
                await asyncio.sleep(_TRY_AGAIN_S)

    async def _try_saving(self) -> bool:
        async with self._one_at_a_time:
            gains, self._unsaved = self._unsaved, {}
            if not gains:
                return True
            try:
                async with self._db.transaction() as tx:
                    await metrics.add(tx, gains)
                    gains = {}  # a commit that gets no answer may still have happened
            except ServiceUnavailableError:
                for bucket, gain in gains.items():
                    self._keep(bucket, gain)
                return False
            return True
