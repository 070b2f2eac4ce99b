"""The record in a folder of stills: which video they show, and which files we wrote."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

RECORD_NAME = ".framecrawl-stills.json"


@dataclass(frozen=True)
class Record:
    video: str
    files: dict[str, str]
    """Each file's SHA-256, by name. A file that has been changed since is the user's."""

    def write(self, folder: Path) -> None:
        (folder / RECORD_NAME).write_text(json.dumps(asdict(self)), encoding="ascii")


def record_run(video: Path, draft: Path) -> None:
    Record(digest(video), {file.name: digest(file) for file in draft.iterdir()}).write(draft)


def read_record(folder: Path) -> Record:
    """An empty one if there is none. Raises `ValueError` if another file has its name."""
    file = folder / RECORD_NAME
    if not file.exists() and not file.is_symlink():
        return Record("", {})
    match json.loads(file.read_bytes()) if is_plain_file(file) else None:
        case {"video": str(video), "files": dict(files)}:
            return Record(video, files)
    raise ValueError(f"{file} is not a record of stills")


def unchanged_files(folder: Path, *records: Record) -> set[Path]:
    """Found by listing the folder, so that no record can name a file outside it."""
    return {
        file
        for file in folder.iterdir()
        if (known := [record.files[file.name] for record in records if file.name in record.files])
        and is_plain_file(file)
        and digest(file) in known
    }


def is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
