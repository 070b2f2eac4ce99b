"""One member of the consumer group on REQUEST_STREAM."""

import hashlib
import json
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import ResponseError

from crawler.events.refusals import refusals_named

GROUP = "framecrawl"
ABANDONED_AFTER_MS = 10_000
_AT_ONCE = 50
_PENDING_LOOKED_AT = 10_000

# Entries are read by scripts, so that one of 500 MB never leaves the server.
_PRELUDE = """
    local stream, group, consumer, limit = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
    local function summary(entry)
        for n = 1, #entry[2], 2 do
            if entry[2][n] == 'data' then
                local data = entry[2][n + 1]
                return {entry[1], #data, #data <= limit and data}
            end
        end
        return {entry[1], 0, false}
    end
"""
_READ_NEW = """
    local found, bytes = {}, 0
    while #found < tonumber(ARGV[4]) and bytes < 1000000 do
        local reply = redis.call('XREADGROUP', 'GROUP', group, consumer, 'COUNT', 1,
                                 'STREAMS', stream, '>')
        if not reply then break end
        found[#found + 1] = summary(reply[1][2][1])
        bytes = bytes + found[#found][2]
    end
    return found
"""
# Redis 7 drops a deleted entry from the pending list when it is claimed, and Redis 6 does not.
_TAKE_OVER = """
    local id = ARGV[4]
    local entry = redis.call('XRANGE', stream, id, id)[1]
    if not entry then
        redis.call('XACK', stream, group, id)
        return 'deleted'
    end
    local mine = redis.call('XCLAIM', stream, group, consumer, ARGV[5], id,
                            'RETRYCOUNT', ARGV[6], 'JUSTID')
    return #mine > 0 and summary(entry)
"""
# In one step, since deleting a consumer also drops whatever it has just been given.
_DISMISS_IDLE = """
    for _, fields in ipairs(redis.call('XINFO', 'CONSUMERS', stream, group)) do
        local member = {}
        for n = 1, #fields, 2 do member[fields[n]] = fields[n + 1] end
        if member.pending == 0 and member.idle >= tonumber(ARGV[4]) then
            redis.call('XGROUP', 'DELCONSUMER', stream, group, member.name)
        end
    end
"""


@dataclass(frozen=True)
class Entry:
    stream: str
    entry_id: str
    size: int
    data: bytes | None = field(repr=False)
    """None if the field is missing, or over the limit."""
    deliveries: int = 1

    @property
    def key(self) -> str:
        """The same at each delivery. An entry's id alone may come again after a flush."""
        place = json.dumps([self.stream, self.entry_id, self.size]).encode()
        return hashlib.sha256(place + (self.data or b"")).hexdigest()


class EntryDeletedError(Exception):
    """The producer deleted or trimmed an entry that was not acknowledged yet."""


class Consumer:
    def __init__(
        self,
        connected: Callable[[], AbstractAsyncContextManager[Redis]],
        stream: str,
        name: str,
        *,
        most_bytes: int,
    ) -> None:
        self._connected = connected
        self._stream, self._name, self._most_bytes = stream, name, most_bytes

    async def read_new(self) -> list[Entry]:
        return [self._entry(found) for found in await self._run(_READ_NEW, _AT_ONCE) or ()]

    async def abandoned(self) -> dict[str, int]:
        """How often each entry that nobody attends to has been delivered, by its id."""
        async with self._in_group() as redis:
            pending = await redis.xpending_range(self._stream, GROUP, "-", "+", _PENDING_LOOKED_AT)
            return {
                entry["message_id"].decode(): entry["times_delivered"]
                for entry in pending
                if entry["time_since_delivered"] >= ABANDONED_AFTER_MS
            }
        return {}

    async def take_over(self, entry_id: str, deliveries: int) -> Entry | None:
        """None if another consumer was quicker. Raises `EntryDeletedError`."""
        found = await self._run(_TAKE_OVER, entry_id, ABANDONED_AFTER_MS, deliveries + 1)
        if found == b"deleted":
            raise EntryDeletedError
        return self._entry(found, deliveries + 1) if found else None

    async def keep(self, entries: list[Entry]) -> None:
        """Show that they are being attended to. This does not count as a delivery."""
        await self._claim([entry.entry_id for entry in entries])

    async def put_back(self, entry: Entry) -> None:
        """Leave it to be taken over, with none of its deliveries held against it."""
        await self._claim([entry.entry_id], retrycount=1)

    async def acknowledge(self, entry: Entry) -> None:
        async with self._in_group() as redis:
            await redis.xack(self._stream, GROUP, entry.entry_id)

    async def dismiss_idle(self) -> None:
        """One that is alive after all joins again by reading."""
        await self._run(_DISMISS_IDLE, ABANDONED_AFTER_MS)

    async def _claim(self, ids: list[Any], retrycount: int | None = None) -> None:
        async with self._in_group() as redis:
            await redis.xclaim(
                self._stream, GROUP, self._name, 0, ids, retrycount=retrycount, justid=True
            )

    async def _run(self, script: str, *arguments: str | int) -> Any:
        async with self._in_group() as redis:
            run = redis.register_script(_PRELUDE + script)
            return await run([self._stream], [GROUP, self._name, self._most_bytes, *arguments])
        return None

    @asynccontextmanager
    async def _in_group(self) -> AsyncIterator[Redis]:
        """Where the group is missing, as after a flush, it is made, and the block is left."""
        async with self._connected() as redis:
            with refusals_named("REQUEST_STREAM", self._stream):
                try:
                    yield redis
                except ResponseError as error:
                    if not any(sign in str(error) for sign in ("NOGROUP", "no such key")):
                        raise
                    await self._create_group(redis)

    async def _create_group(self, redis: Redis) -> None:
        try:
            await redis.xgroup_create(self._stream, GROUP, id="0", mkstream=True)
        except ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise

    def _entry(self, found: list[Any], deliveries: int = 1) -> Entry:
        entry_id, size, data = found
        return Entry(self._stream, entry_id.decode(), size, data, deliveries)
