"""One export, from choosing its frames to recording that they have gone out."""

import asyncio
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crawler.catalog.export import licensing
from crawler.catalog.export.copying import Copier
from crawler.catalog.export.destination import SUMMARY_FILE, Destination
from crawler.catalog.export.writers import require_packages
from crawler.db.catalog import export_copies, exports
from crawler.db.catalog.exports import Scope
from crawler.db.connection import Database, Row, Session
from crawler.errors import InvalidInputError
from crawler.models.exports import Export, ExportFilters, ExportFormat
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread

_MISSING_LISTED = 100
_FRAMES_PER_STEP = 100


class Exporter:
    def __init__(
        self,
        store: Store,
        scope: Scope,
        kind: ExportFormat,
        filters: ExportFilters,
        sides: dict[str, float],
        on_progress: Callable[[int, int], None],
    ) -> None:
        self._store, self._scope, self._kind, self._filters = store, scope, kind, filters
        self._sides, self._on_progress = sides, on_progress
        self._result = Export(
            out=None, format=kind, keyframe_count=0, videos=0, splits={}, left_out={}, missing=[]
        )

    async def run(self, db: Database, out: str | os.PathLike[str]) -> Export:
        await asyncio.to_thread(require_packages, self._kind)
        destination = Destination(out)
        try:
            with destination.claimed():
                async with db.session() as sql:
                    await self._choose(sql)
                    if total := await self._count(sql):
                        await self._copy(sql, destination.staging, total)
                    if self._result.keyframe_count:
                        await self._credit(sql, destination.staging)
                        await self._publish(sql, destination)
        except OSError as error:
            raise InvalidInputError(
                f"Cannot write {destination.out} ({error.strerror or error}); "
                "check the free space and permissions there."
            ) from None
        return self._result

    async def _choose(self, sql: Session) -> None:
        if self._filters.since_last:
            await exports.take_turn(sql, self._scope)
        licenses = await exports.gather_videos(sql, self._scope)
        if self._sides:
            async with sql.transaction():
                await exports.assign_sides(sql, list(self._sides.values()))
        ranks = licensing.ranks(licenses, self._filters.licenses)
        await exports.choose_frames(sql, self._scope, self._filters, list(ranks))
        await export_copies.line_up(sql, ranks)
        await self._sift(sql)
        await export_copies.settle(sql, keep_duplicates=self._filters.keep_duplicates)

    async def _sift(self, sql: Session) -> None:
        sieve = None
        async for page in export_copies.pages(sql):
            from crawler.catalog.export.sieve import Sieve  # OpenCV, which only copies need

            sieve = sieve or Sieve(self._store)
            await export_copies.note(sql, await in_stoppable_thread(partial(sieve.sift, page)))

    async def _count(self, sql: Session) -> int:
        counts = await exports.counts(sql)
        self._result.left_out = {reason: count for reason, count in counts.items() if reason}
        if self._scope.kind == "job" and (
            others := await exports.frames_of_other_sets(sql, self._scope.name)
        ):
            self._result.left_out["other_set"] = others
        return counts.get(None, 0)

    async def _copy(self, sql: Session, folder: Path, total: int) -> None:
        copier = Copier(self._store, self._kind, folder, list(self._sides))
        done = 0
        try:
            self._on_progress(done, total)
            async for page in exports.frame_pages(sql):
                for start in range(0, len(page), _FRAMES_PER_STEP):
                    frames = page[start : start + _FRAMES_PER_STEP]
                    await self._copy_or_replace(sql, copier, frames)
                    self._on_progress(done := done + len(frames), total)
        except BaseException:
            await asyncio.to_thread(copier.abandon)
            raise
        await asyncio.to_thread(copier.finish)
        self._result.keyframe_count = copier.written.total()
        self._result.splits = {side: copier.written[side] for side in self._sides}
        await self._count(sql)

    async def _copy_or_replace(self, sql: Session, copier: Copier, frames: list[Row]) -> None:
        while frames:
            gone = await in_stoppable_thread(partial(copier.copy, frames))
            frames = []
            for frame in gone:
                if len(self._result.missing) < _MISSING_LISTED:
                    where = frame["path"] and self._store.address(frame["path"])
                    self._result.missing.append(where or frame["frame_id"])
                frames += await exports.replace_missing(sql, frame)

    async def _credit(self, sql: Session, folder: Path) -> None:
        with (folder / licensing.ATTRIBUTION_FILE).open("w", encoding="utf-8") as file:
            file.write(licensing.ATTRIBUTION_HEADING)
            async for videos in exports.video_pages(sql):
                file.writelines(map(licensing.credit, videos))
                self._result.videos += len(videos)
                self._result.license_conflicts += sum(video["conflicts"] for video in videos)

    async def _publish(self, sql: Session, destination: Destination) -> None:
        # The dataset may be passed on, so it names no path of this machine.
        summary = self._result.model_dump_json(exclude={"out", "missing"}, indent=2)
        (destination.staging / SUMMARY_FILE).write_text(summary + "\n", encoding="utf-8")
        await asyncio.to_thread(destination.flush, self._result.keyframe_count)
        # The commit comes last: dying just before it repeats frames next time, and loses none.
        async with sql.transaction():
            await exports.record(sql, self._scope)
            destination.publish()
        self._result.out = str(destination.out)
