"""The row that every format holds for each still."""

import hashlib
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from crawler.db.connection import Row
from crawler.platforms.moments import moment_url
from crawler.util.credentials import without_credentials_in

Record = dict[str, Any]


class Column(NamedTuple):
    kind: type
    source: str | None = None
    """What to read, from the still and its shot `f` or from the video `v`."""
    make: Callable[[Row], Any] | None = None
    """For a value that is not written as it is read. The row has the still's `image` too."""


COLUMNS = {
    "frame_id": Column(str, "frame_id(v.key, p.position)"),
    # An id is hex and digits, so no loader can read "test" or "val" into the name.
    "file_name": Column(str, make=lambda row: row["frame_id"] + PurePosixPath(row["path"]).suffix),
    "split": Column(str),
    "sha256": Column(str, make=lambda row: hashlib.sha256(row["image"]).hexdigest()),
    "phash": Column(str, "f.phash"),
    "width": Column(int, "f.width"),
    "height": Column(int, "f.height"),
    "time_s": Column(float, "f.time_s"),
    "shot": Column(int, "f.shot"),
    "shot_start_s": Column(float, "f.start_s"),
    "shot_end_s": Column(float, "f.end_s"),
    "speech": Column(str, "speech_at(v.id, v.subtitles[1], f.time_s, f.start_s, f.end_s)"),
    "sharpness": Column(float, "f.sharpness"),
    "brightness": Column(float, "f.brightness"),
    "text_card": Column(float, "f.text_card"),
    "tags": Column(list, "f.tags"),
    "rejected": Column(bool, "f.rejected"),
    "platform": Column(str, "v.platform"),
    "video_id": Column(str, "v.video_id"),
    "title": Column(str, "v.title"),
    "description": Column(
        str,
        "v.description",
        lambda row: row["description"] and without_credentials_in(row["description"]),
    ),
    "keywords": Column(list, "v.keywords"),
    "creator": Column(str, "v.creator"),
    "license": Column(str, "v.license"),
    "ai_opt_out": Column(bool, "v.ai_opt_out"),
    "published_at": Column(
        str, "v.published_at", lambda row: row["published_at"] and row["published_at"].isoformat()
    ),
    "url": Column(str, "v.url", lambda row: moment_url(row["url"], row["time_s"])),
    "queries": Column(list, "v.queries"),
    "jobs": Column(list, "v.jobs"),
    "extractor_version": Column(str, "v.extractor_version"),
    "duplicate_of": Column(str, "p.duplicate_of"),
    "license_conflict": Column(bool, make=lambda row: bool(row["other_licenses"])),
    "other_licenses": Column(list, "claims.other_licenses"),
}
CLIP_COLUMNS = {"clip": Column(str), "clip_start_s": Column(float), "clip_end_s": Column(float)}
_EMBEDDED_FILES = ("image", "video")  # the columns that Parquet adds
_NAMES_FILES = re.compile(r"(^|_)file_names?$")  # `datasets` would open them as images

Columns = dict[str, Column]


def sources() -> dict[str, str]:
    return {name: column.source for name, column in COLUMNS.items() if column.source}


def columns_with(extra_names: list[str], *, clips: bool) -> Columns:
    """A list's columns keep their names, unless those are taken."""
    columns = COLUMNS | (CLIP_COLUMNS if clips else {})
    taken = {*COLUMNS, *CLIP_COLUMNS, *_EMBEDDED_FILES}
    for key in extra_names:
        name = f"extra_{key}" if key in taken else key
        name += "_" * bool(_NAMES_FILES.search(name))
        while name in columns or (name != key and name in extra_names):
            name = f"extra_{name}"
        columns[name] = Column(str, make=partial(_extra, key))
    return columns


def _extra(key: str, row: Row) -> str:
    return str(row["extra"].get(key, ""))


def record_of(columns: Columns, still: Row, image: bytes, split: str | None) -> Record:
    row = still | {"image": image, "split": split}
    return {name: make(row) if make else row[name] for name, (_, _, make) in columns.items()}


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
