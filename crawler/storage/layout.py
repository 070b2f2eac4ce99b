"""Where downloaded videos and extracted stills are kept, and under what names."""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

from crawler.settings import Settings
from crawler.storage.bucket import BucketStore
from crawler.storage.folders import VIDEO_SUFFIXES
from crawler.storage.mount import Mount, MountedStore
from crawler.storage.store import Store

_OTHER_SUFFIX = ".video"


def video_stem(platform: str, video_id: str) -> str:
    """The relative path, without a suffix, that belongs to a video."""
    # Keeps ids apart that differ only in letter case, or in what `_safe` drops.
    digest = hashlib.sha256(f"{platform}\n{video_id}".encode()).hexdigest()[:10]
    return f"{_safe(platform)}/{_safe(video_id)}-{digest}"


def _safe(name: str) -> str:
    return re.sub(r"^-|[^A-Za-z0-9_-]", "_", name)[:40] or "_"


class Storage:
    def __init__(self, settings: Settings) -> None:
        self.mount = _mount(settings)
        self.videos = _store(settings, self.mount, "videos", settings.video_dir)
        self.frames = _store(settings, self.mount, "frames", None)
        self.stores = {"videos": self.videos, "frames": self.frames}

    def video_path(self, platform: str, video_id: str, suffix: str, *, variant: str = "") -> str:
        suffix = suffix.lower() if suffix.lower() in VIDEO_SUFFIXES else _OTHER_SUFFIX
        return video_stem(platform, video_id) + variant + suffix

    def find_video(self, platform: str, video_id: str) -> str | None:
        """The relative path of the video's file, if it is there."""
        stem = video_stem(platform, video_id)
        paths = [stem + suffix for suffix in (*VIDEO_SUFFIXES, _OTHER_SUFFIX)]
        return next(iter(self.videos.existing(paths)), None)


def _mount(settings: Settings) -> Mount | None:
    if not (url := settings.storage_url or "").startswith("file://"):
        return None
    folder = Path(unquote(url.removeprefix("file://")))
    names = ["frames"] if settings.video_dir else ["videos", "frames"]
    return None if folder == settings.data_dir else Mount(folder, names)


def _store(settings: Settings, mount: Mount | None, name: str, own_dir: Path | None) -> Store:
    if mount and not own_dir:
        return MountedStore(mount, name)
    folder, setting = (own_dir, "VIDEO_DIR") if own_dir else (settings.data_dir / name, "DATA_DIR")
    if (url := settings.storage_url or "").startswith("s3://"):
        return BucketStore(f"{url.rstrip('/')}/{name}", folder, settings, setting=setting)
    return Store(folder, setting=setting, data_dir=settings.data_dir)
