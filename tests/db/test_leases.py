"""Job states, on real PostgreSQL."""

import asyncio
import contextlib
import random

import pytest

from crawler import AsyncClient, ConflictError
from crawler.db.queue import holds, jobs, leases
from crawler.errors import LeaseLostError, PermanentError

REQUEST = {"job_id": "job", "queries": ["cats"]}


@pytest.fixture
async def client(stack):
    async with AsyncClient(stack.settings) as opened:
        await opened.submit(REQUEST)
        yield opened


async def claim(db):
    return await leases.claim(db, "job", (await jobs.get(db, "job"))["attempt"], worker="test")


async def test_one_of_many_workers_claims_a_job(db, client):
    claims = await asyncio.gather(*(leases.claim(db, "job", 0, worker="w") for _ in range(8)))
    assert sum(lease is not None for lease in claims) == 1


async def test_a_long_wait_leaves_one_attempt(db, client):
    for outcome in ("retrying", "waiting", "waiting", "waiting", "handed_back"):
        await leases.release(db, await claim(db), outcome)

    outcomes = [attempt.outcome for attempt in (await client.job("job")).attempts]
    assert outcomes == ["retrying", "waiting", "handed_back"]


async def test_a_job_whose_workers_keep_dying_fails_with_the_reason(db, client, stack):
    for _ in range(leases.MAX_TRIES):
        assert await claim(db)
        stack.expire_leases()
        await leases.rescue_expired(db)

    job = await client.job("job")
    assert (job.status, job.failures[0].error_type) == ("failed", "worker_lost")


async def test_a_seat_is_free_again_when_its_holders_lease_lapses(db, client, stack):
    stale = await claim(db)
    async with holds.try_hold(db, stale, "video") as first:
        async with holds.try_hold(db, stale, "video") as second:
            assert (first, second) == (True, False)
        stack.expire_leases()
        await leases.rescue_expired(db)
        async with holds.try_hold(db, await claim(db), "video") as successor:
            assert successor


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_happens_only_the_current_attempt_can_write(db, client, stack, seed):
    chance, issued, current = random.Random(seed), [], None
    for _ in range(80):
        event = chance.choice(["claim"] * 3 + ["write"] * 3 + ["expire", "cancel", "retry"])
        if event == "claim" and (lease := await claim(db)):
            assert current is None
            issued.append(current := lease)
        elif event == "expire":
            stack.expire_leases()
            await leases.rescue_expired(db)
            current = None
        elif event == "cancel":
            await client.cancel("job")
            current = None
        elif event == "retry":
            await client.retry("job")
        elif event == "write" and issued:
            lease, before = chance.choice(issued[-2:]), await client.job("job")
            write = chance.choice(
                [
                    lambda lease: leases.finish(db, lease, PermanentError("no")),
                    lambda lease: leases.release(db, lease, "handed_back"),
                ]
            )
            with contextlib.nullcontext() if lease is current else pytest.raises(LeaseLostError):
                await write(lease)
            assert (await client.job("job") != before) == (lease is current)
            current = None if lease is current else current
        assert ((await client.job("job")).status == "running") == (current is not None)


async def test_the_same_request_is_a_replay_and_another_a_conflict(client):
    await client.cancel("job")
    replay = await client.submit(REQUEST | {"queries": [" cats "], "num_videos": None})
    assert (replay.job_id, replay.status, replay.created) == ("job", "cancelled", False)
    with pytest.raises(ConflictError, match="different request"):
        await client.submit(REQUEST | {"num_videos": 3})


async def test_simultaneous_submissions_of_one_id_make_one_job(client):
    results = await asyncio.gather(*(client.submit(REQUEST | {"job_id": "x"}) for _ in range(6)))
    assert sum(result.created for result in results) == 1
