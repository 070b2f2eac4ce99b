"""Keeps a list's rows on disk, and gives them back with each URL's rows together."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

from crawler.errors import InvalidInputError
from crawler.inputs.lists.clips import Clip
from crawler.util.times import WHOLE

_ROWS_AT_ONCE = 2000
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Spool:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # a file that has no name
        self._db.execute("CREATE TABLE rows (url text, entry text)")
        self._waiting: list[tuple[str, str]] = []
        self.hash = hashlib.sha256()
        self.rows = self.size = 0
        self.has_ranges = False

    def add(self, url: str, clips: list[Clip]) -> None:
        for span, extra in clips:
            row: dict[str, Any] = {"url": url} | ({"extra": extra} if extra else {})
            if span != WHOLE:
                row["start_s"], row["end_s"], self.has_ranges = *span, True
            self._waiting.append((url, entry := _encode(row if len(row) > 1 else url)))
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
