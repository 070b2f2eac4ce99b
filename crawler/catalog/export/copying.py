"""Carries the chosen stills from their store to a writer."""

import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from crawler.catalog.export.columns import record_of
from crawler.catalog.export.reading import read_stills
from crawler.catalog.export.writers import open_writer
from crawler.db.connection import Row
from crawler.models.exports import ExportFormat
from crawler.storage.store import Store


class Copier:
    def __init__(self, store: Store, kind: ExportFormat, folder: Path, sides: list[str]) -> None:
        self._store, self._sides = store, sides
        self._writer = open_writer(kind, folder)
        self._busy = threading.Lock()
        self.written: Counter[str | None] = Counter()

    def copy(self, stills: list[Row], stop: threading.Event) -> list[Row]:
        """Return the stills whose stills are gone."""
        missing = []
        with self._busy:
            for still, image in read_stills(self._store, stills, stop):
                if not image:
                    missing.append(still)
                    continue
                split = self._sides[still["side"] - 1] if still["side"] else None
                self._writer.add(record_of(still, image, split), image)
                self.written[split] += 1
        return missing

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        with self._busy, suppress(OSError, ValueError):  # the first error is the one to report
            self._writer.close()
