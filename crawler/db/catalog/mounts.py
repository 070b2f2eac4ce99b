"""Tells a `file://` folder that is new, or was filled earlier, from an empty mount point."""

import asyncio
import os
from contextlib import suppress

from crawler.db.connection import Row, Sql
from crawler.errors import StatementFailedError
from crawler.storage.layout import Storage
from crawler.storage.mount import MountedStore

_SAMPLE = 20


async def recognise(sql: Sql, storage: Storage) -> None:
    """Mark the library's folder if it is the right one, and remember that it has been."""
    if (mount := storage.mount) is None:
        return
    folder = mount.folder.as_uri()
    is_known = await sql.value("SELECT true FROM mounts WHERE folder = %(folder)s", folder=folder)
    if not await asyncio.to_thread(mount.is_marked):
        found = await asyncio.to_thread(_found, storage, await _some_paths(sql))
        # Once it has been marked, only all of its files make up for a mark that a copy has lost.
        if (found and all(found)) if is_known else (not found or any(found)):
            await asyncio.to_thread(mount.mark)
    if not is_known and await asyncio.to_thread(mount.is_marked):
        with suppress(StatementFailedError):  # reading needs no note, and the next command tries
            statement = "INSERT INTO mounts VALUES (%(folder)s) ON CONFLICT DO NOTHING"
            await sql.run(statement, folder=folder)


async def _some_paths(sql: Sql) -> Row:
    (paths,) = await sql.all(
        """
        SELECT array(SELECT path FROM videos WHERE path IS NOT NULL ORDER BY id LIMIT %(limit)s)
               AS videos,
               array(SELECT folder FROM extractions WHERE keyframe_count > 0
                      ORDER BY id LIMIT %(limit)s) AS frames
        """,
        limit=_SAMPLE,
    )
    return paths


def _found(storage: Storage, paths: Row) -> list[bool]:
    return [
        os.path.exists(store.root / path)  # noqa: PTH110 - never raises
        for name, store in storage.stores.items()
        if isinstance(store, MountedStore)
        for path in paths[name]
    ]
