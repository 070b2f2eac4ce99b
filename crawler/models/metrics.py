"""The totals that the workers keep, and that `/metrics` shows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from crawler.models.status import EventBacklog, QueueStatus

BOUNDS_MS = (100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000, 900_000, math.inf)


class Bucket(NamedTuple):
    stage: str
    platform: str
    up_to_ms: float  # infinite for a stage that is not timed


class Total(NamedTuple):
    times: int = 0
    elapsed_ms: int = 0


@dataclass(frozen=True)
class Reading:
    totals: dict[Bucket, Total]
    queues: dict[str, QueueStatus]
    pauses: dict[str, int]
    events: EventBacklog
