"""Connections to PostgreSQL, and the few ways in which statements are run."""

import math
import select
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Protocol, TypeVar

import psycopg
from psycopg.rows import DictRow, dict_row
from psycopg.types.json import Jsonb
from psycopg_pool import AsyncConnectionPool, PoolTimeout
from pydantic import BaseModel

from crawler.db.failures import failures_named
from crawler.errors import ServiceUnavailableError, StatementFailedError
from crawler.util.concurrency import keeping_cancellation

T = TypeVar("T")
Row = dict[str, Any]
Connection = psycopg.AsyncConnection[DictRow]

CONNECT_TIMEOUT_S = 5
_ASK_AGAIN_S = 2  # the pool goes on reconnecting only while it is being asked
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "row_factory": dict_row,
    "connect_timeout": CONNECT_TIMEOUT_S,
    "application_name": "framecrawl",
    "client_encoding": "utf8",
    # A server that vanishes without a word must not hang a statement for hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
# A frozen worker must not keep row locks for longer than its lease.
_SETTINGS = ("idle_in_transaction_session_timeout = '8s'", "jit = off")
_FOR_THE_SESSION = "; ".join(f"SET {setting}" for setting in _SETTINGS)
_FOR_THE_TRANSACTION = "; ".join(f"SET LOCAL {setting}" for setting in _SETTINGS)
_UNHURRIED = "SET LOCAL idle_in_transaction_session_timeout = '10min'"
_IN_UTC = "SET timezone = 'UTC'"  # one of the few settings that PgBouncer keeps for each client


class Sql(Protocol):
    """Something that runs statements: the database itself, or one transaction."""

    async def all(self, statement: str, /, **values: Any) -> list[Row]: ...

    async def one(self, statement: str, /, **values: Any) -> Row | None:
        rows = await self.all(statement, **values)
        return rows[0] if rows else None

    async def value(self, statement: str, /, **values: Any) -> Any:
        """The first column of the first row, or None when there is no row."""
        row = await self.one(statement, **values)
        return next(iter(row.values())) if row else None

    async def column(self, statement: str, /, **values: Any) -> list[Any]:
        return [next(iter(row.values())) for row in await self.all(statement, **values)]

    async def any(self, statement: str, /, **values: Any) -> bool:
        """Whether the statement gives a row."""
        return bool(await self.all(statement, **values))

    async def into(self, make: Callable[..., T], statement: str, /, **values: Any) -> list[T]:
        return [make(**row) for row in await self.all(statement, **values)]

    async def row(self, statement: str, /, **values: Any) -> Row:
        """Of a statement that always gives exactly one."""
        (row,) = await self.all(statement, **values)
        return row

    async def run(self, statement: str, /, **values: Any) -> None:
        await self.all(statement, **values)


class Transaction(Sql):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.binary = False

    async def all(self, statement: str, /, **values: Any) -> list[Row]:
        cursor = await self._connection.execute(statement, _adapted(values), binary=self.binary)
        return [] if cursor.description is None else await cursor.fetchall()

    async def run_for_each(self, statement: str, rows: Iterable[Mapping[str, Any]]) -> None:
        await self._connection.cursor().executemany(statement, map(_adapted, rows))


class Session(Transaction):
    """A connection of one's own. Outside `transaction`, each statement commits by itself."""

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        async with self._connection.transaction():
            await self.run(_UNHURRIED)
            yield


class _PinnedSession(Session):
    """A session behind a pooler, which lends a server connection for as long as a transaction.

    So each commit begins the next one. PgBouncer closes a server connection that its client leaves
    in a transaction, and the temporary tables and locks go with it.
    """

    _in_transaction = False

    async def all(self, statement: str, /, **values: Any) -> list[Row]:
        rows = await super().all(statement, **values)
        await self._commit()
        return rows

    async def run_for_each(self, statement: str, rows: Iterable[Mapping[str, Any]]) -> None:
        await super().run_for_each(statement, rows)
        await self._commit()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[None]:
        self._in_transaction = True
        try:
            async with super().transaction():
                yield
        finally:
            self._in_transaction = False
        await self._commit()

    async def _commit(self) -> None:
        if not self._in_transaction:
            await self._connection.execute("COMMIT AND CHAIN")


