"""Python 3.11's `wait_for`, which redis-py and the pool use, can lose a cancellation."""

import asyncio

import pytest

from crawler.db.connection import Database
from crawler.jobs.dispatch import Dispatcher


@pytest.mark.parametrize("service", ["queue", "database"])
async def test_a_task_that_polls_a_service_stops_whenever_it_is_cancelled(
    services, database_url, service
):
    db, dispatcher = Database(database_url, max_connections=1), Dispatcher(services.redis_url)
    await db.open()
    ask = dispatcher.ping if service == "queue" else lambda: db.run("SELECT")

    async def poll(task_number):
        while task_number not in cancelled:
            await ask()

    cancelled = set()
    for steps in range(60):
        tasks = [asyncio.create_task(poll(steps)) for _ in range(2)]
        for _ in range(steps):
            await asyncio.sleep(0)
        cancelled.add(steps)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        assert [task.cancelled() for task in tasks] == [True, True]
    await dispatcher.close()
    await db.close()
