"""What a database holds, read from its catalog, and which of that the migrations made."""

import re
from dataclasses import dataclass
from functools import cache

from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL, Composed, Identifier

from crawler.db.connection import Sql
from crawler.db.migrate import migration_files

HERE = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"

# These describe one installation's processes and folders, and would mislead another.
LEFT_BEHIND = frozenset(
    [
        "holds",
        "mounts",
        "pending_files",
        "reconciler",
        "schema_migrations",
        "web_sessions",
        "workers",
    ]
)

_NAMED = re.compile(
    r"\b(?:CREATE(?: OR REPLACE| UNLOGGED)? (?:TABLE|VIEW|FUNCTION|TYPE|SEQUENCE)|RENAME TO) (\w+)"
)


@dataclass(frozen=True)
class Tables:
    ours: dict[str, list[str]]  # each with the columns that are stored
    others: list[str]  # tables, views and columns that someone else added


@cache
def _migrations_text() -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in migration_files())


def our_names() -> list[str]:
    return _NAMED.findall(_migrations_text())


async def tables(sql: Sql) -> Tables:
    rows = await sql.all(
        f"""
        SELECT relname, relkind = 'r' AS is_table, array(
                   SELECT attname::text FROM pg_attribute
                    WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
                      AND attgenerated = '' ORDER BY attnum) AS columns
          FROM pg_class c WHERE relnamespace = {HERE} AND relkind IN ('r', 'p', 'v', 'm')
           AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass
                              AND objid = c.oid AND deptype = 'e')  -- an extension's
         ORDER BY relname
        """
    )
    found, names = Tables({}, []), our_names()
    words = set(re.findall(r"\w+", re.sub(r"--.*", "", _migrations_text())))
    for name, is_table, columns in map(dict.values, rows):
        if name not in names:
            found.others.append(name)
        elif is_table:
            found.ours[name] = [column for column in columns if column in words]
            found.others.extend(f"{name}.{column}" for column in columns if column not in words)
    return found


def copy_statement(table: str, columns: list[str], direction: str) -> Composed:
    listed = SQL(", ").join(map(Identifier, columns))
    return SQL("COPY {} ({}) " + direction).format(Identifier(table), listed)


async def suit_copying(sql: Sql, *, for_the_session: bool) -> None:
    """No time limits, and values spelled so that any server reads them back exactly."""
    await sql.run(
        """
        SELECT set_config(name, wanted, %(is_local)s) FROM pg_settings JOIN (VALUES
               ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
               ('idle_in_transaction_session_timeout', '0'), ('jit', 'off'), ('TimeZone', 'UTC'),
               ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3')
               ) settings (name, wanted) USING (name)
        """,
        is_local=not for_the_session,
    )


def address(url: str) -> str:
    """A database's host and name. Built from those alone, so no spelling of a password gets in."""
    parts = conninfo_to_dict(url)
    port = f":{parts['port']}" if "port" in parts else ""
    return f"{parts.get('host', 'localhost')}{port}/{parts.get('dbname', '')}"
