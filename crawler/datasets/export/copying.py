"""Carries the chosen stills from their shelf to a writer."""

import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from crawler.datasets.export.columns import record_of
from crawler.datasets.export.reading import read_stills
from crawler.datasets.export.writers import open_writer
from crawler.db.connection import Row
from crawler.files.shelf import Shelf
from crawler.models.exports import ExportFormat


class Copier:
    def __init__(self, shelf: Shelf, kind: ExportFormat, folder: Path, sides: list[str]) -> None:
        self._shelf, self._sides = shelf, sides
        self._writer = open_writer(kind, folder)
        self._busy = threading.Lock()
        self.written: Counter[str | None] = Counter()

    def copy(self, frames: list[Row], stop: threading.Event) -> list[Row]:
        """Return the frames whose stills are gone."""
        missing = []
        with self._busy:
            for frame, image in read_stills(self._shelf, frames, stop):
                if not image:
                    missing.append(frame)
                    continue
                split = self._sides[frame["side"] - 1] if frame["side"] else None
                self._writer.add(record_of(frame, image, split), image)
                self.written[split] += 1
        return missing

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        with self._busy, suppress(OSError, ValueError):  # the first error is the one to report
            self._writer.close()
