"""The extractor: one pass that finds the shots, and saves their stills as it goes."""

import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path

import cv2

from crawler.media.keyframes import SHEET_NAME
from crawler.media.keyframes.fingerprints.printer import Printer
from crawler.media.keyframes.output.folders import Folders, drafting_in, record_run
from crawler.media.keyframes.output.stills import StillWriter
from crawler.media.keyframes.parts import open_parts
from crawler.media.keyframes.selection.shortlist import SecondPass
from crawler.media.keyframes.selection.survey import Survey
from crawler.media.keyframes.thinning import thinned
from crawler.media.video.container import VideoFile, footage_in, open_video
from crawler.media.video.decode import in_bursts
from crawler.media.video.geometry import display_geometry
from crawler.media.video.truncation import is_cut_short
from crawler.models.keyframes import Extraction, KeyframeOptions, Shot
from crawler.storage.user_files import staying_unchanged
from crawler.util.text import clock, plural


def extract_keyframes(
    file: str | os.PathLike[str],
    out_dir: str | os.PathLike[str],
    options: KeyframeOptions | None = None,
    *,
    threads: int = 1,
) -> Extraction:
    """Find the shots of a video, and write a sharp still of each into `out_dir`.

    They replace an earlier run of the same video. If `out_dir` holds other stills, they go to a
    folder in it that is named after the file. No file of the user's is touched.

    Times are seconds from the first frame, sizes are as displayed, and paths are absolute.
    A file that was cut short gives what decodes, marked `partial`. `threads` bounds the
    threads that decode and scale.

    Raises `PermanentError` if the file is not a usable video, and `OSError` if a still
    cannot be written.
    """
    video, out = Path(file).absolute(), Path(out_dir).absolute()
    if not out.is_dir():
        with open_video(video):  # a file that is no video gets no folder
            out.mkdir(parents=True, exist_ok=True)
    with drafting_in(out) as drafts:
        draft = drafts / "run"
        found = draft_run(video, draft, options or KeyframeOptions(), threads=max(1, threads))
        return Extraction(**Folders(out, or_itself=True).publish(draft, found.model_dump()))


def draft_run(
    video: Path, draft: Path, options: KeyframeOptions, *, threads: int = 1
) -> Extraction:
    """Extract a user's own file into a folder that `Folders` can publish."""
    with staying_unchanged(video):
        found = extract(video, draft, options, threads=threads)
        record_run(video, draft)
    return found


def extract(
    file: Path,
    out_dir: Path,
    options: KeyframeOptions,
    *,
    threads: int = 1,
    prints_file: Path | None = None,
) -> Extraction:
    """Write stills into a folder of the caller's own, and fingerprints if a file is given."""
    source, target = file.absolute(), out_dir.absolute()
    printer = Printer() if prints_file else None
    with (
        _opencv_threads(threads),
        open_parts(source, options, threads) as parts,
        closing(SecondPass(source, options, threads=threads)) as second_pass,
    ):
        writer = StillWriter(target, options)
        shots: list[Shot] = []
        for frames, (start_s, end_s), own_options in parts:
            survey = Survey(own_options, second_pass, printer)
            worth_measuring = in_bursts(thinned(frames, options.every_s))
            for frame, time_s, shot in survey.run(source, worth_measuring, parts.decoder):
                geometry = display_geometry(parts.video.stream, frame)
                writer.add(frame, geometry, time_s=max(time_s, start_s), shot=len(shots) + shot)
            edges_s = [start_s, *survey.edges_s[1:-1], min(survey.edges_s[-1], end_s)]
            shots += (Shot(start_s=a, end_s=b) for a, b in pairwise(edges_s))
        if printer and prints_file:
            prints_file.write_bytes(printer.finish(geometry).tobytes())
        starts_s, duration_s = [shot.start_s for shot in shots], parts.duration_s or shots[-1].end_s
        stills = [  # a still may be saved before the last word on the shots before it
            still.model_copy(update={"shot": bisect_right(starts_s, still.time_s) - 1})
            for still in writer.finish()
        ]
        is_partial = parts.decoder.stopped_early or is_cut_short(parts.video)
        return Extraction(
            file=str(source),
            duration_s=duration_s,
            width=geometry.width,
            height=geometry.height,
            partial=is_partial,
            notes=[*_notes(parts.video, duration_s, is_partial), *parts.notes()],
            shots=shots,
            keyframes=stills,
            sheet=str(target / SHEET_NAME) if options.sheet else None,
        )


def _notes(video: VideoFile, duration_s: float, is_partial: bool) -> Iterator[str]:
    if is_partial:
        yield f"The file is cut short, so the stills cover only its first {clock(duration_s, 1)}."
    if others := len(footage_in(video.container)) - 1:
        yield (
            f"The file has {others + 1} video tracks; the stills come from one, "
            f"and {plural(others, 'other')} {'was' if others == 1 else 'were'} left out."
        )


@contextmanager
def _opencv_threads(count: int) -> Iterator[None]:
    # The setting is global, and the caller's own OpenCV code should not inherit ours.
    previous = cv2.getNumThreads()
    cv2.setNumThreads(count)
    try:
        yield
    finally:
        cv2.setNumThreads(previous)
