"""The pass over a video that measures its frames, finds its shots and hands out the stills."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from av.video.frame import VideoFrame

from crawler.media.keyframes.fingerprints.printer import Printer
from crawler.media.keyframes.measure import Sampler
from crawler.media.keyframes.selection.candidate import CandidateFrame
from crawler.media.keyframes.selection.choose import Chooser, shot_of, spread
from crawler.media.keyframes.selection.shortlist import SecondPass, Shortlist
from crawler.media.keyframes.shots.finder import ShotFinder
from crawler.media.keyframes.shots.settle import ShotSpan
from crawler.media.video.clock import holds_tick
from crawler.media.video.container import require_short_enough
from crawler.media.video.decode import DecodedFrame, FrameDecoder
from crawler.models.keyframes import KeyframeOptions

# What was seen this recently may yet turn out to be the start of a transition.
UNCERTAIN_S = 3.0
# Each look at the shots so far costs as much as measuring some hundreds of frames.
SHORTEST_INTERVAL_S = 3.0
LONGEST_INTERVAL_FRAMES = 2000
TIME_DIGITS = 6


class ChosenFrame(NamedTuple):
    frame: VideoFrame
    time_s: float
    shot: int


class Survey:
    """Holds a bounded number of frames, by deciding on the older ones whenever it is full."""

    def __init__(
        self, options: KeyframeOptions, second_pass: SecondPass, printer: Printer | None
    ) -> None:
        self._options = options
        self._second_pass = second_pass
        self._printer = printer
        self._sampler = Sampler(printer)
        self._finder = ShotFinder(options.sensitivity)
        self._shortlist = Shortlist()
        self._chooser = Chooser()
        self._times_s = array("d")
        self._last: tuple[CandidateFrame, DecodedFrame] | None = None
        self._settled = 0
        self._deferred: list[CandidateFrame] = []
        self.edges_s: list[float] = []
        """Once finished: the start of each shot, and the end of the last."""

    def run(
        self, file: Path, frames: Iterable[DecodedFrame], decoder: FrameDecoder
    ) -> Iterator[ChosenFrame]:
        """Yield each still as soon as it is certain. There must be a frame."""
        for decoded in frames:
            require_short_enough(file, decoded.time_s)
            if self._is_due(candidate := self._add(decoded)):
                yield from self._settle(candidate)
        yield from self._finish(max(decoded.time_s + decoded.duration_s, decoder.lull_end_s))

    def _add(self, decoded: DecodedFrame) -> CandidateFrame:
        self._leave_screen(decoded.time_s)
        sample = self._sampler.sample(decoded)
        candidate = CandidateFrame.of(len(self._times_s), decoded, sample)
        self._times_s.append(decoded.time_s)
        self._last = candidate, decoded
        self._finder.add(sample)
        self._chooser.add(candidate)
        self._shortlist.offer(candidate, decoded.frame)
        return candidate

    def _finish(self, end_s: float) -> Iterator[ChosenFrame]:
        self._leave_screen(end_s)
        shots = self._finder.shots()
        starts_s = [self._times_s[shot.frames.start] for shot in shots]
        self.edges_s = [round(edge_s, TIME_DIGITS) for edge_s in (*starts_s, end_s)]
        picks = self._deferred + self._chooser.finish(shots, end_s)
        if self._options.max_frames is not None:
            picks = spread(picks, self._options.max_frames, self._times_s[0], end_s)
        yield from self._stills(picks, shots)

    def _leave_screen(self, time_s: float) -> None:
        """Only now is it known for how long the last frame was shown."""
        if self._last and self._printer:
            self._printer.hold(time_s)
        if self._last and self._options.every_s is not None:
            candidate, decoded = self._last
            candidate.regular = holds_tick(candidate.time_s, time_s, self._options.every_s)
            if candidate.regular:
                self._shortlist.hold(candidate, decoded.frame)

    def _is_due(self, newest: CandidateFrame) -> bool:
        if newest.index - self._settled >= LONGEST_INTERVAL_FRAMES:
            return True
        since_s = newest.time_s - self._times_s[self._settled]
        return self._shortlist.is_full and since_s >= SHORTEST_INTERVAL_S

    def _settle(self, newest: CandidateFrame) -> Iterator[ChosenFrame]:
        self._settled = newest.index
        shots = self._finder.shots()
        horizon = bisect_left(self._times_s, newest.time_s - UNCERTAIN_S)
        picks = self._chooser.settle(shots, horizon)
        if self._options.max_frames is None:
            yield from self._stills(picks, shots)
        else:
            # Which of them make the cut depends on the rest of the video.
            self._deferred += picks
        self._shortlist.keep_only(self._chooser.waiting)

    def _stills(self, picks: list[CandidateFrame], shots: list[ShotSpan]) -> Iterator[ChosenFrame]:
        for pick in picks:
            frame = self._shortlist.take(pick) or self._second_pass.fetch(pick)
            yield ChosenFrame(frame, round(pick.time_s, TIME_DIGITS), shot_of(shots, pick.index))
