"""The row that every format holds for each frame."""

import hashlib
from pathlib import PurePosixPath
from typing import Any

from crawler.db.connection import Row
from crawler.platforms.moments import moment_url

Record = dict[str, Any]

COLUMNS: dict[str, type] = {
    "frame_id": str,
    "file_name": str,
    "split": str,
    "sha256": str,
    "phash": str,
    "width": int,
    "height": int,
    "time_s": float,
    "shot": int,
    "shot_start_s": float,
    "shot_end_s": float,
    "sharpness": float,
    "brightness": float,
    "text_card": float,
    "platform": str,
    "video_id": str,
    "title": str,
    "creator": str,
    "license": str,
    "published_at": str,
    "url": str,
    "queries": list,
    "jobs": list,
    "extractor_version": str,
    "duplicate_of": str,
    "license_conflict": bool,
    "other_licenses": list,
}


def record_of(row: Row, image: bytes, split: str | None) -> Record:
    made = {
        # An id is hex and digits, so no loader can read "test" or "val" into the name.
        "file_name": row["frame_id"] + PurePosixPath(row["path"]).suffix,
        "split": split,
        "sha256": hashlib.sha256(image).hexdigest(),
        "published_at": row["published_at"] and row["published_at"].isoformat(),
        "url": moment_url(row["url"], row["time_s"]),
        "license_conflict": bool(row["other_licenses"]),
    }
    return {name: made[name] if name in made else row[name] for name in COLUMNS}
