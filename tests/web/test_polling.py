"""Event streams share one poll, which misses no change."""

import asyncio
from contextlib import ExitStack

import pytest

from crawler.client.asynchronous import AsyncClient
from crawler.db.connection import Transaction
from crawler.web.api import polling


@pytest.fixture
async def client(stack):
    async with AsyncClient(stack.settings) as opened:
        yield opened


@pytest.fixture
async def poller(client, monkeypatch):
    monkeypatch.setattr(polling, "_POLL_S", 3600)  # the test polls
    yield (made := polling.Poller(client))
    made.close()


async def new_job(client):
    return await client.progress((await client.submit({"queries": ["tea"]})).job_id)


async def test_idle_streams_cost_one_statement_and_a_change_one_read(client, poller, monkeypatch):
    jobs, statements, run = [await new_job(client) for _ in range(5)], [], Transaction.all

    async def counted(self, statement, /, **values):
        statements.append(statement)
        return await run(self, statement, **values)

    async def cost(work):
        statements.clear()
        await work
        return len(statements)

    monkeypatch.setattr(Transaction, "all", counted)
    with ExitStack() as streams:
        followers = [streams.enter_context(poller.following(job)) for job in jobs * 40]
        await poller.poll()
        assert await cost(poller.poll()) == 1

        await client.cancel(jobs[0].job_id)
        assert await cost(poller.poll()) == 1 + await cost(client.progress(jobs[0].job_id))
        woken = [follower.progress.status for follower in followers if follower.woken.is_set()]
        assert woken == ["cancelled"] * 40


async def test_each_part_of_a_jobs_progress_reaches_its_streams(client, poller, stack):
    job = await new_job(client)
    with poller.following(job) as follower:
        await poller.poll()
        for change in (
            "UPDATE crawl_jobs SET waiting_reason = 'a pause' WHERE job_id = %s",
            "INSERT INTO crawl_platforms (job_id, platform) VALUES (%s, 'web')",
            "INSERT INTO holds VALUES ('downloads:web', 0, %s, 1, 'infinity')",
            "UPDATE holds SET expires_at = now() WHERE job_id = %s",
            "SELECT add_to_tallies(ARRAY[(%s, 'web', 'videos_done', 1)::tally])",
            "SELECT add_to_tallies(ARRAY[(%s, 'web', 'videos_done', 1)::tally])",
        ):
            before = follower.progress
            stack.sql(change, job.job_id)
            await poller.poll()
            assert before != follower.progress == await client.progress(job.job_id), change

        stack.sql("DELETE FROM crawl_jobs")
        await poller.poll()
        assert follower.is_dropped


async def test_polling_outlasts_an_outage_and_stops_with_the_last_stream(client, monkeypatch):
    job, poller, marks = await new_job(client), polling.Poller(client), polling.board.marks

    async def fail_once(_db, _job_ids):
        monkeypatch.setattr(polling.board, "marks", marks)
        raise polling.FramecrawlError("The database is down.")

    monkeypatch.setattr(polling, "_POLL_S", 0)
    monkeypatch.setattr(polling.board, "marks", fail_once)
    await client.cancel(job.job_id)
    with poller.following(job) as follower:
        await follower.woken.wait()
        assert (follower.is_dropped, follower.progress.status) == (False, "cancelled")
    await asyncio.wait_for(poller._task, 60)
