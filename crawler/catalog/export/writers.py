"""What each format puts in the folder. Every method blocks, and none holds much."""

import csv
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from crawler.catalog.export.columns import Columns, Record, as_json
from crawler.catalog.export.tars import Tars
from crawler.errors import missing_extra
from crawler.models.catalog import ExportFormat

SHARD_BYTES = 500 * 10**6
SHARD_STILLS = 5000

_UNSPLIT = "train"  # without a side in their names, `datasets` takes every file for a shard
# A spreadsheet runs a cell that starts with one of these. An apostrophe gets a second one, so
# that taking one off always gives the text back.
_NEEDS_APOSTROPHE = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|['\t\r\n]")


class Writer(Protocol):
    def add(self, record: Record, image: bytes, clip: Path | None) -> None: ...

    def close(self) -> None: ...


def require_packages(file_format: ExportFormat) -> None:
    if file_format in ("imagefolder", "parquet"):
        try:
            import pyarrow.parquet  # noqa: F401
        except ImportError:
            raise missing_extra("parquet", f"The {file_format} format") from None


def open_writer(file_format: ExportFormat, folder: Path, columns: Columns) -> Writer:
    if file_format == "csv":
        return _WithFiles(folder, _Csv(folder / "frames.csv", columns))
    if file_format == "jsonl":
        return _WithFiles(folder, _JsonLines(folder / "frames.jsonl"))
    if file_format == "webdataset":
        tars = Tars()
        return _PerSplit(lambda split: _Sharded(folder, split, ".tar", tars.open), tars.finish)

    from crawler.catalog.export.parquet import ParquetWriter  # pyarrow is optional

    if file_format == "parquet":
        table = partial(ParquetWriter, columns=columns, with_images=True)
        return _WithFiles(folder, _PerSplit(lambda s: _Sharded(folder, s, ".parquet", table)))

    def image_folder(split: str | None) -> Writer:
        (own := folder / (split or "")).mkdir(exist_ok=True)
        # From JSON or CSV the loader guesses types in each split, and fails when they differ.
        return _WithFiles(own, ParquetWriter(own / "metadata.parquet", columns))

    return _PerSplit(image_folder)


class _WithFiles:
    """Puts each image and clip in a file beside the table."""

    def __init__(self, folder: Path, table: Writer) -> None:
        self._folder, self._table = folder, table
        (folder / "images").mkdir()

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        name = f"images/{record['file_name']}"
        (self._folder / name).write_bytes(image)
        record = record | {"file_name": name}
        if clip:
            record["clip"] = f"clips/{clip.name}"
            if not (copy := self._folder / record["clip"]).exists():
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(clip, copy)
        self._table.add(record, image, clip)

    def close(self) -> None:
        self._table.close()


class _PerSplit:
    """Opens a side with its first still, since readers fail on an empty one."""

    def __init__(
        self, open_side: Callable[[str | None], Writer], at_last: Callable[[], None] = lambda: None
    ) -> None:
        self._open_side, self._at_last = open_side, at_last
        self._sides: dict[str | None, Writer] = {}

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        if (split := record["split"]) not in self._sides:
            self._sides[split] = self._open_side(split)
        self._sides[split].add(record, image, clip)

    def close(self) -> None:
        for side in self._sides.values():
            side.close()
        self._at_last()


class _Sharded:
    def __init__(
        self, folder: Path, split: str | None, suffix: str, open_shard: Callable[[Path], Writer]
    ) -> None:
        self._folder, self._stem, self._suffix = folder, split or _UNSPLIT, suffix
        self._open_shard = open_shard
        self._number = self._stills = self._bytes = 0
        self._shard = self._open(0)

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        if self._stills >= SHARD_STILLS or self._bytes >= SHARD_BYTES:
            self._shard.close()
            self._number, self._stills, self._bytes = self._number + 1, 0, 0
            self._shard = self._open(self._number)
        self._shard.add(record, image, clip)
        self._stills += 1
        self._bytes += len(image) + (clip.stat().st_size if clip else 0)

    def close(self) -> None:
        self._shard.close()

    def _open(self, number: int) -> Writer:
        return self._open_shard(self._folder / f"{self._stem}-{number:05}{self._suffix}")


class _JsonLines:
    def __init__(self, path: Path) -> None:
        self._file = path.open("w", encoding="utf-8")

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        self._file.write(as_json(record) + "\n")

    def close(self) -> None:
        self._file.close()


class _Csv:
    def __init__(self, path: Path, columns: Columns) -> None:
        self._file = path.open("w", encoding="utf-8-sig", newline="")  # Excel needs the BOM
        self._rows = csv.writer(self._file)
        self._rows.writerow(map(csv_cell, columns))

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        self._rows.writerow(map(csv_cell, record.values()))

    def close(self) -> None:
        self._file.close()


def csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        return as_json(value)
    return f"'{value}" if isinstance(value, str) and _NEEDS_APOSTROPHE.match(value) else value
