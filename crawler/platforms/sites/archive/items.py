"""The videos among the files of an Internet Archive item.

An item's first video goes by the item's identifier, and is the one that a search offers.
Each further one is `identifier/file`.
"""

import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from crawler.errors import PermanentError
from crawler.models.candidates import Candidate
from crawler.platforms.base import Info
from crawler.platforms.refusals import unavailable
from crawler.platforms.shared.parsing import candidates, moment
from crawler.storage.folders import VIDEO_SUFFIXES

_SUFFIXES = {*VIDEO_SUFFIXES, ".divx", ".asf", ".f4v"} - {".gif"}  # GIFs are its thumbnails


def videos_of(identifier: str, item: Info) -> dict[str, Candidate]:
    """The item's videos, by file name less its ending: one film is often there in many formats."""
    from yt_dlp.utils import parse_duration

    files: dict[str, Info] = {}
    for file in sorted(item.get("files") or [], key=lambda file: _in_counting_order(file["name"])):
        is_copy = file.get("source") == "derivative"
        name = _original_name(file) if is_copy else file["name"]
        if is_video(file["name"]):
            files.setdefault(
                stem_of(name), file | {"name": name if is_video(name) else file["name"]}
            )
    videos: dict[str, Candidate] = {}
    for stem, file in files.items():
        fields = described(item["metadata"]) | {"duration_s": parse_duration(file.get("length"))}
        if len(files) > 1:
            fields["title"] = f"{fields['title'] or identifier}: {file.get('title') or stem}"
        name = file["name"] if videos else ""
        video_id = f"{identifier}/{name}".removesuffix("/")
        for video in candidates(video_id=video_id, url=page_of(identifier, name), **fields):
            videos[stem] = video
    if not videos:
        raise PermanentError(
            f"The item {identifier} holds no video; give the address of one that does.",
            error_type="no_video_stream",
        )
    return videos


def chosen(name: str, videos: dict[str, Candidate], item: Info) -> str:
    """Which of `videos` the file is, or is a copy of; the first where no file is named."""
    if not name:
        return next(iter(videos))
    originals = (_original_name(file) for file in item["files"] if file["name"] == name)
    if (stem := stem_of(next(originals, name))) not in videos:
        raise unavailable(f"The item has no video named {name}")
    return stem


def described(record: Info) -> dict[str, Any]:
    return {
        "title": text_of(record.get("title")),
        "creator": text_of(record.get("creator")),
        "license_text": text_of(record.get("licenseurl") or record.get("rights")),
        "view_count": record.get("downloads"),
        "published_at": moment(record.get("publicdate")),
    }


def page_of(identifier: str, file: str = "") -> str:
    return f"https://archive.org/details/{identifier}/{quote(file)}".removesuffix("/")


def is_video(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _SUFFIXES


def stem_of(name: str) -> str:
    return name.rpartition(".")[0]


def text_of(value: Any) -> str | None:
    """Any field may be given once or as a list."""
    values = value if isinstance(value, list) else [value]
    return "; ".join(each for each in values if isinstance(each, str)) or None


def _in_counting_order(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


def _original_name(file: Info) -> str:
    return text_of(file.get("original")) or str(file["name"])
