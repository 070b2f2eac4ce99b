"""One export, from choosing its stills to recording that they have gone out."""

import asyncio
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import get_args

from crawler.catalog import browsing
from crawler.catalog.assessing.sets import catch_up
from crawler.catalog.export import columns, licensing
from crawler.catalog.export.card import CARD_FILE, card
from crawler.catalog.export.clips import SCRATCH, Clipper
from crawler.catalog.export.columns import Columns
from crawler.catalog.export.copying import Copier
from crawler.catalog.export.destination import SUMMARY_FILE, Destination
from crawler.catalog.export.splits import draw_sides, parse_split, take_sides_from
from crawler.catalog.export.writers import require_packages
from crawler.db.catalog import collections, export_copies, export_sides, exports
from crawler.db.catalog.exports import Scope
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row, Session
from crawler.errors import InvalidInputError
from crawler.models.catalog import Export, ExportFormat
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread

_MISSING_LISTED = 100
_STILLS_PER_STEP = 100


@dataclass
class Exporter:
    store: Store
    filters: StillFilters
    kind: ExportFormat
    splits: str | None = None
    keep_duplicates: bool = False
    since_last: bool = False
    on_progress: Callable[[int, int], None] | None = None
    split_by: str | None = None
    clipper: Clipper | None = field(default=None, init=False)
    is_job: bool = False
    """A job may export any stills. `since_last` ignores it, as its zip may never be fetched."""

    def __post_init__(self) -> None:
        if self.kind not in (formats := get_args(ExportFormat)):
            raise InvalidInputError(f"There is no such format; choose from {', '.join(formats)}.")
        if self.splits is not None and self.split_by is not None:
            raise InvalidInputError("Give either the shares of a split or its column, not both.")
        self._shares = {} if self.splits is None else parse_split(self.splits)
        self._sides = list(self._shares)
        self._scope = _scope_of(self.filters, may_be_any=self.is_job)
        self._columns: Columns = {}
        self.video_refs: list[int] = []
        self._result = Export(format=self.kind)

    @contextmanager
    def clipping(self, storage: Storage, settings: Settings, *, wanted: bool) -> Iterator[None]:
        """A run within this also cuts clips, if they are wanted."""
        with closing(Clipper(storage, settings.extract_timeout_s)) as clipper:
            self.clipper = clipper if wanted else None
            yield

    async def check(self, db: Database) -> None:
        await browsing.check(db, self.filters)
        if self._scope.kind == "collection":
            await collections.require(db, self._scope.name)
        await asyncio.to_thread(require_packages, self.kind)

    async def run(self, db: Database, out: str | os.PathLike[str]) -> Export:
        await self.check(db)
        destination = Destination(out)
        with destination.claimed():
            async with db.session() as sql:
                await self._choose(sql)
                if total := await self._count(sql):
                    await self._copy(sql, destination.staging, total)
                if self._result.keyframe_count:
                    await self._credit(sql, destination.staging)
                    await self._publish(sql, destination)
        return self._result

    async def _choose(self, sql: Session) -> None:
        if self.since_last:
            await exports.take_turn(sql, self._scope)
        licenses = await exports.gather_videos(sql, self._scope)
        if self._shares:
            async with sql.transaction():
                await export_sides.take_stored(sql, list(self._shares.values()))
        if self.filters.needs_assessment:
            await catch_up(sql, self.store, await exports.unassessed(sql))
        ranks = licensing.ranks(licenses, self.filters.licenses)
        await exports.choose_stills(
            sql, self._scope, self.filters, list(ranks), since_last=self.since_last
        )
        if self.split_by is not None:
            self._sides = await take_sides_from(sql, self.split_by)
        await export_copies.line_up(sql, ranks)
        await self._sift(sql)
        await export_copies.settle(sql, keep_duplicates=self.keep_duplicates)
        if self._shares:
            await draw_sides(sql, list(self._shares.values()))

    async def _sift(self, sql: Session) -> None:
        sieve = None
        async for page in export_copies.pages(sql):
            from crawler.catalog.export.sieve import Sieve  # OpenCV, which only copies need

            sieve = sieve or Sieve(self.store)
            await export_copies.note(sql, await in_stoppable_thread(partial(sieve.sift, page)))

    async def _count(self, sql: Session) -> int:
        counts = await exports.counts(sql)
        self._result.left_out = {reason: count for reason, count in counts.items() if reason}
        if self._scope.kind == "job" and (
            others := await exports.stills_of_other_sets(sql, self._scope.name)
        ):
            self._result.left_out["other_set"] = others
        if self._scope.kind == "collection":
            self._result.videos_with_newer_stills = await exports.videos_with_newer_stills(sql)
        return counts.get(None, 0)

    async def _copy(self, sql: Session, folder: Path, total: int) -> None:
        names = await exports.extra_names(sql)
        self._columns = columns.columns_with(names, clips=bool(self.clipper))
        copier = Copier(self.store, self.kind, folder, self._sides, self._columns)
        done, report = 0, self.on_progress or (lambda done, total: None)
        try:
            report(done, total)
            async for page in exports.still_pages(sql, columns.sources()):
                for start in range(0, len(page), _STILLS_PER_STEP):
                    stills = page[start : start + _STILLS_PER_STEP]
                    await self._copy_or_replace(sql, copier, stills, folder / SCRATCH)
                    report(done := done + len(stills), total)
        except BaseException:
            await asyncio.to_thread(copier.abandon)
            raise
        await asyncio.to_thread(copier.finish)
        if self.clipper:
            await asyncio.to_thread(shutil.rmtree, folder / SCRATCH, ignore_errors=True)
            self._result.clips = self.clipper.count
            self._result.without_clips = [*map(": ".join, self.clipper.problems.items())]
        self._result.keyframe_count = copier.written.total()
        self._result.splits = {side: copier.written[side] for side in self._sides}
        await self._count(sql)

    async def _copy_or_replace(
        self, sql: Session, copier: Copier, stills: list[Row], scratch: Path
    ) -> None:
        while stills:
            if self.clipper:
                await self.clipper.cut(sql, stills, scratch)
            gone = await in_stoppable_thread(partial(copier.copy, stills))
            stills = []
            for still in gone:
                if len(self._result.missing) < _MISSING_LISTED:
                    where = still["path"] and self.store.address(still["path"])
                    self._result.missing.append(where or still["frame_id"])
                stills += await exports.replace_missing(sql, still, columns.sources())

    async def _credit(self, sql: Session, folder: Path) -> None:
        licenses: Counter[str] = Counter()
        with (folder / licensing.ATTRIBUTION_FILE).open("w", encoding="utf-8") as file:
            file.write(licensing.ATTRIBUTION_HEADING)
            async for videos in exports.video_pages(sql):
                file.writelines(map(licensing.credit, videos))
                for video in videos:
                    self._result.license_conflicts += video["conflicts"]
                    licenses[video["license"]] += video["frames"]
        self.video_refs = await exports.video_refs(sql)
        self._result.videos = len(self.video_refs)
        self._result.licenses = dict(licenses.most_common())

    async def _publish(self, sql: Session, destination: Destination) -> None:
        # The dataset may be passed on, so it names no path of this machine.
        summary = self._result.model_dump_json(
            exclude={"out", "missing", "without_clips"}, indent=2
        )
        (destination.staging / SUMMARY_FILE).write_text(summary + "\n", encoding="utf-8")
        text = card(self._scope.name or "Stills", self._result, self._columns)
        (destination.staging / CARD_FILE).write_text(text, encoding="utf-8")
        await asyncio.to_thread(destination.flush, self._result.keyframe_count)
        # The commit comes last: dying just before it repeats stills next time, and loses none.
        async with sql.transaction():
            if not self.is_job:
                await exports.record(sql, self._scope)
            destination.publish()
        self._result.out = str(destination.out)


def _scope_of(filters: StillFilters, *, may_be_any: bool) -> Scope:
    if not may_be_any and (filters.collection is None) == (filters.job_id is None):
        raise InvalidInputError("Say what to export: either a collection or a job.")
    if filters.collection is not None:
        return Scope("collection", filters.collection)
    if filters.job_id is None and filters.set_id is not None:
        return Scope("set", filters.set_id)
    return Scope("all", "") if filters.job_id is None else Scope("job", filters.job_id)
