"""Parquet files with declared types, written one small row group at a time."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from crawler.catalog.export.columns import COLUMNS, Record

_GROUP_ROWS = 2000
_GROUP_BYTES = 8 * 10**6

_TYPES = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int32(),
    float: pa.float64(),
    list: pa.list_(pa.string()),
}
_FIELDS = [(name, _TYPES[kind]) for name, kind in COLUMNS.items()]


class Table:
    schema = pa.schema(_FIELDS)

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")  # pyarrow would refuse a path that is not UTF-8
        self._writer = pq.ParquetWriter(self._file, self.schema)
        self._group: list[Record] = []
        self._group_bytes = 0

    def add(self, record: Record, image: bytes) -> None:
        self._group.append(record)
        if len(self._group) >= _GROUP_ROWS or self._group_bytes >= _GROUP_BYTES:
            self._write_group()

    def close(self) -> None:
        with self._file, self._writer:
            self._write_group()

    def _write_group(self) -> None:
        group, self._group, self._group_bytes = self._group, [], 0
        if group:
            self._writer.write_table(pa.Table.from_pylist(group, self.schema))


class ImageTable(Table):
    """Holds the images too, marked so that `datasets` decodes them."""

    schema = pa.schema(
        [*_FIELDS, ("image", pa.struct([("bytes", pa.binary()), ("path", pa.string())]))],
        metadata={"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})},
    )

    def add(self, record: Record, image: bytes) -> None:
        self._group_bytes += len(image)
        super().add(record | {"image": {"bytes": image, "path": record["file_name"]}}, image)
