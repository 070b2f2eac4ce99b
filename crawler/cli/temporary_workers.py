"""The workers that `run` starts for queues that have none."""

import asyncio
import contextlib
from collections.abc import Callable

from crawler.client.asynchronous import AsyncClient
from crawler.errors import ServiceUnavailableError
from crawler.jobs.kinds import KINDS
from crawler.local.fleet import Fleet
from crawler.models.status import WorkerStatus

_CHECK_S = 2


class TemporaryWorkers:
    def __init__(
        self,
        client: AsyncClient,
        fleet: Fleet,
        needed: dict[str, int],
        notify: Callable[[str], None],
    ) -> None:
        self._client, self._fleet, self._needed, self._notify = client, fleet, needed, notify
        self._told: set[str] = set()

    async def keep_covered(self) -> None:
        """Runs until cancelled, since workers that belong to another command can leave."""
        while True:
            with contextlib.suppress(ServiceUnavailableError):
                await self._cover()
            await asyncio.sleep(_CHECK_S)

    async def _cover(self) -> None:
        alive = (await self._client.status()).workers
        for job_type, count in self._needed.items():
            if self._fleet.pids(job_type):
                continue
            if others := [worker for worker in alive if worker.queue == KINDS[job_type].queue]:
                self._compare_settings(job_type, others[0])
            else:
                self._fleet.resize(job_type, count)

    def _compare_settings(self, job_type: str, worker: WorkerStatus) -> None:
        for name, here in self._client.settings.for_workers(KINDS[job_type].activities).items():
            theirs = worker.settings.get(name, here)
            if theirs != here and name not in self._told:
                self._told.add(name)
                self._notify(
                    f"The running workers use {name}={theirs}, not {here}; "
                    "restart them to change it."
                )
