"""Whether a `DATA_DIR` may be restored into. Everything here blocks."""

import threading
from collections import Counter
from pathlib import Path

from crawler.catalog.backup.archive import DATABASE, Reader, StoppedError
from crawler.catalog.backup.unpacking import files_in
from crawler.errors import InvalidInputError
from crawler.local.services import is_in_use
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.util.text import printable

# What commands leave in a folder that has no library, and what a new disk or set-up comes with.
_HARMLESS = {
    "cache",
    "demo",
    "frames",
    "logs",
    "services",
    "up.lock",
    "videos",
    "lost+found",
    ".env",
}


def in_use(what: str) -> InvalidInputError:
    return InvalidInputError(
        f"{what} is in use, so nothing was restored; stop the commands and workers that use it.",
        error_type="in_use",
    )


def not_empty(what: str, holding: str, setting: str) -> InvalidInputError:
    return InvalidInputError(
        f"{what} is not empty (it holds {printable(holding)}), so nothing was restored; "
        f"set {setting} to a new one.",
        error_type="not_empty",
    )


def require_free(settings: Settings, storage: Storage, archive: Path) -> None:
    folder = settings.data_dir
    if is_in_use(settings):
        raise in_use(f"DATA_DIR {folder}")
    named = [archive, settings.model_dir, settings.server_cache_dir]
    named += [store.root for store in storage.stores.values()]
    for child in sorted(folder.iterdir()) if folder.exists() else ():
        if not (child.name in _HARMLESS or any(p and p.is_relative_to(child) for p in named)):
            raise not_empty(f"DATA_DIR {folder}", child.name, "DATA_DIR")


def require_no_other_files(
    settings: Settings, storage: Storage, archive: Reader, stop: threading.Event
) -> None:
    """Reads every entry's name. A store outside `DATA_DIR` may be shared, and hold anything."""
    roots = {
        name: store.root
        for name, store in storage.stores.items()
        if archive.manifest.library.covers_files and settings.data_dir in store.root.parents
    }
    unexplained = Counter({name: sum(1 for _ in files_in(root)) for name, root in roots.items()})
    for entry in archive.entries():
        if stop.is_set():
            raise StoppedError
        if entry.folder != DATABASE and unexplained[entry.folder]:
            unexplained[entry.folder] -= (roots[entry.folder] / entry.path).is_file()
    for name in +unexplained:
        raise not_empty(
            f"DATA_DIR {settings.data_dir}", f"other files in {roots[name]}", "DATA_DIR"
        )
