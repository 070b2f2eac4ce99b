"""Copies stills from their store into an export's writer, in a thread."""

import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from crawler.catalog.export.columns import Columns, record_of
from crawler.catalog.export.writers import open_writer
from crawler.catalog.reading import read_stills
from crawler.db.connection import Row
from crawler.models.catalog import ExportFormat
from crawler.storage.store import Store


class Copier:
    def __init__(
        self,
        store: Store,
        file_format: ExportFormat,
        folder: Path,
        sides: list[str],
        columns: Columns,
    ) -> None:
        self._store, self._sides, self._columns = store, sides, columns
        self._writer = open_writer(file_format, folder, columns)
        self._busy = threading.Lock()
        self.written: Counter[str | None] = Counter()

    def copy(self, stills: list[Row], stop: threading.Event) -> list[Row]:
        """Return the stills whose files are gone."""
        missing = []
        with self._busy:
            for still, image in read_stills(self._store, stills, stop):
                if not image:
                    missing.append(still)
                    continue
                split = self._sides[still["side"] - 1] if still["side"] else None
                record = record_of(self._columns, still, image, split)
                self._writer.add(record, image, still.get("clip_file"))
                self.written[split] += 1
        return missing

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        with self._busy, suppress(OSError, ValueError):  # the first error is the one to report
            self._writer.close()
