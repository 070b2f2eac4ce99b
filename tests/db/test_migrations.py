import asyncio

import psycopg
import pytest

from crawler import ServiceUnavailableError
from crawler.db.migrate import migrate, migration_files


async def test_simultaneous_starts_apply_each_migration_once(empty_database):
    results = await asyncio.gather(*(migrate(empty_database) for _ in range(4)))
    applied = sorted(name for names in results for name in names)
    assert applied == [file.stem for file in migration_files()]


async def test_migrations_applied_as_plain_sql_are_not_applied_again(database_url):
    assert await migrate(database_url) == []


async def test_a_database_from_a_later_version_is_left_alone(database_url):
    with psycopg.connect(database_url) as connection:
        connection.execute("INSERT INTO schema_migrations VALUES ('999_future')")
    with pytest.raises(ServiceUnavailableError, match="upgrade framecrawl"):
        await migrate(database_url)
