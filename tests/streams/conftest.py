import asyncio
from contextlib import asynccontextmanager, closing
from functools import partial

import pytest

from crawler.db.connection import Database
from crawler.db.queue import endings, events
from crawler.events.messages import write_up
from crawler.events.publishing import publish_due
from crawler.jobs.dispatch import Dispatcher
from crawler.jobs.running.context import Resources
from tests.support.messaging import EVENTS, REQUESTS, Listener, produce
from workers.intake import Intake


class Chores:
    """A worker's chores, a round at a time, with no process to start and no beat to wait for."""

    def __init__(self, stack):
        self._stack = stack

    @asynccontextmanager
    async def resources(self, **settings):
        env = self._stack.env
        db, redis = Database(env["DATABASE_URL"]), Dispatcher(env["REDIS_URL"])
        await db.open()
        try:
            changed = self._stack.settings.model_copy(update=settings)
            with closing(Resources(changed, db, redis)) as resources:
                yield resources
        finally:
            await redis.close()
            await db.close()

    def run(self, work, **settings):
        async def run():
            async with self.resources(**settings) as resources:
                return await work(resources)

        return asyncio.run(run())

    def take(self, stream=REQUESTS, **settings):
        async def take(resources):
            await events.switch_on(resources.db)
            intake = Intake(resources, resources.dispatcher, stream, "tester")
            await intake.take_abandoned()
            await intake.take_new()

        self.run(take, **settings)

    async def write_up(self, resources):
        for ending_id in await endings.with_finished_trees(resources.db, 1000):
            await write_up(resources.db, ending_id)

    async def send(self, resources, length=1000):
        async with resources.dispatcher.connected() as redis:
            await publish_due(resources.db, redis, EVENTS, length=length)

    def publish(self, **options):
        async def publish(resources):
            await self.write_up(resources)
            await self.send(resources, **options)

        self.run(publish)

    def switch_on(self):
        self.run(lambda resources: events.switch_on(resources.db))


@pytest.fixture
def chores(stack):
    return Chores(stack)


@pytest.fixture
def send(stack):
    return partial(produce, stack.env["REDIS_URL"])


@pytest.fixture
def listener(stack):
    return Listener(stack.env["REDIS_URL"])
