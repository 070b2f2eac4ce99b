"""Turns a stream's timestamps into strictly rising seconds from its first frame."""

from math import ceil

# A larger step back, or forward in a spliced stream, is a new timeline and not jitter or a pause.
RESET_BACK_S = 1.0
RESET_FORWARD_S = 10.0
SMALLEST_STEP_S = 0.001
TIME_EPSILON_S = 1e-6


def holds_tick(start_s: float, end_s: float, every_s: float) -> bool:
    """Whether 0, `every_s`, twice that or a later multiple is in the span, without its end."""
    return ceil((end_s - TIME_EPSILON_S) / every_s) > ceil((start_s - TIME_EPSILON_S) / every_s)


class Clock:
    """Follows the timestamps where they make sense, and counts frames where they do not."""

    def __init__(self, *, may_be_spliced: bool) -> None:
        self._may_be_spliced = may_be_spliced
        self._origin_s: float | None = None
        self._stamp_s: float | None = None
        self._time_s: float | None = None
        self._end_s = 0.0

    def place(self, stamp_s: float | None, duration_s: float) -> float:
        """Return the time of the next frame in display order."""
        time_s = self._end_s
        if stamp_s is not None and stamp_s != self._stamp_s:
            if self._origin_s is None or self.is_reset(stamp_s):
                self._origin_s = stamp_s - time_s
            time_s = stamp_s - self._origin_s
            self._stamp_s = stamp_s
        if self._time_s is not None and time_s <= self._time_s:
            time_s = self._time_s + SMALLEST_STEP_S
        self._time_s, self._end_s = time_s, time_s + duration_s
        return time_s

    def expect_gap(self) -> None:
        """The next step forward is the reader's, and no splice."""
        self._stamp_s = None

    def foresee(self, stamp_s: float) -> float | None:
        """Return the time that a frame still to come will get, if that is known yet."""
        if self._origin_s is None or self.is_reset(stamp_s):
            return None
        return stamp_s - self._origin_s

    def is_reset(self, stamp_s: float) -> bool:
        step_s = 0.0 if self._stamp_s is None else stamp_s - self._stamp_s
        return step_s < -RESET_BACK_S or (self._may_be_spliced and step_s > RESET_FORWARD_S)
