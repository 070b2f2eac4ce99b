"""Keeps a list's rows in a temporary SQLite file, and gives each URL's rows back together."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

from crawler.errors import InvalidInputError

_ROWS_AT_ONCE = 2000
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Spool:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # a file that has no name
        self._db.execute("CREATE TABLE rows (url text, entry text)")
        self._waiting: list[tuple[str, str]] = []
        self.hash = hashlib.sha256()
        self.rows = self.size = 0

    def add(self, url: str, row: object) -> None:
        self._waiting.append((url, entry := _encode(row)))
        self.hash.update(entry.encode())
        self.rows, self.size = self.rows + 1, self.size + len(entry)
        if len(self._waiting) >= _ROWS_AT_ONCE:
            self._write()

    def by_url(self) -> Iterator[list[str]]:
        """Each URL's entries of a request, as JSON, in the order in which the URLs came up."""
        self._write()
        with _on_disk():
            ordered = self._db.execute(
                "SELECT url, entry FROM rows ORDER BY min(rowid) OVER (PARTITION BY url), rowid"
            )
            for _, rows in groupby(ordered, itemgetter(0)):
                yield [entry for _, entry in rows]

    def _write(self) -> None:
        with _on_disk():
            self._db.executemany("INSERT INTO rows VALUES (?, ?)", self._waiting)
        self._waiting.clear()

    def __del__(self) -> None:
        self._db.close()


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise InvalidInputError(
            f"Cannot sort the list in the folder for temporary files ({error}); "
            "free some space there, or set TMPDIR."
        ) from None
