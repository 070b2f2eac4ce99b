"""Queues, workers, health and watches."""

import asyncio
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from crawler.db.health import require_writable
from crawler.errors import FramecrawlError, ServiceUnavailableError
from crawler.models.results import WatchList
from crawler.models.status import Status
from crawler.web.routing import Client

router = APIRouter()

_TROUBLES = {
    "disk_full": "The database's disk is full",
    "database_read_only": "The database is read-only",
    "storage_unavailable": "The storage cannot be reached",
}


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/api/status", tags=["status"])
async def get_status(client: Client) -> Status:
    """Each queue's backlog and live workers, and what stands in the way of work."""
    return await client.status()


@router.get("/healthz", tags=["status"], openapi_extra={"security": []})
@router.head("/healthz", include_in_schema=False)
async def get_health(client: Client) -> Health:
    """Whether a job would be saved and started. It needs no token, so it names no address."""
    try:
        await require_writable(await client.connections.database())
        await client.connections.queue().ping()
        for store in client.connections.storage.stores.values():
            await asyncio.to_thread(store.require_available)
    except FramecrawlError as error:
        trouble = _TROUBLES.get(error.error_type, "The database or the queue cannot be used")
        raise ServiceUnavailableError(
            f"{trouble}; `framecrawl doctor` says more.", error_type=error.error_type
        ) from None
    return Health(status="ok")


@router.get("/api/watches", tags=["watches"])
async def list_watches(client: Client) -> WatchList:
    """Every watch, by name, with its latest firing."""
    return await client.watches()
