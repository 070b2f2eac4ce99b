"""Runs the detectors over a video of any length, a block of samples at a time."""

from array import array
from collections.abc import Callable

from crawler.media.keyframes.measure import Sample
from crawler.media.keyframes.shots.bursts import find_bursts
from crawler.media.keyframes.shots.cuts import find_cuts
from crawler.media.keyframes.shots.dissolves import find_dissolves
from crawler.media.keyframes.shots.fades import find_fades
from crawler.media.keyframes.shots.mosaics import find_mosaics
from crawler.media.keyframes.shots.settle import ShotSpan, calm_part, shots_between
from crawler.media.keyframes.shots.window import Transition, Window
from crawler.media.keyframes.shots.wipes import find_wipes

Detector = Callable[[Window, float], list[Transition]]
"""Takes frames and a factor for its thresholds, which is 1 at the default sensitivity."""

DETECTORS: tuple[Detector, ...] = (
    find_fades,
    find_cuts,
    find_dissolves,
    find_wipes,
    find_mosaics,
    find_bursts,
)

# Samples are judged a block at a time, with a margin on each side for context.
BLOCK = 600
MARGIN = 100


class ShotFinder:
    """Takes samples in order, evenly spaced or not, and holds the pixels of only a block."""

    def __init__(self, sensitivity: float) -> None:
        self._strictness = float(2 ** (1 - 2 * sensitivity))
        self._samples: list[Sample] = []
        self._time_s = array("d")
        self._steps = array("f")
        self._offset = 0
        self._judged = 0
        self._transitions: list[Transition] = []

    def add(self, sample: Sample) -> None:
        self._samples.append(sample)
        self._time_s.append(sample.time_s)
        if len(self._samples) == BLOCK + 2 * MARGIN:
            self._judge()

    def shots(self) -> list[ShotSpan]:
        """Return shots that cover every sample added, of which there must be at least one.

        More samples may follow. Only the verdict on the last `MARGIN` can change then.
        """
        unsure, last_steps = self._judge()
        steps = self._steps + last_steps
        return [
            ShotSpan(shot.frames, calm_part(shot.clean, self._time_s, steps))
            for shot in shots_between(self._transitions + unsure, self._time_s)
        ]

    def _judge(self) -> "tuple[list[Transition], array[float]]":
        """Settle all but the last margin, and return the transitions and steps of that."""
        until = max(self._judged, len(self._time_s) - MARGIN)
        window = Window(self._samples)
        unsure: list[Transition] = []
        for detector in DETECTORS:
            for local in detector(window, self._strictness):
                found = Transition(local.start + self._offset, local.stop + self._offset)
                if found.stop >= self._judged:
                    (self._transitions if found.start < until else unsure).append(found)
        steps = array("f", window.steps[self._judged - self._offset :].tolist())
        self._steps.extend(steps[: until - self._judged])
        last_steps, self._judged = steps[until - self._judged :], until
        if (spent := until - MARGIN - self._offset) > 0:
            del self._samples[:spent]
            self._offset += spent
        return unsure, last_steps
