"""Applies the SQL files that a database has not seen yet."""

from pathlib import Path

import psycopg

from crawler.db.connection import Connection, connect
from crawler.errors import ServiceUnavailableError
from crawler.util.text import one_line

_MIGRATION_LOCK = 0x6672616D65  # "frame"


def migration_files() -> list[Path]:
    packaged = Path(__file__).with_name("migrations")
    checkout = Path(__file__).parents[2] / "scripts" / "migrations"
    return sorted((packaged if packaged.is_dir() else checkout).glob("[0-9]*.sql"))


async def migrate(url: str) -> list[str]:
    """Bring the database up to date, and return the names of the migrations applied."""
    async with connect(url) as connection:
        if not await _missing(connection):
            return []
        # Held until the connection closes. Whoever waited here finds nothing left to do.
        await connection.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        missing = await _missing(connection)
        for file in missing:
            try:
                await connection.execute(file.read_bytes())
            except psycopg.ProgrammingError as error:
                raise ServiceUnavailableError(
                    f"Migration {file.stem} failed ({one_line(str(error), 200)}); "
                    "point DATABASE_URL at a database of framecrawl's own, which its user owns."
                ) from None
        return [file.stem for file in missing]


async def _missing(connection: Connection) -> list[Path]:
    try:
        cursor = await connection.execute("SELECT name FROM schema_migrations")
        applied = {row["name"] for row in await cursor.fetchall()}
    except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn):
        applied = set()
    files = migration_files()
    if unknown := applied - {file.stem for file in files}:
        raise ServiceUnavailableError(
            f"The database has migration {max(unknown)}, which this version does not know; "
            "upgrade framecrawl."
        )
    return [file for file in files if file.stem not in applied]
