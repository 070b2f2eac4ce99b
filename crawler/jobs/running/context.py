"""What the steps work with: one worker's resources, and one attempt at a job."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field

from crawler.db.connection import Database, Transaction
from crawler.db.queue import leases
from crawler.db.queue.jobs import WakeUp
from crawler.db.queue.leases import Lease
from crawler.download.ytdlp import YtDlp
from crawler.errors import ServiceUnavailableError
from crawler.jobs.dispatch import Dispatcher
from crawler.jobs.running.extractor import Extractor
from crawler.jobs.running.meter import Meter
from crawler.jobs.running.turns import Turn
from crawler.models.plans import CrawlPlan
from crawler.platforms.registry import Registry
from crawler.settings import Settings
from crawler.storage.folders import make_private
from crawler.storage.layout import Storage
from crawler.util.logs.events import log
from crawler.util.processes.resident import Resident


class Resources:
    """Shared by all the jobs of one worker."""

    def __init__(self, settings: Settings, db: Database, dispatcher: Dispatcher) -> None:
        self.settings = settings
        self.db = db
        self.dispatcher = dispatcher
        self.storage = Storage(settings)
        self.platforms = Registry(settings)
        with suppress(OSError):  # or yt-dlp would create it for its cache, open to all
            make_private(settings.data_dir)
        self.ytdlp = YtDlp(settings)
        self.extractor = Extractor(timeout_s=settings.extract_timeout_s)
        self.indexer = Resident("crawler.vision.tasks", str(settings.model_dir))
        self.meter = Meter(db)
        # Downloads queue here first, so that few of them poll the database for a slot.
        self.slot_queues: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings.num_parallel_downloads)
        )

    async def wake(self, *wake_ups: WakeUp) -> None:
        """Tell the queue about committed jobs; if it is away, the reconciler will."""
        try:
            if wake_ups:
                await self.dispatcher.wake(wake_ups)
        except ServiceUnavailableError as error:
            log.warning("queue.unreachable", job_id=wake_ups[0].job_id, error=str(error))

    def close(self) -> None:
        self.meter.close()
        self.ytdlp.pool.close()
        self.extractor.pool.close()
        self.indexer.close()


@dataclass(frozen=True)
class Context:
    """Work that belongs to no job, such as a dry run."""

    resources: Resources

    @property
    def job_id(self) -> str | None:
        return None

    @property
    def db(self) -> Database:
        return self.resources.db

    @property
    def settings(self) -> Settings:
        return self.resources.settings

    def fenced(self) -> AbstractAsyncContextManager[Transaction]:
        return self.db.transaction()


@dataclass(frozen=True)
class JobContext(Context):
    lease: Lease
    turn: Turn = field(default_factory=Turn, kw_only=True)

    @property
    def job_id(self) -> str:
        return self.lease.job_id

    def fenced(self) -> AbstractAsyncContextManager[Transaction]:
        """The transaction for every write of this job; raises `LeaseLostError` if it may not."""
        return leases.fenced(self.db, self.lease)


@dataclass(frozen=True)
class CrawlContext(JobContext):
    plan: CrawlPlan
    on_video: Callable[[], None] = lambda: None
