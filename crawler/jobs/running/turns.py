"""Crawls take turns on a worker.

When its turn is over, a crawl starts nothing more and its worker takes the next job. The
downloads that are under way finish beside that job, and the crawl then goes back in the queue.
"""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from crawler.db.connection import Database
from crawler.db.queue import leases
from crawler.db.queue.leases import Lease
from crawler.errors import NotNowError, ServiceUnavailableError

TURN_S = 15


class TurnOverError(NotNowError):
    def __init__(self) -> None:
        super().__init__("Another crawl has its turn.", delay_s=0.1)


class Turn:
    def __init__(self) -> None:
        self.over = asyncio.Event()
        self.slots_wanted: Counter[str] = Counter()
        self.slots_held: Counter[str] = Counter()

    def require(self) -> None:
        if self.over.is_set():
            raise TurnOverError

    async def keep(self, db: Database, lease: Lease) -> None:
        """End the turn once it is used up and a job waits, and say when this one has to wait."""
        ends_at, shown, previous = time.monotonic() + TURN_S, None, None
        while True:
            await asyncio.sleep(1)
            reason = self._reason_to_wait()
            with suppress(ServiceUnavailableError):
                if reason != shown and reason in (previous, None):  # not for a moment's wait
                    await leases.show_waiting(db, lease, reason)
                    shown = reason
                if time.monotonic() > ends_at and await leases.is_awaited(db, lease.job_type):
                    self.over.set()
            previous = reason

    def _reason_to_wait(self) -> str | None:
        if self.slots_held.total() or not (platforms := sorted(+self.slots_wanted)):
            return None
        return f"Other jobs have all the download slots of {', '.join(platforms)}."
