"""Whether a page should say that a file is gone. Everything here blocks."""

from pathlib import Path

from crawler.db.connection import Row
from crawler.errors import FramecrawlError
from crawler.storage.layout import Storage
from crawler.storage.store import Store


def is_missing(store: Store, path: str) -> bool:
    try:
        return not store.existing([path])
    except (FramecrawlError, OSError):
        return False  # storage that cannot be asked has lost nothing


def is_video_missing(storage: Storage, video: Row) -> bool:
    """A pruned one is not. A user's own file is not read, which could take minutes."""
    gone = [is_missing(storage.videos, video["path"])] if video["path"] else []
    if own := video["user_path"] and Path(video["user_path"]):
        gone.append(is_missing(Store(own.parent, setting="source.path"), own.name))
    return bool(gone) and all(gone)
