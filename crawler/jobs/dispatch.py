"""Wakes workers through arq. PostgreSQL has the jobs, so a lost wake-up is sent again."""

import asyncio
import json
import re
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from arq.connections import ArqRedis
from arq.constants import in_progress_key_prefix, job_key_prefix, retry_key_prefix
from redis.asyncio import BlockingConnectionPool, ConnectionPool
from redis.asyncio.client import Pipeline
from redis.asyncio.connection import parse_url
from redis.exceptions import RedisError, ResponseError
from redis.exceptions import TimeoutError as RedisTimeoutError

from crawler.db.queue.jobs import WakeUp
from crawler.errors import ServiceUnavailableError, UnsupportedQueueError
from crawler.jobs.kinds import KINDS
from crawler.util.concurrency import keeping_cancellation
from crawler.util.text import one_line, redact

JOB_FUNCTION = "run_job"
# Leases end a stuck job, so arq's own timeout is set out of the way.
JOB_TIMEOUT_S = 365 * 86_400

_IN_PROGRESS_TTL_S = JOB_TIMEOUT_S + 10
_UNCLAIMED_AFTER_S = 4
_TIMEOUT_S = 3
_WAKE_UP_LIFETIME = timedelta(days=7)
# arq serves the oldest first, so this puts a new job ahead of children and resumed crawls.
_HEAD_START = timedelta(days=3650)
# Each is known by its mode, or by its answer to a URL that chooses a database.
_UNSUPPORTED = {
    "cluster": "a server in cluster mode",
    "sentinel|unknown command .select": "a Sentinel",
    "db index": "a database that is not there, or a server in cluster mode",
}


def serialize(payload: dict[str, Any]) -> bytes:
    return json.dumps(payload, default=str).encode()


def deserialize(payload: bytes) -> dict[str, Any]:
    return dict(json.loads(payload))


def tls_options(url: str) -> dict[str, Any]:
    """The URL's own, over a check of the host's name, which redis-py would leave out."""
    if not url.startswith("rediss://"):
        return {}
    given = {name: value for name, value in parse_url(url).items() if name.startswith("ssl_")}
    return {"ssl_check_hostname": given.get("ssl_cert_reqs") != "none"} | given


def connection_pool(url: str, *, timeout_s: float) -> ConnectionPool:
    """It connects on first use. Jobs that end together take turns on its few connections."""
    try:
        return BlockingConnectionPool.from_url(
            url,
            max_connections=4,
            timeout=timeout_s,
            socket_connect_timeout=2,
            socket_timeout=timeout_s,
            **tls_options(url),
        )
    except ValueError:
        raise ServiceUnavailableError(
            "REDIS_URL is malformed; write it as redis://:PASSWORD@HOST:PORT/NUMBER."
        ) from None


class ReleasingPipeline(Pipeline):
    """redis-py's own never returns its connection to the pool if UNWATCH goes unanswered."""

    async def reset(self) -> None:
        try:
            await super().reset()  # type: ignore[no-untyped-call]
        except (RedisError, OSError):
            if self.connection:
                await self.connection.disconnect(nowait=True)
            self.watching = False
            await super().reset()  # type: ignore[no-untyped-call]


class _Redis(ArqRedis):
    def pipeline(self, transaction: bool = True, shard_hint: str | None = None) -> Pipeline:
        return ReleasingPipeline(
            self.connection_pool, self.response_callbacks, transaction, shard_hint
        )


