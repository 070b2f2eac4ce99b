"""The extractor for Python programs, which name the folder themselves."""

import os
from pathlib import Path

from crawler.media.keyframes.extract import extract
from crawler.media.keyframes.output.folders import Folders, drafting_in
from crawler.media.keyframes.output.records import record_run
from crawler.media.video.container import open_video
from crawler.models.keyframes import Extraction, KeyframeOptions
from crawler.storage.user_files import staying_unchanged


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
