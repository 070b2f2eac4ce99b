"""The one retry policy: what is transient is tried again, after a growing and jittered wait."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeVar

from crawler.errors import TransientError

T = TypeVar("T")

_LONGEST_BACKOFF_S = 60


def backoff_s(failures: int, base_s: float) -> float:
    """Exponential, and jittered so that what failed together does not return together."""
    ceiling_s = min(base_s * 2.0 ** min(failures - 1, 30), _LONGEST_BACKOFF_S)
    return random.uniform(ceiling_s / 2, ceiling_s)


async def retried(
    work: Callable[[], Awaitable[T]],
    *,
    tries: int,
    base_s: float,
    when: Callable[[TransientError], bool] = lambda _: True,
) -> T:
    """`when` is asked only while tries are left."""
    failures = count(1)
    while True:
        try:
            return await work()
        except TransientError as error:
            if (failed := next(failures)) >= tries or not when(error):
                raise
        await asyncio.sleep(backoff_s(failed, base_s))
