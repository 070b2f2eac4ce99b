import asyncio

import pytest

from crawler.util.concurrency import task_group


async def fail_after(turns):
    for _ in range(turns):
        await asyncio.sleep(0)
    raise ConnectionResetError


async def failing_group(failing, turns):
    async with task_group() as group:
        group.create_task(asyncio.Event().wait())
        if failing == "body":
            await fail_after(turns)
        group.create_task(fail_after(turns))
        if failing == "child during the body":
            await asyncio.Event().wait()


FAILING = ["body", "child during the body", "child after the body"]


@pytest.mark.parametrize("failing", FAILING)
async def test_a_group_that_fails_raises_the_error_and_leaves_its_task_uncancelled(failing):
    with pytest.raises(ConnectionResetError):
        await failing_group(failing, 1)
    assert not asyncio.current_task().cancelling()


@pytest.mark.parametrize("failing", FAILING)
async def test_a_cancellation_that_coincides_with_a_failure_is_never_lost(failing):
    async def keep_trying():
        for _ in range(20):
            try:
                await failing_group(failing, 2)
            except ConnectionResetError:
                await asyncio.sleep(0)

    for turns in range(1, 16):
        task = asyncio.create_task(keep_trying())
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled(), turns
