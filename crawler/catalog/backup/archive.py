"""The backup's file: a plain tar, which docs/backups.md describes. Everything here blocks.

Later releases must open it, so a change that this reader would misread needs a new `FORMAT`.
"""

import gzip
import hashlib
import json
import os
import tarfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from pydantic import BaseModel

from crawler.errors import InvalidInputError
from crawler.models.backups import Backup
from crawler.util.text import one_line, printable

FORMAT = 1
DATABASE = "database"
BLOCK_BYTES = 1 << 20

_MANIFEST, _CHECKSUM = "framecrawl-backup.json", "checksum.sha256"
_FOLDERS = (DATABASE, "videos", "frames")
_TRAILER_BYTES = 4 * tarfile.BLOCKSIZE
_MOST_IN_MEMORY_BYTES = 1 << 30  # PostgreSQL's own limit for a row


class Manifest(BaseModel):
    format: int = FORMAT
    library: Backup  # as it was before its files were copied
    migrations: list[str]
    tables: dict[str, list[str]]
    sequences: dict[str, int | None]


@dataclass(frozen=True)
class Entry:
    folder: str
    path: str  # within that
    member: tarfile.TarInfo


class StoppedError(Exception):
    """Ends a thread whose caller has been cancelled."""


def blocks(file: IO[bytes], size: int, stop: threading.Event) -> Iterator[bytes]:
    """Exactly `size` bytes, or `EOFError`."""
    while size:
        if stop.is_set():
            raise StoppedError
        if not (block := file.read(min(size, BLOCK_BYTES))):
            raise EOFError("it ends early")
        size -= len(block)
        yield block


def _header(name: str, size: int, modified_s: float = 0) -> bytes:
    member = tarfile.TarInfo(name)
    member.size, member.mtime, member.mode = size, int(modified_s), 0o600
    return member.tobuf(tarfile.PAX_FORMAT, "utf-8")


def _trailer(digest: str) -> bytes:
    """The last entry and tar's end mark. It follows from the digest, so it is checked too."""
    return (_header(_CHECKSUM, len(digest) + 1) + f"{digest}\n".encode()).ljust(
        _TRAILER_BYTES, b"\0"
    )


class Writer:
    """`tarfile` would keep a record of every entry in memory."""

    def __init__(self, file: IO[bytes], manifest: Manifest) -> None:
        self._file, self._digest = file, hashlib.sha256()
        self._made_s = manifest.library.made_at.timestamp()
        self._parts = 0
        content = manifest.model_dump_json(indent=1).encode()
        self.add(_MANIFEST, len(content), iter([content]))

    def add_rows(self, table: str, rows: bytes) -> None:
        self._parts += 1
        packed = gzip.compress(rows, compresslevel=1, mtime=0)
        self.add(f"{DATABASE}/{table}/{self._parts:06}.tsv.gz", len(packed), iter([packed]))

    def add(self, name: str, size: int, content: Iterator[bytes]) -> None:
        self._write(_header(name, size, self._made_s))
        for block in content:
            self._write(block)
        self._write(bytes(-size % tarfile.BLOCKSIZE))

    def finish(self) -> None:
        self._file.write(_trailer(self._digest.hexdigest()))

    def _write(self, block: bytes) -> None:
        self._digest.update(block)
        self._file.write(block)


class Reader:
    """Nothing but the manifest is to be trusted before `verify`."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._name, self._file = printable(str(path)), file
        self.size = os.fstat(file.fileno()).st_size
        if not file.read(100).startswith(f"{_MANIFEST}\0".encode()):
            raise InvalidInputError(
                f"{self._name} is not a framecrawl backup; give a file that `framecrawl backup` "
                "wrote, decompressed if you have compressed it."
            )
        with self._blaming_damage():
            member = next(self._members())
            if member.size > BLOCK_BYTES:
                raise ValueError("its manifest is too large")
            fields = json.loads(self.open(member).read())
            if fields["format"] > FORMAT:
                raise self.too_new(f"has format {fields['format']}")
            self.manifest = Manifest.model_validate(fields)

    def too_new(self, sign: str) -> InvalidInputError:
        return InvalidInputError(
            f"{self._name} comes from a newer framecrawl: it {one_line(sign, 200)}, which this "
            "version does not know; upgrade framecrawl.",
            error_type="newer_backup",
        )

    def damaged(self, reason: str) -> InvalidInputError:
        return InvalidInputError(
            f"{self._name} is damaged ({one_line(reason, 200)}), so nothing was restored; "
            "copy it again, or use another backup.",
            error_type="damaged_backup",
        )

    def verify(self, stop: threading.Event) -> None:
        digest = hashlib.sha256()
        with self._blaming_damage():
            self._file.seek(0)
            for block in blocks(self._file, max(self.size - _TRAILER_BYTES, 0), stop):
                digest.update(block)
            if self._file.read() != _trailer(digest.hexdigest()):
                raise ValueError("it is cut short, or its checksum does not match")

    def entries(self) -> Iterator[Entry]:
        """Each is a plain file, at a path that stays within its folder. Rows come first."""
        with self._blaming_damage():
            members = self._members()
            next(members)
            has_files = False
            for member in members:
                if member.offset == self.size - _TRAILER_BYTES:
                    return
                folder, _, path = member.name.partition("/")
                is_plain = member.type == tarfile.REGTYPE and not member.issparse()
                leads_out = {"", ".", ".."} & set(path.split("/")) or "\0" in path
                is_late = has_files and folder == DATABASE
                if not is_plain or folder not in _FOLDERS or leads_out or is_late:
                    raise ValueError(f"no backup has an entry like {member.name}")
                has_files = folder != DATABASE
                yield Entry(folder, path, member)
            raise ValueError("its entries break off")

    def open(self, member: tarfile.TarInfo) -> IO[bytes]:
        content = self._tar.extractfile(member)
        if content is None:
            raise self.damaged(f"{member.name} is no file")
        return content

    def rows(self, entry: Entry) -> tuple[str, bytes]:
        """A table's name, and a part of it."""
        with self._blaming_damage(), gzip.open(self.open(entry.member)) as unpacking:
            if (table := entry.path.partition("/")[0]) not in self.manifest.tables:
                raise ValueError(f"its manifest lacks the table {table}")
            rows = bytearray()
            while block := unpacking.read(BLOCK_BYTES):
                rows += block
                if len(rows) > _MOST_IN_MEMORY_BYTES:
                    raise ValueError(f"a part of the table {table} is too large")
            return table, bytes(rows)

    def _members(self) -> Iterator[tarfile.TarInfo]:
        self._file.seek(0)
        self._tar = tar = tarfile.TarFile(fileobj=self._file, encoding="utf-8")
        while member := tar.next():
            vars(tar)["members"].clear()  # or memory would grow with the library
            yield member

    @contextmanager
    def _blaming_damage(self) -> Iterator[None]:
        try:
            yield
        except (tarfile.TarError, zlib.error, OSError, EOFError, ValueError) as error:
            raise self.damaged(str(error).partition("\n")[0]) from None
        except (KeyError, TypeError):
            raise self.damaged("its manifest is incomplete") from None
