"""Reads the whole database as of one moment, and keeps that moment's files from being deleted."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager

from crawler.db.backup import files, schema
from crawler.db.catalog.pending_files import DELETION_LOCK
from crawler.db.connection import Row, Transaction, connect
from crawler.db.migrate import MIGRATION_LOCK

_PART_BYTES = 4_000_000


class Snapshot(Transaction):
    async def summary(self) -> Row:
        return await self.row(
            """
            SELECT now() AS made_at,
                   array(SELECT name FROM schema_migrations ORDER BY name) AS migrations,
                   (SELECT jsonb_object_agg(sequencename, last_value) FROM pg_sequences
                     WHERE schemaname = current_schema()) AS sequences,
                   (SELECT count(*) FROM videos) AS videos,
                   (SELECT count(*) FROM frames) AS keyframe_count,
                   (SELECT count(*) FROM crawl_jobs) AS jobs,
                   (SELECT count(*) FROM videos WHERE user_path IS NOT NULL AND path IS NULL)
                   AS own_files
            """
        )

    async def parts(self, table: str, columns: list[str]) -> AsyncGenerator[bytes]:
        """A table in COPY's text format, cut between rows."""
        part = bytearray()
        statement = schema.copy_statement(table, columns, "TO STDOUT")
        async with self._connection.cursor().copy(statement) as copy:
            async for row in copy:
                part += row
                if len(part) >= _PART_BYTES:
                    yield bytes(part)
                    part.clear()
        if part:
            yield bytes(part)

    async def keep_only_the_files(self) -> None:
        """End the snapshot, which would hold back vacuuming for as long as the files take."""
        await files.fix_list(self)
        await self.run("COMMIT AND CHAIN")
        await self.run("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")


@asynccontextmanager
async def snapshot(url: str) -> AsyncIterator[Snapshot]:
    """The connection never leaves a transaction, so a pooler neither swaps nor reuses it."""
    async with connect(url) as connection:
        try:
            held = Snapshot(connection)
            await held.run("BEGIN")
            await schema.suit_copying(held, for_the_session=True)
            # Before the snapshot, or a file that it names could go in between.
            await held.run(f"SELECT pg_advisory_lock({DELETION_LOCK})")
            await held.run(f"SELECT pg_advisory_lock_shared({MIGRATION_LOCK})")
            await held.run("COMMIT AND CHAIN")
            await held.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield held
        finally:
            await connection.close()
