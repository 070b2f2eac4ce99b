"""Keeps one run of one video in each folder, and never touches a file that we did not write.

A run is written to a hidden draft, and moves to its folder once it is whole. Nothing slow is
imported, since `keyframes` does the moving itself: its children may be killed at any moment.
"""

import fcntl
import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from crawler.media.keyframes import SHEET_NAME
from crawler.util.text import printable

RECORD_NAME = ".framecrawl-stills.json"

_DRAFTS = re.compile(r"\.framecrawl-drafts-[0-9a-f]{16}")
_ARRIVING = ".framecrawl-arriving"
_STILL = re.compile(r"[0-9]{5,}_-?[0-9]+\.[0-9]{3}s\.(jpg|png|webp)")


@dataclass(frozen=True)
class Record:
    """Which video a folder's stills show, and which files we wrote."""

    video: str
    files: dict[str, str]
    """Each file's SHA-256, by name. A file that has been changed since is the user's."""

    def write(self, folder: Path) -> None:
        (folder / RECORD_NAME).write_text(json.dumps(asdict(self)), encoding="ascii")


def record_run(video: Path, draft: Path) -> None:
    Record(file_hash(video), {file.name: file_hash(file) for file in draft.iterdir()}).write(draft)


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
        and file_hash(file) in known
    }


def is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def file_hash(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def folder_name(video: Path) -> str:
    return printable(video.stem).strip(".")[:60] or "video"


@contextmanager
def drafting_in(out: Path) -> Iterator[Path]:
    """A hidden folder for drafts. It goes afterwards, as do those that killed runs have left."""
    drafts = out / f".framecrawl-drafts-{secrets.token_hex(8)}"
    with ExitStack() as held:
        with _locked(out):
            for other in (path for path in out.iterdir() if _DRAFTS.fullmatch(path.name)):
                with suppress(OSError), _locked(other, fcntl.LOCK_NB):
                    shutil.rmtree(other)
            drafts.mkdir()
            held.enter_context(_locked(drafts))
        held.callback(shutil.rmtree, drafts, ignore_errors=True)
        yield drafts


class Folders:
    """The folders in `out`. With `or_itself`, `out` is the first choice among them."""

    def __init__(self, out: Path, *, or_itself: bool = False) -> None:
        self._out = out
        self._first = [out] if or_itself else []
        self._taken: set[str] = set()

    def publish(self, draft: Path, extraction: dict[str, Any]) -> dict[str, Any]:
        """Move a recorded draft to its video's folder; return the extraction with its new paths."""
        run, sheet = read_record(draft), SHEET_NAME
        with _locked(self._out):
            folder, ours = self._choose(folder_name(Path(extraction["file"])), run)
            if extraction["sheet"]:
                sheet = _name_sheet(draft, run, folder, ours)
            if folder.exists():
                try:
                    draft.rename(folder / _ARRIVING)
                    _move_in(folder)
                finally:
                    _move_in(folder)  # even Ctrl-C does not leave it half done
            else:
                draft.rename(folder)
        self._taken.add(str(folder).casefold())
        stills = [
            still | {"path": str(folder / Path(still["path"]).name)}
            for still in extraction["keyframes"]
        ]
        sheet_path = extraction["sheet"] and str(folder / sheet)
        return extraction | {"keyframes": stills, "sheet": sheet_path}

    def _choose(self, name: str, run: Record) -> tuple[Path, set[Path]]:
        """The folder that the video had before, or else the first free one; and our files in it."""
        family = re.compile(rf"{re.escape(name)}(-[0-9]+)?")
        existing = sorted(filter(family.fullmatch, os.listdir(self._out)))  # noqa: PTH208 - faster
        earlier = (f for f in self._candidates(iter(existing)) if _shows(f, run.video))
        return next(
            (folder, ours)
            for folder in chain(earlier, self._candidates(_numbered(name)))
            if (ours := _replaceable(folder, run)) is not None
        )

    def _candidates(self, names: Iterator[str]) -> Iterator[Path]:
        yield from self._first
        for folder in (self._out / name for name in names):
            if str(folder).casefold() not in self._taken and not folder.is_symlink():
                yield folder


def _shows(folder: Path, video: str) -> bool:
    with suppress(OSError, ValueError):
        _move_in(folder)
        return read_record(folder).video == video
    return False


def _replaceable(folder: Path, run: Record) -> set[Path] | None:
    """Our files in a folder that may take the run. None if it holds other stills, or is closed."""
    if not folder.exists():
        return set()
    with suppress(OSError, ValueError):
        earlier, names = read_record(folder), {file.name for file in folder.iterdir()}
        stills = {folder / name for name in names if _STILL.fullmatch(name)}
        if stills and earlier.video not in ("", run.video):
            return None
        ours = unchanged_files(folder, earlier, run)
        if stills <= ours and _ARRIVING not in names and os.access(folder, os.W_OK):
            return ours
    return None


def _name_sheet(draft: Path, run: Record, folder: Path, ours: set[Path]) -> str:
    usual = Path(SHEET_NAME)
    paths = (folder / f"{stem}{usual.suffix}" for stem in _numbered(usual.stem))
    name = next(path.name for path in paths if path in ours or not os.path.lexists(path))
    if name != SHEET_NAME:
        (draft / SHEET_NAME).rename(draft / name)
        run.files[name] = run.files.pop(SHEET_NAME)
        run.write(draft)
    return name


def _move_in(folder: Path) -> None:
    """The earlier run goes before the next comes. Whoever finds this broken off finishes it."""
    arriving = folder / _ARRIVING
    if not arriving.is_dir() or arriving.is_symlink():
        return
    if (arriving / RECORD_NAME).exists():
        for file in unchanged_files(folder, read_record(folder)):
            file.unlink()
        (arriving / RECORD_NAME).replace(folder / RECORD_NAME)
    for file in list(arriving.iterdir()):
        if os.path.lexists(folder / file.name):
            file.unlink()
        else:
            file.rename(folder / file.name)
    arriving.rmdir()


def _numbered(name: str) -> Iterator[str]:
    return chain([name], (f"{name}-{number}" for number in count(2)))


@contextmanager
def _locked(folder: Path, flags: int = 0) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | flags)
        except OSError:
            if flags:  # otherwise this file system has no locks, and a lone run needs none
                raise
        yield
    finally:
        os.close(descriptor)
