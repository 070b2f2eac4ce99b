"""Writes events into the outbox. An id depends only on what its event tells."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_jsonable_python

from crawler.db.connection import Sql, Transaction
from crawler.db.queue import events


@dataclass(frozen=True)
class Audience:
    """Those who hear of one job, within the transaction of what they are told."""

    tx: Transaction
    root_id: str
    metadata: dict[str, Any]
    ending_id: str
    """Of the `job.finished` to come. A retried tree has another, and so has other ids."""

    async def tell(
        self, kind: str, subject: object, data: dict[str, Any], *, video_ref: int | None = None
    ) -> None:
        """`subject` tells it from the tree's other events of its kind."""
        body = as_body({"job_id": self.root_id, "metadata": self.metadata} | data)
        message_id = _id_of(self.ending_id, kind, subject)
        await events.add(self.tx, message_id, kind, body, root_id=self.root_id, video_ref=video_ref)


async def audience_of(tx: Transaction, job_id: str) -> Audience | None:
    row = await events.audience(tx, job_id)
    return Audience(tx, **row) if row else None


async def tell_of_rejection(sql: Sql, entry_key: str, data: dict[str, Any]) -> None:
    await events.add(sql, _id_of(entry_key), "request.rejected", as_body(data))


def as_body(fields: dict[str, Any]) -> str:
    return json.dumps(to_jsonable_python(fields | {"timestamp": datetime.now(UTC)}))


def _id_of(*parts: object) -> str:
    return f"msg_{hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]}"
