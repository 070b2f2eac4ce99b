"""One worker process: what it opens, what runs in its background, and how it stops."""

import asyncio
import contextlib
import math
import os
import secrets
import socket
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from datetime import datetime
from functools import partial
from pkgutil import resolve_name

from crawler.db.connection import Database
from crawler.db.queue import events, leases, workers
from crawler.errors import FramecrawlError, ServiceUnavailableError, StatementFailedError
from crawler.events.delivery import deliver_due
from crawler.events.publishing import publish_due
from crawler.jobs.dispatch import Dispatcher
from crawler.jobs.kinds import Kind
from crawler.jobs.running.context import Resources
from crawler.jobs.running.turns import Turn
from crawler.local.services import Services, revive_services
from crawler.settings import Settings
from crawler.util.concurrency import carry_on_after_cancel
from crawler.util.logs.events import configure_logging, log
from workers import reconciler
from workers.attempt import run_attempt
from workers.intake import Intake

Chore = Callable[[], Awaitable[None]]

_BEAT_S = 2.0
_READ_S = 0.2
_PUBLISH_S = 0.5
_SILENCE_S = 5
_ROUNDS_UNWANTED = 6  # the first two come at once, so at least 10 seconds


class Worker:
    def __init__(self, kind: Kind, settings: Settings, services: Services) -> None:
        self._kind = kind
        resolve_name(kind.function)  # imported now, so that the first job does not wait for it
        self._id = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        db = Database(
            services.database_url,
            # Those that come in hundreds barely touch the database.
            max_connections=2 if kind.scales else 4,
            patience_s=math.inf,  # a job waits out an outage, and keeps what it has in hand
            on_connect=leases.extend_after_restart,
        )
        self._resources = Resources(settings, db, Dispatcher(services.redis_url))
        # Connections of their own, so that a busy stream holds up no wake-up.
        self._requests, self._events = (Dispatcher(services.redis_url) for _ in range(2))
        self._events_wanted_at = deque[datetime | None]([None], maxlen=_ROUNDS_UNWANTED)
        self._chores: list[asyncio.Task[None]] = []
        self._attempts: set[asyncio.Task[None]] = set()
        # More crawls than this could only wait for a process to finish their turns with.
        self._most_attempts = getattr(settings, kind.max_jobs) + settings.max_concurrent_ytdlp

    async def start(self) -> None:
        resources = self._resources
        configure_logging(resources.settings.log_level)
        if self._kind.activities == ("downloading",):
            resources.ytdlp.pool.warm_up()
        elif self._kind.activities == ("decoding",):
            resources.extractor.pool.warm_up()
        await resources.db.open()
        with contextlib.suppress(ServiceUnavailableError):  # it is also a chore
            await self._say_whether_events_are_wanted()  # before the first job is claimed
        # Plain tasks, since arq's cron jobs would wait for a free slot.
        self._chores = [asyncio.create_task(self._repeat(*chore)) for chore in self._duties()]
        log.info("worker.start", worker=self._id, job_type=self._kind.name)

    def _duties(self) -> Iterator[tuple[Chore, float]]:
        """Each chore, with the pause between its rounds."""
        settings = self._resources.settings
        yield self._report_alive, _BEAT_S
        yield self._sweep, _BEAT_S
        yield self._send_webhooks, _BEAT_S
        yield self._say_whether_events_are_wanted, _BEAT_S
        if settings.event_stream:  # workers that come in hundreds look less often
            pause_s = _BEAT_S if self._kind.scales else _PUBLISH_S
            yield partial(self._publish_events, settings.event_stream), pause_s
        if settings.request_stream and self._kind.name == "crawl":
            intake = Intake(self._resources, self._requests, settings.request_stream, self._id)
            yield intake.take_new, _READ_S
            yield intake.take_abandoned, _BEAT_S

    async def run_job(self, job_id: str, attempt: int) -> None:
        """Returns, and so frees arq's slot, when the job has ended or its turn has."""
        turn = Turn()
        running = asyncio.create_task(
            run_attempt(self._resources, job_id, attempt, worker=self._id, turn=turn)
        )
        self._attempts.add(running)
        running.add_done_callback(self._attempts.discard)
        turn_over = asyncio.create_task(turn.over.wait())
        try:
            await asyncio.wait([running, turn_over], return_when=asyncio.FIRST_COMPLETED)
            while len(self._attempts) > self._most_attempts and not running.done():
                await asyncio.wait(self._attempts, return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            carry_on_after_cancel()
            running.cancel()
            await running
        finally:
            turn_over.cancel()
        if running.done():
            running.result()

    async def stop(self) -> None:
        resources = self._resources
        # arq has not stopped a job whose turn is over, or whose in-progress key was evicted.
        for running in self._attempts:
            running.cancel()
        await asyncio.gather(*self._attempts, return_exceptions=True)
        resources.db.stop_waiting(after_s=0)
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(resources.meter.save(), 2)
        resources.close()
        with contextlib.suppress(ServiceUnavailableError, TimeoutError):
            await asyncio.wait_for(workers.report_gone(resources.db, self._id), 2)
        for redis in (resources.dispatcher, self._requests, self._events):
            await redis.close()
        await resources.db.close()
        log.info("worker.stop", worker=self._id, job_type=self._kind.name)

    async def _report_alive(self) -> None:
        try:
            async with asyncio.timeout(_SILENCE_S):
                await workers.report_alive(
                    self._resources.db,
                    self._id,
                    self._kind.name,
                    host=socket.gethostname(),
                    pid=os.getpid(),
                    settings=self._resources.settings.for_workers(self._kind.activities),
                )
        except TimeoutError:
            raise ServiceUnavailableError(
                "The database does not answer; work resumes when it does."
            ) from None

    async def _sweep(self) -> None:
        while await reconciler.sweep(self._resources, every_s=_BEAT_S):
            pass

    async def _send_webhooks(self) -> None:
        await deliver_due(self._resources.db, self._resources.settings)

    async def _say_whether_events_are_wanted(self) -> None:
        db = self._resources.db
        if self._resources.settings.event_stream:
            await events.switch_on(db)
            return
        # Counted in rounds, since nobody could ask while the workers or the database were down.
        await events.switch_off_if_unwanted(db, since=self._events_wanted_at[0])
        self._events_wanted_at.append(await events.last_wanted(db))

    async def _publish_events(self, stream: str) -> None:
        length = self._resources.settings.event_stream_length
        async with self._events.connected() as redis:
            await publish_due(self._resources.db, redis, stream, length=length)

    async def _repeat(self, chore: Chore, pause_s: float) -> None:
        while True:
            try:
                await chore()
                await asyncio.sleep(pause_s)
                continue
            except StatementFailedError as error:
                log.warning("chore.failed", error=str(error))
            except ServiceUnavailableError as error:
                log.warning("service.unreachable", error=str(error))
                await asyncio.to_thread(self._revive_embedded_services)
            except Exception:
                log.exception("chore.failed")
            await asyncio.sleep(_BEAT_S)

    def _revive_embedded_services(self) -> None:
        try:
            revive_services(self._resources.settings)
        except FramecrawlError as error:
            log.warning("service.unreachable", error=str(error))
