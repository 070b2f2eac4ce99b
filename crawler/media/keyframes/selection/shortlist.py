"""Holds on to the frames most likely to become stills, and decodes any other again if it wins.

Shots are known only some seconds later, so the video is divided at every sudden change, and
in between at intervals, and the sharpest frame of each stretch is kept.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import cv2
from av.video.frame import VideoFrame

from crawler.errors import TransientError
from crawler.media.keyframes.measure import Sampler
from crawler.media.keyframes.selection.candidate import CandidateFrame
from crawler.media.video.clock import TIME_EPSILON_S
from crawler.media.video.container import open_video
from crawler.media.video.decode import REORDER_LIMIT, Address, DecodedFrame, FrameDecoder
from crawler.models.keyframes import KeyframeOptions

# For all frames in memory, of which decoding and saving need about `WORKING_FRAMES`. That leaves
# 20 to hold at 1080p and 90 at 720p. Larger frames exceed it, or too few would be held to help.
BUDGET_BYTES = 180 * 10**6
WORKING_FRAMES = 36
FEWEST_FRAMES = 8
# A step this many times those before, and at least this many levels a pixel, may be a cut.
JUMP_RATIO = 2.5
JUMP_LEVELS = 2.0
# More than one, because the step after a repeated frame is no jump.
JUMP_HISTORY = 2
# A step this large may be a cut even in the midst of fast action.
SURE_JUMP_LEVELS = 14.0
# A stretch lasts as long as the time since the last jump, within these bounds: short shots
# need a choice of frames, and long ones must not fill the memory.
SHORTEST_STRETCH_S = 0.6
LONGEST_STRETCH_S = 2.0
# The frames just after a jump may be the rest of a transition, and seldom win.
FRESH_S = 0.2
FRESH_WORTH = 0.75


class Shortlist:
    def __init__(self) -> None:
        self._frames: dict[int, VideoFrame] = {}
        self._previous: CandidateFrame | None = None
        self._steps = deque([0.0], maxlen=JUMP_HISTORY)
        self._jump_s = self._stretch_end_s = 0.0
        self._leader: CandidateFrame | None = None
        self._leading_worth = 0.0
        self.is_full = False

    def offer(self, candidate: CandidateFrame, frame: VideoFrame) -> None:
        """Take the next sample, and shortlist it if it is the best of its stretch so far."""
        jumps = self._jumps(candidate)
        if jumps:
            self._jump_s = candidate.time_s
        age_s = candidate.time_s - self._jump_s
        if jumps or candidate.time_s >= self._stretch_end_s:
            length_s = min(max(age_s, SHORTEST_STRETCH_S), LONGEST_STRETCH_S)
            self._leader, self._stretch_end_s = None, candidate.time_s + length_s
        worth = candidate.measures.sharpness * (FRESH_WORTH if age_s < FRESH_S else 1)
        if self._leader:
            if worth <= self._leading_worth or candidate.damaged:
                return
            self._leader.shortlisted = False
            if not self._leader.regular:
                self._frames.pop(self._leader.index, None)
        self._leader, self._leading_worth = candidate, worth
        candidate.shortlisted = True
        self.hold(candidate, frame)

    def hold(self, candidate: CandidateFrame, frame: VideoFrame) -> None:
        """Keep the frame if the budget allows."""
        frame_bytes = sum(plane.buffer_size for plane in frame.planes)
        capacity = max(FEWEST_FRAMES, BUDGET_BYTES // frame_bytes - WORKING_FRAMES)
        if len(self._frames) < capacity:
            self._frames[candidate.index] = frame
        self.is_full = len(self._frames) >= capacity

    def take(self, candidate: CandidateFrame) -> VideoFrame | None:
        return self._frames.pop(candidate.index, None)

    def keep_only(self, candidates: Iterable[CandidateFrame]) -> None:
        wanted = {c.index for c in candidates if c.shortlisted or c.regular}
        self._frames = {index: frame for index, frame in self._frames.items() if index in wanted}
        self.is_full = False

    def _jumps(self, candidate: CandidateFrame) -> bool:
        previous, self._previous = self._previous or candidate, candidate
        step = cv2.norm(previous.look, candidate.look, cv2.NORM_L1) / candidate.look.size
        jumps = step > min(max(JUMP_LEVELS, JUMP_RATIO * max(self._steps)), SURE_JUMP_LEVELS)
        self._steps.append(step)
        return jumps


class SecondPass:
    """A second pass, opened only if it is needed. Frames must be asked for in order."""

    def __init__(self, file: Path, options: KeyframeOptions, *, threads: int) -> None:
        self._file = file
        self._every_s = options.every_s
        self._is_whole = not options.ranges
        self._threads = threads
        self._stack = ExitStack()
        self._sampler = Sampler()
        self._decoder: FrameDecoder | None = None
        self._frames: Iterator[DecodedFrame] = iter(())
        self._may_skip = True
        self._last: tuple[Address, VideoFrame] | None = None

    def fetch(self, candidate: CandidateFrame) -> VideoFrame:
        if self._is_whole:
            return self._decode(candidate)
        if not self._last or self._last[0] != candidate.address:  # a frame may span two ranges
            self._last = candidate.address, self._decode(candidate)
        return self._last[1]

    def _decode(self, candidate: CandidateFrame) -> VideoFrame:
        if self._may_skip:
            if frame := self._by_skipping(candidate):
                return frame
            self._may_skip = False
            self._open()
        return self._by_counting(candidate)

    def close(self) -> None:
        self._stack.close()

    def _open(self) -> FrameDecoder:
        self.close()
        video = self._stack.enter_context(open_video(self._file, threads=self._threads))
        self._decoder = FrameDecoder(video, sparse=self._is_whole, every_s=self._every_s)
        self._frames = self._decoder.frames()
        return self._decoder

    def _by_skipping(self, candidate: CandidateFrame) -> VideoFrame | None:
        """Decode from the frame's entry point, and return nothing if it comes out different.

        That happens where a packet is wrongly marked as a keyframe, or a skipped one held settings.
        """
        (self._decoder or self._open()).skip_to(candidate.address)
        for decoded in self._frames:
            if decoded.address.packet == candidate.address.packet:
                checksum = self._sampler.sample(decoded).measures.checksum
                return decoded.frame if checksum == candidate.measures.checksum else None
            if decoded.address.packet > candidate.address.packet + REORDER_LIMIT:
                break
        return None

    def _by_counting(self, candidate: CandidateFrame) -> VideoFrame:
        """Decode from the start, as the first pass did."""
        for decoded in self._frames:
            # One packet may give several frames. In a range, a held frame has the range's time.
            is_due = not self._is_whole or decoded.time_s > candidate.time_s - TIME_EPSILON_S
            if is_due and decoded.address.packet == candidate.address.packet:
                return decoded.frame
        raise TransientError(
            f"{self._file} changed while it was being read; try again once it is complete.",
            error_type="file_changed",
        )
