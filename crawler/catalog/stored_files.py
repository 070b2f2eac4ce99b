"""The file behind a video or a still, wherever it is kept. Everything here blocks."""

import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from crawler.db.connection import Row
from crawler.errors import InvalidInputError, NotFoundError
from crawler.storage.layout import Storage
from crawler.storage.store import Store
from crawler.storage.user_files import identify


@dataclass(frozen=True)
class StoredFile:
    name: str
    size: int
    open_at: Callable[[int], BinaryIO]


def video_files(video: Row, storage: Storage) -> list[str]:
    files = (video["user_path"], video["path"] and storage.videos.address(video["path"]))
    return list(filter(None, files))


def of_still(storage: Storage, still: Row) -> StoredFile:
    if file := stored(storage.frames, still["path"]):
        return file
    raise NotFoundError("The file of this still is gone; extract its video again.")


def of_video(storage: Storage, video: Row) -> StoredFile:
    if video["path"] and (file := stored(storage.videos, video["path"])):
        return file
    if video["user_path"] and (file := _own(Path(video["user_path"]), video["video_id"])):
        return file
    if not (video["path"] or video["user_path"]):
        raise NotFoundError("The file of this video was pruned; take it from the video's `url`.")
    raise NotFoundError("The file of this video is gone or has changed; crawl or submit it again.")


def on_this_machine(storage: Storage, video: Row, scratch: Path, stop: threading.Event) -> Path:
    if video["path"] and storage.videos.existing([video["path"]]):
        return storage.videos.fetch(video["path"], scratch, stop)
    if video["user_path"] and _own(Path(video["user_path"]), video["video_id"]):
        return Path(video["user_path"])
    if not (video["path"] or video["user_path"]):
        raise NotFoundError("Its file was pruned; crawl it again with --audio, which fetches it.")
    raise NotFoundError("Its file is gone or has changed; crawl or submit it again.")


def stored(store: Store, relative: str) -> StoredFile | None:
    try:
        size = store.size(relative)
    except OSError:
        return None
    return StoredFile(PurePosixPath(relative).name, size, functools.partial(store.open, relative))


def _own(path: Path, content_hash: str) -> StoredFile | None:
    """The id names the content. Whatever else has since been put at its path is private."""
    try:
        stat = path.stat()
        if _hash_of(path, (stat.st_ino, stat.st_size, stat.st_ctime_ns)) != content_hash:
            return None
    except (OSError, InvalidInputError):
        return None
    return stored(Store(path.parent, setting="source.path"), path.name)


@functools.lru_cache(maxsize=1024)
def _hash_of(path: Path, _version: tuple[int, int, int]) -> str:
    return identify(path)[0]
