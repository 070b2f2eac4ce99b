"""Fills an empty database in one transaction, with no rights but those of its owner."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

import psycopg
from psycopg.sql import SQL, Identifier

from crawler.db.backup import schema
from crawler.db.connection import Transaction, connect, is_behind_pooler
from crawler.db.migrate import MIGRATION_LOCK
from crawler.db.queue import workers
from crawler.errors import InvalidInputError
from crawler.util.text import one_line

# What `status`, `doctor --live`, a dry run or idle workers leave in a library that has nothing.
_NO_DATA = schema.LEFT_BEHIND | {
    *("host_turns", "pauses", "phrases", "recent_downloads"),
    *("event_stream", "robots_files", "stage_totals", "tallies"),
}
_OWN_TRANSACTION = re.compile(rb"(?m)^(BEGIN|COMMIT);\s*$")
_LEAVING_S = 1.0  # for the connections of a command that has just ended


class Loader(Transaction):
    async def take_over(self) -> bool:
        """False if the database is in use. Otherwise a command that starts now waits."""
        if await is_behind_pooler(self._connection):  # whose idle connections prove nothing
            if await self.value("SELECT to_regclass('workers')") and await workers.alive(self, {}):
                return False
        elif await self._has_company() and await self._has_company(after_s=_LEAVING_S):
            return False
        return bool(await self.value(f"SELECT pg_try_advisory_xact_lock({MIGRATION_LOCK})"))

    async def _has_company(self, after_s: float = 0) -> bool:
        await asyncio.sleep(after_s)
        await self.run("SELECT pg_stat_clear_snapshot()")
        return await self.any(
            """
            SELECT FROM pg_stat_activity WHERE datname = current_database()
               AND application_name = 'framecrawl' AND pid <> pg_backend_pid()
            """
        )

    async def table_with_data(self) -> str | None:
        """The tables stay locked, so that none can gain a row before it is dropped."""
        found = await schema.tables(self)
        if found.others:
            return found.others[0]
        for name in sorted(found.ours.keys() - _NO_DATA):
            await self.run(f'LOCK TABLE "{name}"')
            if await self.any(f'SELECT FROM "{name}" LIMIT 1'):
                return name
        return None

    async def drop_schema(self) -> None:
        """Any earlier command has built today's schema, and the backup may need an older one."""
        drops = await self.column(
            f"""
            SELECT format('DROP %%s IF EXISTS %%s CASCADE', kind, name) FROM (
                   SELECT CASE relkind WHEN 'r' THEN 'TABLE' WHEN 'v' THEN 'VIEW'
                          ELSE 'SEQUENCE' END, quote_ident(relname), relname = ANY(%(ours)s)
                     FROM pg_class WHERE relnamespace = {schema.HERE} AND relkind IN ('r', 'v', 'S')
                    UNION ALL
                   SELECT 'FUNCTION', oid::regprocedure::text,
                          proname = ANY(%(ours)s) OR oid IN (
                              SELECT tgfoid FROM pg_trigger JOIN pg_class t ON t.oid = tgrelid
                               WHERE t.relnamespace = pronamespace)
                     FROM pg_proc WHERE pronamespace = {schema.HERE}
                    UNION ALL
                   SELECT 'TYPE', quote_ident(typname), typname = ANY(%(ours)s)
                     FROM pg_type LEFT JOIN pg_class c ON c.oid = typrelid
                    WHERE typnamespace = {schema.HERE} AND coalesce(relkind, 'c') = 'c'
                   ) objects (kind, name, is_ours) WHERE is_ours
            """,
            ours=schema.our_names(),
        )
        await self._run_each(drops)

    async def apply(self, migrations: Iterable[Path]) -> None:
        for file in migrations:
            await self._connection.execute(_OWN_TRANSACTION.sub(b"", file.read_bytes()))

    @asynccontextmanager
    async def unguarded(self, tables: Collection[str]) -> AsyncIterator[None]:
        """Empty the tables, and set their foreign keys, indexes and triggers aside.

        Rows can then come in any order, and are not counted into the tallies a second time.
        """
        steps = await self.all(
            f"""
            WITH ours AS (SELECT oid, oid::regclass AS name FROM pg_class
                           WHERE relnamespace = {schema.HERE} AND relkind = 'r')
            SELECT 1 AS turn, format('ALTER TABLE %%s DROP CONSTRAINT %%I', name, conname) AS undo,
                   format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', name, conname,
                          pg_get_constraintdef(c.oid)) AS redo
              FROM pg_constraint c JOIN ours ON conrelid = ours.oid WHERE contype = 'f'
             UNION ALL
            SELECT 2, format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
              FROM pg_index JOIN ours ON indrelid = ours.oid WHERE NOT indisunique
             UNION ALL
            SELECT 3, format('ALTER TABLE %%s DISABLE TRIGGER USER', name),
                   format('ALTER TABLE %%s ENABLE TRIGGER USER', name) FROM ours
             ORDER BY turn
            """
        )
        await self._run_each(step["undo"] for step in steps)
        await self._on_tables("TRUNCATE", tables)
        yield
        await self._run_each(step["redo"] for step in reversed(steps))
        await self._on_tables("ANALYZE", tables)

    async def load(self, table: str, columns: list[str], rows: bytes) -> None:
        statement = schema.copy_statement(table, columns, "FROM STDIN (FREEZE)")
        async with self._connection.cursor().copy(statement) as copy:
            await copy.write(rows)

    async def set_sequences(self, last_values: dict[str, int | None]) -> None:
        await self.run(
            f"""
            SELECT setval(oid, value::bigint) FROM jsonb_each_text(%(last_values)s)
              JOIN pg_class ON (relname, relnamespace, relkind) = (key, {schema.HERE}, 'S')
            """,
            last_values=last_values,
        )

    async def hand_back_running_jobs(self) -> None:
        """As a worker does when it stops: the attempt costs no try."""
        await self.run(
            """
            WITH ended AS (
                UPDATE job_attempts SET ended_at = now(), outcome = 'handed_back'
                 WHERE (job_id, attempt) IN (
                       SELECT job_id, attempt FROM crawl_jobs WHERE status = 'running')
            )
            UPDATE crawl_jobs
               SET status = 'pending', attempt = attempt + 1, tries = tries - 1,
                   lease_until = NULL, waiting_reason = NULL
             WHERE status = 'running'
            """
        )

    async def readdress_events(self, old_store: str, new_store: str) -> None:
        """Those that are still to be sent name their files in full."""
        old, new = (json.dumps(f"{store}/").removesuffix('"') for store in (old_store, new_store))
        await self.run(
            "UPDATE outbox SET body = replace(body, %(old)s, %(new)s) WHERE video_ref IS NOT NULL",
            old=old,
            new=new,
        )

    async def expire_zips(self) -> None:
        """Their files are not in a backup, so there is nothing to delete either."""
        await self.run("UPDATE export_jobs SET path = NULL WHERE path IS NOT NULL")
        await self.run("DELETE FROM pending_files")

    async def _on_tables(self, verb: str, tables: Collection[str]) -> None:
        await self._connection.execute(SQL(f"{verb} ") + SQL(", ").join(map(Identifier, tables)))

    async def _run_each(self, statements: Iterable[str]) -> None:
        await self._connection.execute("; ".join(statements).encode())


@asynccontextmanager
async def loader(url: str) -> AsyncIterator[Loader]:
    """Commits if the block ends well."""
    async with connect(url) as connection:
        try:
            async with connection.transaction():
                loading = Loader(connection)
                await schema.suit_copying(loading, for_the_session=False)
                yield loading
        except (psycopg.DataError, psycopg.IntegrityError, psycopg.ProgrammingError) as error:
            reason = one_line(error.diag.message_primary or str(error), 200)
            raise InvalidInputError(
                f"The database did not take the backup ({reason}), and is unchanged; check that "
                "its user owns it and that its encoding is UTF8, or use another backup."
            ) from None
