"""Carries a server's output to its log, since a server cannot move on to a new file by itself."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from crawler.util.logs.files import keep_current, open_log

_CHUNK_BYTES = 65_536
_CHUNKS_AT_ONCE = 16


class Relay:
    """A pipe, which serves every start of one server. `select` can wait on it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._outlet, self.inlet = os.pipe()
        os.set_blocking(self._outlet, False)
        self._log: BinaryIO | None = None
        self._is_mid_line = False

    def fileno(self) -> int:
        return self._outlet

    def drain(self) -> None:
        with suppress(OSError):  # the pipe is empty, or the disk is full
            for _ in range(_CHUNKS_AT_ONCE):
                for line in os.read(self._outlet, _CHUNK_BYTES).splitlines(keepends=True):
                    if self._log is None:
                        self._log = open_log(self._path)
                    elif not self._is_mid_line:
                        keep_current(self._path, self._log.fileno())
                    self._log.write(line)
                    self._is_mid_line = not line.endswith(b"\n")
