"""Turns each entry of REQUEST_STREAM into a job or a rejection, and only then acknowledges it."""

import asyncio
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from crawler.db.queue import jobs
from crawler.errors import (
    InvalidInputError,
    PermanentError,
    ServiceUnavailableError,
    TooLargeError,
)
from crawler.events.consuming import Consumer, Entry, EntryDeletedError
from crawler.events.outbox import tell_of_rejection
from crawler.inputs.remote import REQUEST_LIMIT_MB, checked_request, parse_json
from crawler.jobs import submitting
from crawler.jobs.dispatch import Dispatcher
from crawler.jobs.running.context import Resources
from crawler.jobs.running.storing import repeat_through_outages
from crawler.models.metadata import Metadata
from crawler.models.requests import JobId, JobRequest, warn_of_unknown_fields
from crawler.util.concurrency import task_group
from crawler.util.logs.events import log
from crawler.util.processes.link import explained

MOST_DELIVERIES = 5
_KEEP_EVERY_S = 2
_ECHOED: dict[str, TypeAdapter[Any]] = {
    "job_id": TypeAdapter(JobId),
    "metadata": TypeAdapter(Metadata),
}


class Intake:
    def __init__(self, resources: Resources, redis: Dispatcher, stream: str, name: str) -> None:
        self._resources = resources
        self._consumer = Consumer(
            redis.connected, stream, name, most_bytes=REQUEST_LIMIT_MB * 10**6
        )

    async def take_new(self) -> None:
        while entries := await self._consumer.read_new():
            await self._attend_to(entries)

    async def take_abandoned(self) -> None:
        """One at a time, so that an entry that kills its worker is the only one to be blamed."""
        for entry_id, deliveries in (await self._consumer.abandoned()).items():
            try:
                if entry := await self._consumer.take_over(entry_id, deliveries):
                    await self._attend_to([entry])
            except EntryDeletedError:
                log.warning("request.deleted", entry_id=entry_id)
        await self._consumer.dismiss_idle()

    async def _attend_to(self, entries: list[Entry]) -> None:
        async with task_group() as group:
            keeping = group.create_task(self._keep(entries))
            while entries:
                await self._settle(entries[0])
                del entries[0]
            keeping.cancel()

    async def _keep(self, entries: list[Entry]) -> None:
        while True:
            await asyncio.sleep(_KEEP_EVERY_S)
            with suppress(ServiceUnavailableError):
                await self._consumer.keep(entries)

    async def _settle(self, entry: Entry) -> None:
        try:
            await repeat_through_outages(lambda: self._answer(entry))
        except ServiceUnavailableError as error:
            log.warning("request.postponed", entry_id=entry.entry_id, error=str(error))
            await self._consumer.put_back(entry)
        else:
            await self._consumer.acknowledge(entry)

    async def _answer(self, entry: Entry) -> None:
        """Raises only for an outage, which is no fault of the request."""
        resources, fields = self._resources, None
        try:
            fields = await asyncio.to_thread(_fields_of, entry)
            request = await asyncio.to_thread(checked_request, fields, resources.settings)
            warn_of_unknown_fields(fields)
            submissions, wake_ups = await submitting.submit(
                resources.db,
                resources.settings,
                resources.storage,
                await self._named(request, entry),
            )
        except ServiceUnavailableError:
            raise
        except Exception as cause:
            await self._reject(entry, fields, cause)
            return
        await resources.wake(*wake_ups)
        for job in submissions[:1]:
            log.info(
                "request.accepted", entry_id=entry.entry_id, job_id=job.job_id, created=job.created
            )

    async def _named(self, request: JobRequest, entry: Entry) -> JobRequest:
        """A crawl's extract jobs need no name: it has only one for each video and recipe."""
        if request.job_id:
            return request
        crawl_id = request.source and request.source.job_id
        if crawl_id and (await jobs.get(self._resources.db, crawl_id))["video_ref"] is None:
            return request
        return request.model_copy(update={"job_id": f"request-{entry.key[:24]}"})

    async def _reject(self, entry: Entry, fields: object, cause: Exception) -> None:
        error = explained(cause)
        echo = _readable_in(fields)
        about = {"entry_id": entry.entry_id, "error_type": error.error_type}
        await tell_of_rejection(
            self._resources.db, entry.key, echo | about | {"message": error.stored_message}
        )
        log.warning(
            "request.rejected",
            job_id=echo["job_id"],
            error=error.stored_message,
            exc_info=cause if error is not cause else None,
            **about,
        )


def _fields_of(entry: Entry) -> object:
    if entry.deliveries > MOST_DELIVERIES:  # even parsing it may be what kills them
        raise PermanentError(
            f"{MOST_DELIVERIES} workers in a row died or froze while they had this request; "
            "check their memory and their logs, and send it again.",
            error_type="worker_lost",
        )
    if entry.data is not None:
        return parse_json(entry.data)
    if entry.size:
        raise TooLargeError(f"The request is over {REQUEST_LIMIT_MB} MB; send less at a time.")
    raise InvalidInputError("The entry has no field `data`; put the request there, as JSON.")


def _readable_in(fields: Any) -> dict[str, Any]:
    """What lets a producer recognise its request, as far as that is valid in itself."""
    echo: dict[str, Any] = {"job_id": None, "metadata": {}}
    for name, adapter in _ECHOED.items():
        with suppress(KeyError, TypeError, ValueError):
            echo[name] = adapter.validate_python(fields[name])
    return echo