class Dispatcher:
    """Every method raises `ServiceUnavailableError`, promptly, when the queue is away."""

    def __init__(self, url: str) -> None:
        self._url = url
        pool = connection_pool(url, timeout_s=_TIMEOUT_S)
        self._redis = _Redis(pool, job_serializer=serialize, job_deserializer=deserialize)
        self._left_alone_until = 0.0
        self._is_supported = False
        self._one_at_a_time = asyncio.Lock()  # and so one connection

    async def close(self) -> None:
        await self._redis.aclose(close_connection_pool=True)

    async def ping(self) -> None:
        async with self.connected() as redis:
            await redis.ping()

    async def wake(self, wake_ups: Sequence[WakeUp]) -> None:
        async with self.connected() as redis:
            for wake_up in wake_ups:
                jumps_queue = wake_up.urgent and wake_up.run_after <= datetime.now(UTC)
                await redis.enqueue_job(
                    JOB_FUNCTION,
                    wake_up.job_id,
                    wake_up.attempt,
                    _job_id=_arq_id(wake_up),
                    _queue_name=KINDS[wake_up.job_type].queue,
                    _defer_until=wake_up.run_after - _HEAD_START * jumps_queue,
                    _expires=_WAKE_UP_LIFETIME,
                )

    async def withdraw(self, wake_ups: Sequence[WakeUp]) -> None:
        """Remove every trace of attempts that will never run, or never finish."""
        await self._remove([(wake_up.job_type, _arq_id(wake_up)) for wake_up in wake_ups])

    async def oldest(self, job_type: str, limit: int) -> set[tuple[str, int]]:
        """The job ids and attempts at the head of a queue, whether taken or not."""
        async with self.connected() as redis:
            arq_ids = await redis.zrange(KINDS[job_type].queue, 0, limit - 1)
        parts = (arq_id.decode(errors="replace").rpartition(":") for arq_id in arq_ids)
        return {(job_id, int(attempt)) for job_id, _, attempt in parts if attempt.isdecimal()}

    async def discard(self, job_type: str, attempts: Iterable[tuple[str, int]]) -> None:
        """Like `withdraw`, for what `oldest` returned."""
        await self._remove([(job_type, f"{job_id}:{attempt}") for job_id, attempt in attempts])

    async def audit(self, pending: Sequence[WakeUp]) -> tuple[list[WakeUp], list[WakeUp]]:
        """Return the pending jobs that the queue lacks, and those whose id arq would never run."""
        async with self.connected() as redis, redis.pipeline(transaction=False) as pipe:
            for wake_up in pending:
                pipe.exists(job_key_prefix + _arq_id(wake_up))
                pipe.zscore(KINDS[wake_up.job_type].queue, _arq_id(wake_up))
                pipe.ttl(in_progress_key_prefix + _arq_id(wake_up))
            replies = await pipe.execute()
        missing, stuck = [], []
        for n, wake_up in enumerate(pending):
            has_payload, place, ttl_s = replies[3 * n : 3 * n + 3]
            if 0 < ttl_s <= _IN_PROGRESS_TTL_S - _UNCLAIMED_AFTER_S:
                stuck.append(wake_up)  # its worker died between pickup and claim
            elif not has_payload:
                missing.append(wake_up)
            elif place is None:
                stuck.append(wake_up)  # arq refuses an id for as long as it has the payload
        return missing, stuck

    async def _remove(self, entries: Sequence[tuple[str, str]]) -> None:
        async with self.connected() as redis, redis.pipeline(transaction=False) as pipe:
            for job_type, arq_id in entries:
                pipe.zrem(KINDS[job_type].queue, arq_id)
                for prefix in (job_key_prefix, in_progress_key_prefix, retry_key_prefix):
                    pipe.delete(prefix + arq_id)
            await pipe.execute()

    async def _require_supported(self) -> None:
        """Those that are not would answer a ping, and then take no job."""
        try:
            about = await self._redis.info("server")
            answer = about.get("redis_mode") or about.get("server_mode", "")  # Valkey's name
        except ResponseError as error:  # an account need not have the right to ask
            answer = str(error).lower()
        for symptom, name in _UNSUPPORTED.items():
            if re.search(symptom, answer):
                raise UnsupportedQueueError(
                    f"REDIS_URL names {name}, which is not supported; give the address of one "
                    "standalone Redis or Valkey server, which needs no persistence or replica."
                )
        self._is_supported = True

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[ArqRedis]:
        try:
            async with self._one_at_a_time:
                if time.monotonic() < self._left_alone_until:
                    raise RedisError("it has stopped answering")
                try:
                    with keeping_cancellation():
                        if not self._is_supported:
                            await self._require_supported()
                        yield self._redis
                except RedisTimeoutError:  # or every caller in line would wait as long again
                    self._left_alone_until = time.monotonic() + _TIMEOUT_S
                    raise
        except (RedisError, OSError) as error:
            reason = one_line(redact(str(error)), 200).rstrip(".")
            remedy = "check that Redis is running and that REDIS_URL is right"
            if "CERTIFICATE_VERIFY_FAILED" in reason:
                remedy = (
                    "REDIS_URL must name a host that is on the server's certificate, "
                    "and takes a private authority as ?ssl_ca_certs=FILE"
                )
            raise ServiceUnavailableError(
                f"Cannot reach the queue at {redact(self._url)} ({reason}); {remedy}."
            ) from None


def _arq_id(wake_up: WakeUp) -> str:
    return f"{wake_up.job_id}:{wake_up.attempt}"
