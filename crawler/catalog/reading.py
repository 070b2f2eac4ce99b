"""Reads stills from their store, several at once from a bucket."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

from crawler.db.connection import Row
from crawler.errors import FramecrawlError, StorageUnavailableError
from crawler.storage.store import Store

_AT_ONCE = 8


def read_stills(
    store: Store, stills: Iterable[Row], stop: threading.Event
) -> Iterator[tuple[Row, bytes | None]]:
    remaining = iter(stills)
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        read_all = threads.map if store.is_remote else map
        while not stop.is_set() and (few := list(islice(remaining, _AT_ONCE))):
            yield from zip(few, read_all(partial(read_still, store), few), strict=True)


def read_still(store: Store, still: Row) -> bytes | None:
    """None if its file is gone."""
    if still["path"] is None:
        return None
    try:
        with store.open(still["path"]) as file:
            return file.read()
    except FileNotFoundError:
        return None
    except FramecrawlError:
        raise
    except Exception as error:  # a bucket's stream breaks with errors of its own library
        raise StorageUnavailableError(
            f"Cannot read {store.address(still['path'])} ({type(error).__name__}); "
            "check the storage and its permissions, and try again."
        ) from None
