"""A video as a few stills and its speech, for a language model to read."""

import asyncio
import os
import shutil
from bisect import bisect_right
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from crawler.catalog import browsing, stored_files
from crawler.catalog.export.destination import Destination
from crawler.db.catalog import cues
from crawler.db.connection import Sql
from crawler.errors import InvalidInputError
from crawler.media.pool import media_pool
from crawler.models.catalog import Digest, DigestLine, DigestStill
from crawler.models.keyframes import Extraction, parse_keyframe_options
from crawler.models.speech import NOTE, Cue, Subtitles, as_languages
from crawler.storage.layout import Storage
from crawler.storage.user_files import require_readable
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.processes.pool import ProcessPool
from crawler.util.text import as_markdown, clock, one_line

MOST_STILLS = 200


@dataclass
class Digester:
    frames: int
    subtitles: str
    max_side: int | None
    timeout_s: float

    def __post_init__(self) -> None:
        if not (isinstance(self.frames, int) and 1 <= self.frames <= MOST_STILLS):
            raise InvalidInputError(f"A digest has 1 to {MOST_STILLS} frames.")
        parse_keyframe_options({"max_side": self.max_side})
        try:
            self._languages = as_languages(self.subtitles)[:1]
        except ValueError as error:
            raise InvalidInputError(f"Invalid subtitles: {error}.") from None

    async def write(
        self, source: "Path | tuple[Sql, Storage, str]", out: str | os.PathLike[str]
    ) -> Digest:
        """`source` is a user's file, or a video that is held, as PLATFORM:ID."""
        destination = Destination(out)
        with destination.claimed(), closing(media_pool()) as pool:
            folder = destination.staging
            if isinstance(source, Path):
                digest = await self._of_file(pool, require_readable(source), folder)
            else:
                digest = await self._of_held(pool, *source, folder)
            text = digest.model_dump_json(exclude={"out"}, indent=2)
            (folder / "digest.json").write_text(f"{text}\n", encoding="utf-8")
            (folder / "digest.md").write_text(markdown(digest), encoding="utf-8")
            destination.publish()
        for still in digest.stills:
            still.path = str(destination.out / still.path)
        return digest.model_copy(update={"out": str(destination.out)})

    async def _of_file(self, pool: ProcessPool, file: Path, folder: Path) -> Digest:
        found = await self._stills(pool, file, folder)
        speech, notes = await self._own_speech(pool, file, str(file))
        return _digest(found, speech, notes, title=one_line(file.name))

    async def _of_held(
        self, pool: ProcessPool, sql: Sql, storage: Storage, name: str, folder: Path
    ) -> Digest:
        platform, _, video_id = name.partition(":")
        video = await browsing.video_row(sql, platform, video_id)
        (scratch := folder / ".video").mkdir()
        file = await in_stoppable_thread(
            partial(stored_files.on_this_machine, storage, video, scratch)
        )
        found = await self._stills(pool, file, folder)
        speech = (
            await cues.spoken(sql, video["platform"], video["video_id"]) if self._languages else []
        )
        notes = [note for note in video["notes"] if note.startswith(NOTE)]
        if not (speech or video["origin"]):
            speech, notes = await self._own_speech(pool, file, video["user_path"])
        await asyncio.to_thread(shutil.rmtree, scratch)
        return _digest(found, speech, notes, title=video["title"] or video_id, url=video["url"])

    async def _stills(self, pool: ProcessPool, file: Path, folder: Path) -> Extraction:
        order = {
            "file": str(file),
            "out_dir": str(folder),
            "count": self.frames,
            "max_side": self.max_side,
        }
        found = Extraction(**await pool.call("digest", order, timeout_s=self.timeout_s))
        if len(found.keyframes) < self.frames:
            found.notes.append(f"The video has only {len(found.keyframes)} frames.")
        return found

    async def _own_speech(
        self, pool: ProcessPool, file: Path, own_path: str | None
    ) -> tuple[list[Cue], list[str]]:
        order = {"file": str(file), "own_path": own_path, "wanted": self._languages}
        found = Subtitles(**await pool.call("subtitles", order, timeout_s=self.timeout_s))
        return next(iter(found.tracks.values()), []), found.notes


def _digest(
    found: Extraction, speech: list[Cue], notes: list[str], *, title: str, url: str | None = None
) -> Digest:
    stills = found.keyframes
    halfway_s = [(a.time_s + b.time_s) / 2 for a, b in pairwise(stills)]
    said: list[list[str]] = [[] for _ in stills]
    for cue in speech:
        said[bisect_right(halfway_s, (cue.start_s + cue.end_s) / 2)].append(cue.text)
    return Digest(
        title=title,
        url=url,
        duration_s=found.duration_s,
        stills=[
            DigestStill(
                **dict(still) | {"path": Path(still.path).name}, speech=" ".join(words) or None
            )
            for still, words in zip(stills, said, strict=True)
        ],
        speech=[DigestLine(**cue._asdict()) for cue in speech],
        notes=found.notes + notes,
    )


def markdown(digest: Digest) -> str:
    pictures = [(s.time_s, 0, f"![Still at {clock(s.time_s, 1)}]({s.path})") for s in digest.stills]
    lines = [(line.start_s, 1, as_markdown(line.text)) for line in digest.speech]
    about = ", ".join(
        filter(None, (as_markdown(digest.url or ""), f"{clock(digest.duration_s)} long"))
    )
    ordered = sorted(pictures + lines, key=lambda entry: entry[:2])
    entries = (f"**{clock(time_s, 1)}** {text}" for time_s, _, text in ordered)
    return "\n\n".join([f"# {as_markdown(digest.title)}", about, *entries]) + "\n"
