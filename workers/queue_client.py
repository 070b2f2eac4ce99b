"""The Redis client that arq's worker is given. To arq, an outage looks like an empty queue.

arq exits on any error from Redis, and the plain `arq` command takes no subclass of its worker.
Whatever a dropped command leaves in the queue, or leaves out, the reconciler puts right.
"""

from typing import Any

from arq.connections import ArqRedis
from redis.asyncio.client import Pipeline
from redis.exceptions import RedisError, WatchError

from crawler.jobs import dispatch

_TIMEOUT_S = 2
_OUTAGE = (RedisError, OSError)
_EMPTY_REPLIES: dict[str, Any] = {"ZRANGEBYSCORE": (), "ZCARD": 0, "INFO": {}}


def queue_client(url: str) -> ArqRedis:
    return _ForgivingRedis(dispatch.connection_pool(url, timeout_s=_TIMEOUT_S))


class _ForgivingRedis(ArqRedis):
    async def execute_command(self, *args: Any, **options: Any) -> Any:
        try:
            return await super().execute_command(*args, **options)  # type: ignore[no-untyped-call]
        except _OUTAGE:
            return _EMPTY_REPLIES.get(args[0])

    def pipeline(self, transaction: bool = True, shard_hint: str | None = None) -> Pipeline:
        return _ForgivingPipeline(
            self.connection_pool, self.response_callbacks, transaction, shard_hint
        )


class _ForgivingPipeline(dispatch.ReleasingPipeline):
    async def immediate_execute_command(self, *args: Any, **options: Any) -> Any:
        """These are arq's checks before it takes a job. With no answer, it passes the job over."""
        try:
            return await super().immediate_execute_command(*args, **options)  # type: ignore[no-untyped-call]
        except _OUTAGE:
            return None

    async def execute(self, raise_on_error: bool = True) -> list[Any]:
        is_taking_a_job = self.watching
        empty = [_EMPTY_REPLIES.get(str(args[0])) for args, _ in self.command_stack]
        try:
            return list(await super().execute(raise_on_error))
        except _OUTAGE as error:
            if is_taking_a_job:  # the one error on which arq frees the job's slot
                raise WatchError from error
            return empty
