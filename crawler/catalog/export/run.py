"""One export, from choosing its stills to recording that they have gone out."""

import asyncio
import math
import os
import re
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import get_args

from crawler.catalog import browsing
from crawler.catalog.export import columns, licensing
from crawler.catalog.export.columns import record_of
from crawler.catalog.export.destination import SUMMARY_FILE, Destination
from crawler.catalog.export.writers import open_writer, require_packages
from crawler.catalog.reading import read_stills
from crawler.db.catalog import collections, export_copies, exports
from crawler.db.catalog.exports import Scope
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row, Session
from crawler.errors import InvalidInputError
from crawler.models.catalog import Export, ExportFormat
from crawler.storage.store import Store
from crawler.util.concurrency import in_stoppable_thread
from crawler.util.text import one_line

_MISSING_LISTED = 100
_STILLS_PER_STEP = 100
SIDES = ("train", "validation", "test")
_UNNAMED = {2: ("train", "test"), 3: SIDES}
_SPELLINGS = {"val": "validation", "valid": "validation"}
_PART = re.compile(r"\s*(?:([a-z]+)\s*=\s*)?([0-9]*\.?[0-9]+)\s*%?\s*")


class Copier:
    def __init__(self, store: Store, kind: ExportFormat, folder: Path, sides: list[str]) -> None:
        self._store, self._sides = store, sides
        self._writer = open_writer(kind, folder)
        self._busy = threading.Lock()
        self.written: Counter[str | None] = Counter()

    def copy(self, stills: list[Row], stop: threading.Event) -> list[Row]:
        """Return the stills whose files are gone."""
        missing = []
        with self._busy:
            for still, image in read_stills(self._store, stills, stop):
                if not image:
                    missing.append(still)
                    continue
                split = self._sides[still["side"] - 1] if still["side"] else None
                self._writer.add(record_of(still, image, split), image)
                self.written[split] += 1
        return missing

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        with self._busy, suppress(OSError, ValueError):  # the first error is the one to report
            self._writer.close()


@dataclass
class Exporter:
    store: Store
    filters: StillFilters
    kind: ExportFormat
    splits: str | None = None
    keep_duplicates: bool = False
    since_last: bool = False
    on_progress: Callable[[int, int], None] | None = None

    def __post_init__(self) -> None:
        if self.kind not in (formats := get_args(ExportFormat)):
            raise InvalidInputError(f"There is no such format; choose from {', '.join(formats)}.")
        self._sides = {} if self.splits is None else parse_split(self.splits)
        self._scope = _scope_of(self.filters)
        self._result = Export(format=self.kind)

    async def run(self, db: Database, out: str | os.PathLike[str]) -> Export:
        await browsing.check(db, self.filters)
        if self._scope.kind == "collection":
            await collections.require(db, self._scope.name)
        await asyncio.to_thread(require_packages, self.kind)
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
        if self.since_last:
            await exports.take_turn(sql, self._scope)
        licenses = await exports.gather_videos(sql, self._scope)
        if self._sides:
            async with sql.transaction():
                await exports.assign_sides(sql, list(self._sides.values()))
        ranks = licensing.ranks(licenses, self.filters.licenses)
        await exports.choose_stills(
            sql, self._scope, self.filters, list(ranks), since_last=self.since_last
        )
        await export_copies.line_up(sql, ranks)
        await self._sift(sql)
        await export_copies.settle(sql, keep_duplicates=self.keep_duplicates)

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
        return counts.get(None, 0)

    async def _copy(self, sql: Session, folder: Path, total: int) -> None:
        copier = Copier(self.store, self.kind, folder, list(self._sides))
        done, report = 0, self.on_progress or (lambda done, total: None)
        try:
            report(done, total)
            async for page in exports.still_pages(sql, columns.sources()):
                for start in range(0, len(page), _STILLS_PER_STEP):
                    stills = page[start : start + _STILLS_PER_STEP]
                    await self._copy_or_replace(sql, copier, stills)
                    report(done := done + len(stills), total)
        except BaseException:
            await asyncio.to_thread(copier.abandon)
            raise
        await asyncio.to_thread(copier.finish)
        self._result.keyframe_count = copier.written.total()
        self._result.splits = {side: copier.written[side] for side in self._sides}
        await self._count(sql)

    async def _copy_or_replace(self, sql: Session, copier: Copier, stills: list[Row]) -> None:
        while stills:
            gone = await in_stoppable_thread(partial(copier.copy, stills))
            stills = []
            for still in gone:
                if len(self._result.missing) < _MISSING_LISTED:
                    where = still["path"] and self.store.address(still["path"])
                    self._result.missing.append(where or still["frame_id"])
                stills += await exports.replace_missing(sql, still, columns.sources())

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
        # The commit comes last: dying just before it repeats stills next time, and loses none.
        async with sql.transaction():
            await exports.record(sql, self._scope)
            destination.publish()
        self._result.out = str(destination.out)


def _scope_of(filters: StillFilters) -> Scope:
    if filters.collection is not None and filters.job_id is None:
        return Scope("collection", filters.collection)
    if filters.job_id is not None and filters.collection is None:
        return Scope("job", filters.job_id)
    raise InvalidInputError("Say what to export: either a collection or a job.")


def parse_split(text: str) -> dict[str, float]:
    """Return where each side's range of draws begins, from 0 up."""
    parts = [_PART.fullmatch(part) for part in re.split("[,/:]", text.lower())]
    given = [(part[1], float(part[2])) for part in parts if part]
    names = [_SPELLINGS.get(name, name) for name, _ in given if name]
    shares = dict(zip(names or _UNNAMED.get(len(given), ()), (n for _, n in given), strict=False))
    total = sum(shares.values())
    adds_up = any(math.isclose(total, whole, rel_tol=0.011) for whole in (1, 100))
    if len(shares) != len(parts) or not shares.keys() <= set(SIDES) or not adds_up:
        raise InvalidInputError(
            f"Cannot read the split '{one_line(text, 80)}'; give shares that add up to 100 or 1, "
            "as in 80/20 (train, test), 80/10/10 (train, validation, test) or "
            "train=0.9,validation=0.1."
        )
    sides = [side for side in SIDES if shares.get(side)]
    starts = accumulate((shares[side] / total for side in sides[:-1]), initial=0.0)
    return {side: round(start, 9) for side, start in zip(sides, starts, strict=True)}
