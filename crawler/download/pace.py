"""Gives up on a server that sends just enough never to count as silent."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crawler.errors import FramecrawlError, PermanentError

SLOWEST_BYTES_PER_S = 1000
# Longer than a stall, so that silence is still reported as silence, and gets its retries.
_STALLS_PER_WINDOW = 1.5


class Pace:
    """Counts only the time spent waiting for servers, and so no turn, pause or parsing."""

    def __init__(self, stall_timeout_s: float) -> None:
        self._window_s = _STALLS_PER_WINDOW * stall_timeout_s
        self.least_bytes = max(round(SLOWEST_BYTES_PER_S * self._window_s), 1)
        """What has to arrive within each window."""
        self._waiting: tuple[str, float] | None = None
        self.restart()

    def restart(self) -> None:
        self._waited_s, self._received = 0.0, 0

    @contextmanager
    def waiting_for(self, host: str) -> Iterator[None]:
        started = time.monotonic()
        self._waiting = host, started
        try:
            yield
        except BaseException:
            self.restart()
            raise
        else:
            self._waited_s += time.monotonic() - started
        finally:
            self._waiting = None

    def count(self, size: int) -> None:
        self._received += size
        if self._received >= self.least_bytes:
            self.restart()

    def watch(self, give_up: Callable[[FramecrawlError], None]) -> None:
        """From a thread, since a read returns only once all its bytes have come."""

        def look() -> None:
            while True:
                time.sleep(self._window_s / 20)
                waited_s, waiting = self._waited_s, self._waiting
                if waiting and waited_s + time.monotonic() - waiting[1] > self._window_s:
                    return give_up(self._too_slow(waiting[0]))

        threading.Thread(target=look, daemon=True).start()

    def _too_slow(self, host: str) -> PermanentError:
        return PermanentError(
            f"{host} sent less than {SLOWEST_BYTES_PER_S / 1000:g} kB a second for "
            f"{self._window_s:g} s; retry the job when the site or the connection is faster.",
            error_type="timeout",
        )
