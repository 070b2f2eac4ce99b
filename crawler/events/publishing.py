"""Moves events from the outbox to EVENT_STREAM, in order, and again if Redis loses them."""

from redis.asyncio import Redis
from redis.asyncio.client import Pipeline
from redis.exceptions import ResponseError, WatchError

from crawler.db.connection import Database, Transaction
from crawler.db.queue import events
from crawler.db.queue.events import EntryId
from crawler.events.refusals import refusals_named
from crawler.util.logs.events import log

_AT_ONCE = 500
_BYTES_AT_ONCE = 4_000_000


async def publish_due(db: Database, redis: Redis, stream: str, *, length: int) -> None:
    await redis.ping()  # so that an outage keeps none of the database's few connections waiting
    has_more = True
    while has_more:
        with refusals_named("EVENT_STREAM", stream):
            async with db.transaction() as tx, redis.pipeline() as pipe:
                if not await events.become_publisher(tx):
                    return
                has_more = await _publish_some(tx, pipe, stream, length)


async def _publish_some(tx: Transaction, pipe: Pipeline, stream: str, length: int) -> bool:
    """Return whether to go on at once."""
    await pipe.watch(stream)  # a new entry would hide a loss that came after the look
    if lost := await events.take_back_after(tx, stream, await _last_entry(pipe, stream)):
        log.warning("events.resending", stream=stream, count=lost)
        return True  # for the same reason, this is committed before anything is added
    await events.delete_long_sent(tx)
    if not (due := await events.next_due(tx, limit=_AT_ONCE, most_bytes=_BYTES_AT_ONCE)):
        return False
    pipe.multi()  # type: ignore[no-untyped-call]
    for event in due:
        fields = {"id": event["message_id"], "type": event["type"], "data": event["body"]}
        pipe.xadd(stream, fields, maxlen=length, approximate=False)  # type: ignore[arg-type]
    try:
        added = await pipe.execute()
    except WatchError:
        return True
    entries = {event["id"]: _parsed(entry) for event, entry in zip(due, added, strict=True)}
    is_full = len(due) == _AT_ONCE or sum(len(event["body"]) for event in due) >= _BYTES_AT_ONCE
    return await events.mark_sent(tx, stream, entries) == len(due) and is_full


async def _last_entry(pipe: Pipeline, stream: str) -> EntryId:
    """A stream remembers it even when consumers trim or delete entries."""
    try:
        return _parsed((await pipe.xinfo_stream(stream))["last-generated-id"])
    except ResponseError as error:
        if "no such key" not in str(error):
            raise
    return 0, 0


def _parsed(entry_id: bytes) -> EntryId:
    time, _, number = entry_id.partition(b"-")
    return int(time), int(number)
