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
_IMAGE = pa.field("image", pa.struct([("bytes", pa.binary()), ("path", pa.string())]))
# With this mark, `datasets` decodes the images.
_MARK = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}


class ParquetWriter:
    def __init__(self, path: Path, *, with_images: bool = False) -> None:
        schema = pa.schema((name, _TYPES[column.kind]) for name, column in COLUMNS.items())
        self._schema = schema.append(_IMAGE).with_metadata(_MARK) if with_images else schema
        self._with_images = with_images
        self._file = path.open("wb")  # pyarrow would refuse a path that is not UTF-8
        self._writer = pq.ParquetWriter(self._file, self._schema)
        self._group: list[Record] = []
        self._group_bytes = 0

    def add(self, record: Record, image: bytes) -> None:
        if self._with_images:
            record = record | {"image": {"bytes": image, "path": record["file_name"]}}
            self._group_bytes += len(image)
        self._group.append(record)
        if len(self._group) >= _GROUP_ROWS or self._group_bytes >= _GROUP_BYTES:
            self._write_group()

    def close(self) -> None:
        with self._file, self._writer:
            self._write_group()

    def _write_group(self) -> None:
        group, self._group, self._group_bytes = self._group, [], 0
        if group:
            self._writer.write_table(pa.Table.from_pylist(group, self._schema))
