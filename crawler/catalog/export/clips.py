"""Cuts the clip that goes with each still of an export."""

import asyncio
import shutil
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from crawler.catalog import stored_files
from crawler.db.catalog import exports
from crawler.db.connection import Row, Sql
from crawler.errors import NotFoundError, PermanentError, TransientError
from crawler.media.pool import media_pool
from crawler.storage.layout import Storage
from crawler.util.concurrency import for_each, in_stoppable_thread, usable_cores
from crawler.util.times import WHOLE, Range

_MOST_LISTED = 100
SCRATCH = ".clips"


class Clipper:
    def __init__(self, storage: Storage, timeout_s: float) -> None:
        self._storage, self._timeout_s = storage, timeout_s
        self._pool = media_pool()
        self._previous: set[str] = set()
        self.count = 0
        self.problems: dict[str, str] = {}

    def close(self) -> None:
        self._pool.close()

    async def cut(self, sql: Sql, stills: list[Row], scratch: Path) -> None:
        """Add the clip's columns to each still. Its `clip_file` lasts until the next call."""
        await asyncio.to_thread(shutil.rmtree, scratch, ignore_errors=True)
        sets = {key: list(own) for key, own in groupby(stills, itemgetter("extraction_id"))}

        async def cut_video(video: Row) -> None:
            await self._cut_video(video, sets[video["extraction_id"]], scratch / video["key"])

        await for_each(await exports.videos_of(sql, list(sets)), cut_video, limit=usable_cores())
        names = {still["clip_file"].name for still in stills if still["clip_file"]}
        self.count, self._previous = self.count + len(names - self._previous), names

    async def _cut_video(self, video: Row, stills: list[Row], folder: Path) -> None:
        await asyncio.to_thread(folder.mkdir, parents=True)
        spans = {id(s): _span_of(s, video["ranges"]) for s in stills if s["path"]}
        files = {
            (a, b): folder / f"{video['key']}_{a:09.3f}-{b:09.3f}.mp4" for a, b in spans.values()
        }
        try:
            source = await in_stoppable_thread(
                partial(stored_files.on_this_machine, self._storage, video, folder)
            )
            order = {"file": str(source), "clips": [(*span, str(f)) for span, f in files.items()]}
            await self._pool.call("clips", order, timeout_s=self._timeout_s)
        except (NotFoundError, PermanentError, TransientError) as error:
            if error.error_type == "disk_full":
                raise
            files = {}
            if len(self.problems) < _MOST_LISTED:
                self.problems[f"{video['platform']}:{video['video_id']}"] = error.stored_message
        for still in stills:
            file = files.get(span := spans.get(id(still), WHOLE))
            file = file if file and file.exists() else None
            start_s, end_s = (span[0], min(span[1], video["length_s"])) if file else (None, None)
            still |= {"clip": None, "clip_file": file, "clip_start_s": start_s, "clip_end_s": end_s}


def _span_of(still: Row, ranges: list[list[float]] | None) -> Range:
    """The narrowest range that holds it, or else its shot."""
    holding = [(a, b) for a, b in ranges or () if a <= still["time_s"] < b and (a, b) != WHOLE]
    shot = still["shot_start_s"], still["shot_end_s"]
    return min(holding, key=lambda span: span[1] - span[0], default=shot)
