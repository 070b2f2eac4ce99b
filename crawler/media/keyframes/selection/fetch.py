"""Decodes a chosen frame again, when the first pass did not hold on to it."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from av.video.frame import VideoFrame

from crawler.errors import TransientError
from crawler.media.keyframes.measure import Sampler
from crawler.media.keyframes.selection.candidate import Candidate
from crawler.media.video.container import open_video
from crawler.media.video.decode import REORDER_LIMIT, Decoder, Picture


class Fetcher:
    """A second pass, opened only if it is needed. Frames must be asked for in order."""

    def __init__(self, file: Path, *, every_s: float | None, threads: int) -> None:
        self._file = file
        self._every_s = every_s
        self._threads = threads
        self._stack = ExitStack()
        self._sampler = Sampler()
        self._decoder: Decoder | None = None
        self._pictures: Iterator[tuple[int, Picture]] = iter(())
        self._may_skip = True

    def fetch(self, candidate: Candidate) -> VideoFrame:
        if self._may_skip:
            if frame := self._by_skipping(candidate):
                return frame
            self._may_skip = False
            self._open()
        return self._by_counting(candidate)

    def close(self) -> None:
        self._stack.close()

    def _open(self) -> Decoder:
        self.close()
        video = self._stack.enter_context(open_video(self._file, threads=self._threads))
        self._decoder = Decoder(video, sparse=True, every_s=self._every_s)
        self._pictures = enumerate(self._decoder.pictures())
        return self._decoder

    def _by_skipping(self, candidate: Candidate) -> VideoFrame | None:
        """Decode from the frame's entry point, and return nothing if it comes out different.

        That happens where a packet is wrongly marked as a keyframe, or a skipped one held settings.
        """
        (self._decoder or self._open()).skip_to(candidate.address)
        for _, picture in self._pictures:
            if picture.address.packet == candidate.address.packet:
                checksum = self._sampler.sample(picture).measures.checksum
                return picture.frame if checksum == candidate.measures.checksum else None
            if picture.address.packet > candidate.address.packet + REORDER_LIMIT:
                break
        return None

    def _by_counting(self, candidate: Candidate) -> VideoFrame:
        """Repeat the first pass exactly."""
        for index, picture in self._pictures:
            if index == candidate.index:
                return picture.frame
        raise TransientError(
            f"{self._file} changed while it was being read; try again once it is complete.",
            error_type="file_changed",
        )
