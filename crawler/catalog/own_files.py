"""Registers a user's own file, and copies it to where workers on other machines can read it."""

import asyncio
import socket
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from crawler.catalog.housekeeping.files import delete_condemned
from crawler.db.catalog import blocks, mounts, pending_files, pruning, videos
from crawler.db.connection import Database, Sql
from crawler.db.queue import workers
from crawler.errors import DeletionRefusedError, InvalidInputError, PermanentError
from crawler.models.plans import UserFile
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.user_files import identify, require_unchanged
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.text import one_line, printable


async def register(
    db: Database, settings: Settings, storage: Storage, path: Path
) -> tuple[int, UserFile]:
    """Return the video's row, and how the file looked."""
    content_hash, seen = await asyncio.to_thread(identify, path)
    copy = None
    if settings.storage_url or await _has_remote_workers(db):
        await mounts.recognise(db, storage)
        copy = await in_stoppable_thread(partial(_copied, storage, content_hash, seen))
    ref = await record(
        db,
        storage,
        content_hash,
        user_path=seen.path,
        copy=copy,
        title=one_line(path.name),
        size=seen.size,
    )
    return ref, seen


async def record(
    db: Database,
    storage: Storage,
    content_hash: str,
    *,
    user_path: str | None,
    copy: str | None,
    title: str,
    size: int,
) -> int:
    """Add the video's row. If it has been forgotten, delete the copy and refuse."""
    try:
        async with db.transaction() as tx:
            await blocks.require_id_allowed(tx, videos.LOCAL, content_hash)
            # First, since its lock waits for a `prune` that is giving up this very file.
            ref = await videos.record_user_file(
                tx, content_hash, user_path=user_path, copy=copy, title=title, size=size
            )
            if user_path is None:
                await pruning.spare_upload(tx, ref)
            if copy:
                await pending_files.settle(tx, "videos", copy)  # `prune` may be about to delete it
                if not await asyncio.to_thread(storage.videos.existing, [copy]):
                    raise InvalidInputError("This video was being pruned; submit it again.")
            return ref
    except blocks.ForgottenError as error:
        async with db.transaction() as tx:
            await pending_files.condemn(tx, "videos", [copy] if copy else [])
        with suppress(DeletionRefusedError):  # it stays condemned, and may be another video's
            await delete_condemned(db, storage, waits=False)
        raise InvalidInputError(f"{title}: {error}", error_type=error.error_type) from None


async def _has_remote_workers(sql: Sql) -> bool:
    return bool(await workers.hosts(sql, "extract") - {socket.gethostname()})


def _copied(storage: Storage, content_hash: str, seen: UserFile, stop: threading.Event) -> str:
    storage.videos.prepare()
    if held := storage.find_video(videos.LOCAL, content_hash):
        return held
    file = Path(seen.path)
    copy = storage.video_path(videos.LOCAL, content_hash, file.suffix)
    try:
        storage.videos.copy_in(file, copy, stop)
    except OSError as error:
        raise InvalidInputError(
            f"Cannot copy {printable(seen.path)} to {storage.videos.address('')} for the workers "
            f"({error.strerror or error}); check the free space and permissions there."
        ) from None
    try:
        require_unchanged(file, content_hash, seen)
    except (OSError, InvalidInputError, PermanentError):
        storage.videos.delete(copy)
        raise InvalidInputError(
            f"{printable(seen.path)} changed while it was copied; submit it once it is complete."
        ) from None
    return copy
