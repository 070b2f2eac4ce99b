"""Holds on to the frames most likely to become stills, which saves decoding them again.

Shots are known only some seconds later, so the video is divided at every sudden change, and
in between at intervals, and the sharpest frame of each stretch is kept.
"""

from collections import deque
from collections.abc import Iterable

import cv2
from av.video.frame import VideoFrame

from crawler.media.keyframes.selection.candidate import Candidate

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
        self._previous: Candidate | None = None
        self._steps = deque([0.0], maxlen=JUMP_HISTORY)
        self._jump_s = self._stretch_end_s = 0.0
        self._leader: Candidate | None = None
        self._leading_worth = 0.0
        self.is_full = False

    def offer(self, candidate: Candidate, frame: VideoFrame) -> None:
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

    def hold(self, candidate: Candidate, frame: VideoFrame) -> None:
        """Keep the frame if there is room."""
        frame_bytes = sum(plane.buffer_size for plane in frame.planes)
        room = max(FEWEST_FRAMES, BUDGET_BYTES // frame_bytes - WORKING_FRAMES)
        if len(self._frames) < room:
            self._frames[candidate.index] = frame
        self.is_full = len(self._frames) >= room

    def take(self, candidate: Candidate) -> VideoFrame | None:
        return self._frames.pop(candidate.index, None)

    def keep_only(self, candidates: Iterable[Candidate]) -> None:
        wanted = {c.index for c in candidates if c.shortlisted or c.regular}
        self._frames = {index: frame for index, frame in self._frames.items() if index in wanted}
        self.is_full = False

    def _jumps(self, candidate: Candidate) -> bool:
        previous, self._previous = self._previous or candidate, candidate
        step = cv2.norm(previous.look, candidate.look, cv2.NORM_L1) / candidate.look.size
        jumps = step > min(max(JUMP_LEVELS, JUMP_RATIO * max(self._steps)), SURE_JUMP_LEVELS)
        self._steps.append(step)
        return jumps
