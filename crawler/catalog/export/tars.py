"""WebDataset shards.

`datasets` takes each column's type from the first five samples of one shard, and fails on a later
value of a column that was empty in all five. Only there, the first sample gets an empty value
that has a type.
"""

import io
import tarfile
from pathlib import Path
from typing import Any, BinaryIO

from crawler.catalog.export.columns import Record, as_json

_SAMPLES_READ = 5
_SPARE_BYTES = 32


class Tar:
    def __init__(self, path: Path, blanks: dict[str, Any]) -> None:
        self._path, self._blanks = path, blanks
        self._archive: tarfile.TarFile | None = tarfile.TarFile(path, "w")
        self._samples = 0
        self._typed: set[str] = set()
        self._first: tuple[Record, int, int] | None = None

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        record = record | ({"clip": f"{record['frame_id']}.mp4"} if clip else {})
        self._note_types(record)
        self._put(record["file_name"], io.BytesIO(image), len(image))
        text = as_json(record).encode() + b" " * (0 if self._first else _SPARE_BYTES)
        start = self._put(f"{record['frame_id']}.json", io.BytesIO(text), len(text))
        self._first = self._first or (record, start, len(text))
        if clip:
            with clip.open("rb") as file:
                self._put(record["clip"], file, clip.stat().st_size)

    def close(self) -> None:
        archive, self._archive = self._archive, None  # which holds a record of every member
        if archive:
            archive.close()

    def give_types(self) -> None:
        blanks = {name: blank for name, blank in self._blanks.items() if name not in self._typed}
        if blanks and self._first:
            record, start, size = self._first
            with self._path.open("r+b") as file:
                file.seek(start)
                file.write(as_json(record | blanks).encode().ljust(size))

    def _note_types(self, record: Record) -> None:
        self._samples += 1
        for name, value in record.items():
            if value is not None and value != []:
                self._blanks.setdefault(name, [""] if isinstance(value, list) else type(value)())
                if self._samples <= _SAMPLES_READ:
                    self._typed.add(name)

    def _put(self, name: str, content: BinaryIO, size: int) -> int:
        """Return where the content starts."""
        assert self._archive
        member = tarfile.TarInfo(name)
        member.size = size
        self._archive.addfile(member, content)
        return self._archive.offset - size - -size % tarfile.BLOCKSIZE


class Tars:
    def __init__(self) -> None:
        self._blanks: dict[str, Any] = {}
        self._tars: list[Tar] = []

    def open(self, path: Path) -> Tar:
        self._tars.append(Tar(path, self._blanks))
        return self._tars[-1]

    def finish(self) -> None:
        for tar in self._tars:
            tar.give_types()
