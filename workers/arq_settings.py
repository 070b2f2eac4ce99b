"""arq's settings for each kind of worker."""

import asyncio
import atexit
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote

from arq.connections import RedisSettings
from arq.worker import func

from crawler.db.catalog import mounts
from crawler.db.connection import Session, connect
from crawler.db.migrate import migrate
from crawler.errors import InvalidInputError, ServiceUnavailableError, UnsupportedQueueError
from crawler.jobs import dispatch
from crawler.jobs.kinds import Kind, queues
from crawler.local.services import Services, open_services
from crawler.settings import Settings, load_settings
from crawler.storage.layout import Storage
from workers.queue_client import queue_client
from workers.worker import Worker


def settings_class(name: str, kind: Kind) -> type:
    settings = load_settings()
    if taken := {settings.request_stream, settings.event_stream} & set(queues().values()):
        raise InvalidInputError(
            f"'{taken.pop()}' is the key of a queue; give REQUEST_STREAM or EVENT_STREAM another."
        )
    storage = Storage(settings)
    services = open_services(settings, notify=lambda line: print(line, file=sys.stderr))
    atexit.register(services.close)
    with ThreadPoolExecutor(1) as elsewhere:  # the importer may be inside an event loop
        elsewhere.submit(asyncio.run, _prepare(settings, services, storage)).result()
    if "downloading" in kind.activities:
        storage.videos.prepare()
    if "decoding" in kind.activities:
        storage.frames.prepare()
    # arq would announce every job in plain text, partly before `Worker.start` sets up logging.
    logging.getLogger("arq.worker").addFilter(_is_trouble)
    worker = Worker(kind, settings, services)

    async def run_job(ctx: dict[Any, Any], *args: Any, **kwargs: Any) -> None:
        await worker.run_job(*args, **kwargs)

    # arq reads only a class's own attributes, so these cannot come from a base class.
    attributes = {
        "queue_name": kind.queue,
        "functions": [func(run_job, name=dispatch.JOB_FUNCTION)],
        "on_startup": lambda _arq: worker.start(),
        "on_shutdown": lambda _arq: worker.stop(),
        "redis_pool": queue_client(services.redis_url),
        "redis_settings": _for_health_check(services.redis_url),
        "job_serializer": dispatch.serialize,
        "job_deserializer": dispatch.deserialize,
        "max_jobs": getattr(settings, kind.max_jobs),
        "job_completion_wait": kind.drain_s,
        # Tries, timeouts and results live in PostgreSQL.
        "job_timeout": dispatch.JOB_TIMEOUT_S,
        "max_tries": 1,
        "retry_jobs": False,
        "keep_result": 0,
        "poll_delay": 0.05,
        "queue_read_limit": 2000,  # running jobs stay in this window, so it bounds all workers
        "health_check_interval": 10,
    }
    return type(name, (), attributes)


async def _prepare(settings: Settings, services: Services, storage: Storage) -> None:
    await migrate(services.database_url)
    if storage.mount:
        async with connect(services.database_url) as connection:
            await mounts.recognise(Session(connection), storage)
    is_check = "--check" in sys.argv  # arq would answer a queue that is away with a traceback
    if is_check or settings.redis_url:
        dispatcher = dispatch.Dispatcher(services.redis_url)
        try:
            await dispatcher.ping()
        except ServiceUnavailableError as error:
            if is_check or isinstance(error, UnsupportedQueueError):  # a worker outlasts an outage
                raise
        finally:
            await dispatcher.close()


def _for_health_check(url: str) -> RedisSettings:
    """`arq --check` ignores `redis_pool`, and arq's URL parser neither decodes nor knows TLS."""
    redis = RedisSettings.from_dsn(url)
    for part in ("username", "password", "unix_socket_path"):
        if value := getattr(redis, part):
            setattr(redis, part, unquote(value))
    for name, value in dispatch.tls_options(url).items():
        setattr(redis, name, value)
    return redis


def _is_trouble(record: logging.LogRecord) -> bool:
    handed_back = record.exc_info and record.exc_info[0] is asyncio.CancelledError
    return record.levelno >= logging.WARNING and not handed_back
