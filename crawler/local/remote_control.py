"""How `scale` reaches a running `up`: a line each way over a private socket."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.local.fleet import Fleet
from crawler.local.services import runtime_dir
from crawler.local.services.locks import FileLock
from crawler.settings import Settings


def _socket_path(settings: Settings) -> Path:
    return runtime_dir(settings) / "up.sock"


@asynccontextmanager
async def accept_resizing(settings: Settings, fleet: Fleet) -> AsyncIterator[None]:
    async def resize(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if line := await reader.readline():
            kind, count = json.loads(line)
            fleet.resize(kind, count)
            writer.write(json.dumps(sorted(fleet.pids(kind))).encode() + b"\n")
        writer.close()

    path = _socket_path(settings)
    with FileLock(settings.data_dir / "up.lock") as lock:
        if not lock.try_acquire():
            raise InvalidInputError(
                "`framecrawl up` is already running for this DATA_DIR; "
                "`framecrawl scale extract N` resizes it."
            )
        try:
            async with await asyncio.start_unix_server(resize, path):
                path.chmod(0o600)
                yield
        finally:
            path.unlink(missing_ok=True)


async def resize_workers(settings: Settings, kind: str, count: int) -> set[int]:
    """Return the process ids of the workers of that kind that `up` now keeps."""
    try:
        reader, writer = await asyncio.open_unix_connection(_socket_path(settings))
        writer.write(json.dumps([kind, count]).encode() + b"\n")
        reply = await asyncio.wait_for(reader.readline(), 10)
        writer.close()
        return set(json.loads(reply))
    except (OSError, ValueError):
        raise InvalidInputError(
            "No `framecrawl up` is running for this DATA_DIR; start one, "
            f"or add a worker with `framecrawl worker {kind}`."
        ) from None
