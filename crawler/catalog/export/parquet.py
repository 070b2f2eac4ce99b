"""Parquet files with declared types, written one small row group at a time."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from crawler.catalog.export.columns import Columns, Record

_GROUP_ROWS = 2000
_GROUP_BYTES = 8 * 10**6

_TYPES = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int32(),
    float: pa.float64(),
    list: pa.list_(pa.string()),
}
_FILE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])


class ParquetWriter:
    def __init__(self, path: Path, columns: Columns, *, with_images: bool = False) -> None:
        fields = [(name, _TYPES[column.kind]) for name, column in columns.items()]
        files = ["image", *["video"] * ("clip" in columns)] if with_images else []
        # With this mark, `datasets` decodes them.
        features = {name: {"_type": name.title()} for name in files}
        mark = {"huggingface": json.dumps({"info": {"features": features}})} if files else None
        self._schema = pa.schema(fields + [(name, _FILE) for name in files], mark)
        self._with_images = with_images
        self._file = path.open("wb")  # pyarrow would refuse a path that is not UTF-8
        self._writer = pq.ParquetWriter(self._file, self._schema)
        self._group: list[Record] = []
        self._group_bytes = 0

    def add(self, record: Record, image: bytes, clip: Path | None) -> None:
        if self._with_images:
            record = record | {"image": {"bytes": image, "path": record["file_name"]}}
            self._group_bytes += len(image)
            if clip:
                record["video"] = {"bytes": clip.read_bytes(), "path": record["clip"]}
                self._group_bytes += clip.stat().st_size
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
