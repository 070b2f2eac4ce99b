"""Users' own video files, which are only ever read."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.errors import InvalidInputError, PermanentError
from crawler.models.plans import UserFile
from crawler.util.text import printable


def require_readable(path: Path, wanted: str = "a video file") -> Path:
    """Return the absolute path of a regular file that can be opened."""
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with path.open("rb"):
            absolute = path.resolve()
        str(absolute).encode()
    except UnicodeError:
        raise InvalidInputError(
            f"The name of {printable(str(path))} is not UTF-8; rename the file."
        ) from None
    except OSError as error:
        reason = (error.strerror or "unreadable").lower()
        raise InvalidInputError(
            f"Cannot read {printable(str(path))} ({reason}); give the path of {wanted}."
        ) from None
    return absolute


def identify(path: Path) -> tuple[str, UserFile]:
    """Return a file's content hash, and how the file looked when it was hashed."""
    path = require_readable(path)
    seen = _look_at(path)
    with path.open("rb") as file:
        content_hash = hashlib.file_digest(file, "sha256").hexdigest()
    return content_hash, seen


def require_unchanged(path: Path, content_hash: str, seen: UserFile | None) -> None:
    """Stills are filed under the content hash, so they must come from that content."""
    if _look_at(path) != seen and identify(path)[0] != content_hash:
        raise PermanentError(
            f"{path} has changed since it was submitted; submit it again.",
            error_type="file_changed",
        )


@contextmanager
def staying_unchanged(path: Path) -> Iterator[None]:
    """Any write counts, even of the same bytes, since a reader saw the file half made."""
    before = _look_at(path)
    try:
        yield
    except Exception:
        if _look_at(path) == before:
            raise
    if _look_at(path) != before:
        raise PermanentError(
            f"{path} changed while it was being read; submit it again once it is complete.",
            error_type="file_changed",
        )


def _look_at(path: Path) -> UserFile:
    try:
        stat = path.stat()
    except OSError:
        return UserFile(path=str(path), size=-1, modified_ns=0)
    # A copy can put the time of modification back, but not that of the change.
    return UserFile(
        path=str(path), size=stat.st_size, modified_ns=stat.st_mtime_ns, changed_ns=stat.st_ctime_ns
    )