class Database(Sql):
    """A small pool. A statement run on it directly commits by itself.

    A statement waits up to `patience_s` for a connection. `on_connect` runs first on each new one,
    and `on_silence` each time that none has come for a while.

    Behind a pooler such as PgBouncer, any transaction may get a new server connection. Nothing is
    prepared there, settings last for a transaction, and `on_connect` runs before each use.
    """

    def __init__(
        self,
        url: str,
        *,
        max_connections: int = 4,
        patience_s: float = 2 * CONNECT_TIMEOUT_S,
        on_connect: Callable[[Sql], Awaitable[None]] | None = None,
        on_silence: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._url = url
        self._patience_s = patience_s
        self._waits_end_at = math.inf
        self._on_connect = on_connect
        self._on_silence = on_silence
        self._behind_pooler = False
        self._pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
            url,
            kwargs=_OPTIONS,
            configure=self._configure,
            check=self._check,
            min_size=1,
            max_size=max_connections,
            reconnect_timeout=3,  # keeps the pool's backoff short, so recovery is prompt
            open=False,
        )

    async def open(self) -> None:
        await self._pool.open()

    async def close(self) -> None:
        await self._pool.close()

    def stop_waiting(self, *, after_s: float) -> None:
        """From then on an outage is an error at once, so that the process can end."""
        self._waits_end_at = min(self._waits_end_at, time.monotonic() + after_s)

    async def all(self, statement: str, /, **values: Any) -> list[Row]:
        async with self._connection() as connection:
            return await Transaction(connection).all(statement, **values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as connection, connection.transaction():
            if self._behind_pooler:
                await connection.execute(_FOR_THE_TRANSACTION)
            yield Transaction(connection)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Sql]:
        """Several reads that agree with each other."""
        async with self.transaction() as tx:
            await tx.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            await tx.run(_UNHURRIED)
            tx.binary = True  # thousands of rows load a third faster
            yield tx

    @asynccontextmanager
    async def session(self) -> AsyncIterator[Session]:
        """For temporary tables and session locks, which must not return to the pool."""
        async with connect(self._url) as connection:
            if is_pinned := await is_behind_pooler(connection):
                await connection.execute("BEGIN")
            await connection.execute(
                f"{_IN_UTC}; {_FOR_THE_SESSION}; SET idle_in_transaction_session_timeout = 0"
            )
            try:
                yield (_PinnedSession if is_pinned else Session)(connection)
            finally:
                await connection.close()  # ending the transaction would hand the tables on

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Connection]:
        try:
            with failures_named(self._url):
                connection = None
                try:
                    with keeping_cancellation():
                        connection = await self._wait_for_connection()
                    yield connection
                except psycopg.errors.ReadOnlySqlTransaction:
                    if connection:  # after a failover, a new one reaches the new primary
                        await connection.close()
                    raise
                finally:
                    if connection:
                        await self._pool.putconn(connection)
        except StatementFailedError:
            raise
        except ServiceUnavailableError:
            await self._pool.check()  # one broken connection usually means that all are
            raise

    async def _wait_for_connection(self) -> Connection:
        deadline = time.monotonic() + self._patience_s
        while True:
            left_s = min(deadline, self._waits_end_at) - time.monotonic()
            try:
                return await self._pool.getconn(timeout=min(max(left_s, 0.2), _ASK_AGAIN_S))
            except PoolTimeout:
                if left_s <= _ASK_AGAIN_S:
                    raise PoolTimeout("it does not answer") from None
            if self._on_silence:
                await self._on_silence()

    async def _configure(self, connection: Connection) -> None:
        if await is_behind_pooler(connection):
            self._behind_pooler, connection.prepare_threshold = True, None
            await connection.execute(_IN_UTC)
            return
        await connection.execute(f"{_IN_UTC}; {_FOR_THE_SESSION}")
        if self._on_connect:
            await self._on_connect(Transaction(connection))

    async def _check(self, connection: Connection) -> None:
        await _require_open(connection)
        if self._behind_pooler and self._on_connect:
            await self._on_connect(Transaction(connection))


@asynccontextmanager
async def connect(url: str) -> AsyncIterator[Connection]:
    """One connection outside the pool, which would hide why connecting fails."""
    with failures_named(url):
        try:
            connection: Connection = await psycopg.AsyncConnection.connect(url, **_OPTIONS)
        except psycopg.ProgrammingError:
            raise ServiceUnavailableError(
                "DATABASE_URL is malformed; write it as postgresql://USER:PASSWORD@HOST/NAME, "
                "with special characters percent-encoded."
            ) from None
        connection.prepare_threshold = None  # too short-lived to gain, and a pooler would trip
        async with connection:
            yield connection


async def is_behind_pooler(connection: Connection) -> bool:
    """A pooler greets its client with a process id of its own making."""
    pid = await Transaction(connection).value("SELECT pg_backend_pid()")
    return bool(pid != connection.info.backend_pid)


async def _require_open(connection: Connection) -> None:
    """A server that goes away says so, and an idle connection hears nothing else."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    if poller.poll(0):
        await connection.execute("SELECT")


def _adapted(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _as_parameter(value) for name, value in values.items()}


def _as_parameter(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return Jsonb(value.model_dump(mode="json"))
    return Jsonb(value) if isinstance(value, dict) else value
