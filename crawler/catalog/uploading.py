"""Takes in a video that arrives in pieces, and files it under its content hash."""

import asyncio
import errno
import hashlib
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path, PurePosixPath

from crawler.catalog import own_files
from crawler.db.catalog import mounts, videos
from crawler.db.connection import Database
from crawler.errors import InvalidInputError, ServiceUnavailableError, TooLargeError
from crawler.models.catalog import Upload
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.text import one_line


async def receive(
    db: Database, settings: Settings, storage: Storage, name: str, chunks: AsyncIterator[bytes]
) -> Upload:
    store = storage.videos
    title = one_line(name.replace("\\", "/").rpartition("/")[2], 200) or "upload"
    await mounts.recognise(db, storage)
    try:
        with store.staging() as scratch:
            staged = scratch / "upload"
            upload = await _written(staged, chunks, store, settings)
            path = await asyncio.to_thread(storage.find_video, videos.LOCAL, upload.upload_id)
            if path is None:
                suffix = PurePosixPath(title).suffix
                path = storage.video_path(videos.LOCAL, upload.upload_id, suffix)
                await in_stoppable_thread(partial(store.send, staged, path))
                await asyncio.to_thread(store.publish, staged, path)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        raise ServiceUnavailableError(
            f"Cannot keep the upload in {store.root} ({error.strerror}); "
            "check the free space and permissions there.",
            error_type="disk_full" if is_full else "storage_unavailable",
        ) from None
    ref = await own_files.record(
        db,
        storage,
        upload.upload_id,
        user_path=None,
        copy=path,
        title=title,
        size=upload.size_bytes,
    )
    if name:  # the same bytes may be held under an earlier name
        await videos.rename(db, ref, title)
    return upload


def require_within_limit(size: int, settings: Settings) -> None:
    if size > settings.max_upload_mb * 1e6:
        raise TooLargeError(
            f"The upload is over {settings.max_upload_mb:,g} MB; "
            "send a smaller file, or raise MAX_UPLOAD_MB."
        )


async def _written(
    staged: Path, chunks: AsyncIterator[bytes], store: Store, settings: Settings
) -> Upload:
    digest, size = hashlib.sha256(), 0
    with staged.open("wb") as file:

        def write(chunk: bytes) -> None:
            if store.free_mb() - len(chunk) / 1e6 < settings.min_free_disk_mb:
                raise OSError(errno.ENOSPC, "it would leave less than MIN_FREE_DISK_MB")
            digest.update(chunk)
            file.write(chunk)

        async for chunk in chunks:
            require_within_limit(size := size + len(chunk), settings)
            await asyncio.to_thread(write, chunk)
    if size == 0:
        raise InvalidInputError("The upload is empty; send the video as the request's body.")
    return Upload(upload_id=digest.hexdigest(), size_bytes=size)
