"""Folders that users name. Nothing slow is imported, since `keyframes` starts from here."""

import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.util.text import printable

VIDEO_SUFFIXES = (
    *(".mp4", ".webm", ".mkv", ".mov", ".m4v", ".avi", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg"),
    *(".ogv", ".flv", ".wmv", ".3gp", ".gif", ".mxf", ".ivf", ".h264", ".y4m"),
)


def make_private(data_dir: Path) -> None:
    """Create `DATA_DIR` for its owner alone, before anything in it. An existing one stays as is."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)


def make_folder(folder: Path, *, setting: str, data_dir: Path | None = None) -> Path:
    """Return the folder, created, writable and absolute; `setting` is what chose it.

    `data_dir` is given if the folder is inside it.
    """
    try:
        if data_dir:
            make_private(data_dir)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write to the folder {folder} ({error.strerror}); choose another {setting}."
        ) from None
    return folder.resolve()


def make_data_dir(folder: Path) -> Path:
    return make_folder(folder, setting="DATA_DIR", data_dir=folder)


def expand_folders(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Replace each folder by the videos in and beneath it."""
    files: list[Path] = []
    for path in (Path(os.path.expanduser(path)) for path in paths):  # noqa: PTH111 - never raises
        if re.match(r"(?i)https?:/|www\.[\w.-]+/|youtu\.be/", str(path)) and not os.path.lexists(
            path
        ):
            raise InvalidInputError(
                "This command takes files, not URLs; for a URL, use `framecrawl run URL` or "
                "`framecrawl digest URL`."
            )
        if not os.path.isdir(path):  # noqa: PTH112 - never raises
            files.append(path)
        elif videos := sorted(filter(Path.is_file, _video_names(path))):
            files += videos
        else:
            raise InvalidInputError(
                f"The folder {printable(str(path))} holds no videos; "
                "name a file directly if its extension is unusual."
            )
    return list(dict.fromkeys(files))


def _video_names(folder: Path) -> Iterable[Path]:
    for file in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() in VIDEO_SUFFIXES and not hidden:
            yield file
