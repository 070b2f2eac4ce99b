import pytest

from crawler.db.connection import Database


@pytest.fixture
async def db(database_url):
    database = Database(database_url)
    await database.open()
    yield database
    await database.close()
