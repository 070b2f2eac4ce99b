"""Reads stills from their shelf, several at once from a bucket."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from crawler.db.connection import Row
from crawler.errors import FramecrawlError, StorageUnavailableError
from crawler.files.shelf import Shelf

_AT_ONCE = 8


def read_stills(
    shelf: Shelf, stills: Iterable[Row], stop: threading.Event
) -> Iterator[tuple[Row, bytes | None]]:
    remaining = iter(stills)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        read_all = threads.map if shelf.is_remote else map
        while not stop.is_set() and (few := list(islice(remaining, _AT_ONCE))):
            yield from zip(few, read_all(partial(read_still, shelf), few), strict=True)


def read_still(shelf: Shelf, still: Row) -> bytes | None:
    """None if its file is gone."""
    if still["path"] is None:
        return None
    try:
        with shelf.open(still["path"]) as file:
            return file.read()
    except FileNotFoundError:
        return None
    except FramecrawlError:
        raise
    except Exception as error:  # a bucket's stream breaks with errors of its own library
        raise StorageUnavailableError(
            f"Cannot read {shelf.address(still['path'])} ({type(error).__name__}); "
            "check the storage and its permissions, and export again."
        ) from None
