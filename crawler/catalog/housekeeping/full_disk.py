"""The last resort of `prune`, when a full disk keeps the database from saying what may go."""

import time
from datetime import timedelta

from crawler.db.catalog.videos import LOCAL
from crawler.storage.layout import Storage

_ENOUGH_MB = 32


def delete_some_videos(storage: Storage, older_than: timedelta) -> dict[str, int]:
    """Delete just enough old downloads whose stills are on disk; return each path's size.

    The stills' folder also proves that a file is ours, and not a user's in the same VIDEO_DIR.
    """
    store = storage.videos
    deleted: dict[str, int] = {}
    files = [] if store.is_remote else [file for file in store.root.glob("*/*.*") if file.is_file()]
    for file in sorted(files, key=lambda file: file.stat().st_ctime):
        stat, path = file.stat(), file.relative_to(store.root)
        # Not the time of modification, which a site can set.
        is_old = time.time() - stat.st_ctime >= older_than.total_seconds()
        if not is_old or store.free_mb() >= _ENOUGH_MB:
            break
        stills = (storage.frames.root / path.with_suffix("")).glob("*/*")
        if path.parts[0] != LOCAL and any(stills):
            store.delete(str(path))
            deleted[str(path)] = stat.st_size
    return deleted
