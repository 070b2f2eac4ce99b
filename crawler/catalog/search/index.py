"""One model's vectors in memory. Every one is compared, so a ranking is exact."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field, fields

import numpy as np
from numpy.typing import NDArray

from crawler.db.connection import Database, Row
from crawler.db.search import vectors as stored
from crawler.vision import vectors
from crawler.vision.models import Model
from crawler.vision.vectors import Vector

Ids = NDArray[np.int64]

_BATCHES_AT_ONCE = 500
_BLOCK = 512  # stills; as floats, they then fit the processor's cache
_STORED_ID = ">i8"  # as PostgreSQL's `int8send` writes it


def unpack_ids(packed: bytes) -> Ids:
    return np.frombuffer(packed, _STORED_ID).astype(np.int64)


def pack_ids(ids: Ids) -> bytes:
    return ids.astype(_STORED_ID).tobytes()


@dataclass(frozen=True)
class _Block:
    batch_ids: Ids
    extraction_ids: Ids
    positions: Ids
    records: vectors.Records


@dataclass
class Ranking:
    """Hands out stills, the best first."""

    scores: Vector = field(default_factory=lambda: np.zeros(0, np.float32))
    extraction_ids: Ids = field(default_factory=lambda: np.zeros(0, np.int64))
    positions: Ids = field(default_factory=lambda: np.zeros(0, np.int64))

    def take(self, count: int) -> list[tuple[float, int, int]]:
        """Each is a score, an extraction and a position."""
        if not (count := min(count, len(self.scores))):
            return []
        least = np.partition(self.scores, -count)[-count]
        best = np.flatnonzero((self.scores >= least) & (self.scores > -np.inf))
        # Ties go by place, so that every page and process agrees.
        best = best[
            np.lexsort((self.positions[best], -self.extraction_ids[best], -self.scores[best]))
        ]
        best = best[:count]
        columns = (self.scores, self.extraction_ids, self.positions)
        taken = list(zip(*(column[best].tolist() for column in columns), strict=True))
        self.scores[best] = -np.inf
        return taken

    def drop(self, extraction_ids: list[int]) -> None:
        self.scores[np.isin(self.extraction_ids, extraction_ids)] = -np.inf


class VectorIndex:
    """PostgreSQL says for each search which batches count, so nothing here can be stale."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._blocks: list[_Block] = []
        self._loaded: Ids = np.zeros(0, np.int64)
        self._loading = asyncio.Lock()

    async def rank(self, db: Database, batch_ids: Ids, encode: Callable[[], Vector]) -> Ranking:
        """`encode` gives the query. With no batches it is not called, so no model is loaded."""
        if not len(batch_ids):
            return Ranking()
        query, _ = await asyncio.gather(asyncio.to_thread(encode), self._load(db, batch_ids))
        return await asyncio.to_thread(self._rank_loaded, batch_ids, query)

    async def _load(self, db: Database, batch_ids: Ids) -> None:
        async with self._loading:
            new = np.sort(batch_ids[~np.isin(batch_ids, self._loaded)])
            for start in range(0, len(new), _BATCHES_AT_ONCE):
                some = new[start : start + _BATCHES_AT_ONCE]
                async with db.snapshot() as sql:
                    self._add(await stored.batches(sql, some.tolist()))
                self._loaded = np.concatenate([self._loaded, some])

    def _rank_loaded(self, batch_ids: Ids, query: Vector) -> Ranking:
        blocks, parts = self._blocks, []
        is_asked = np.zeros(1 + max(batch_ids.max(), self._loaded.max(initial=0)), bool)
        is_asked[batch_ids] = True
        for block in blocks:
            if (wanted := is_asked[block.batch_ids]).any():
                scores = vectors.cosines(block.records, query)
                parts.append(
                    (scores[wanted], block.extraction_ids[wanted], block.positions[wanted])
                )
        return Ranking(*map(np.concatenate, zip(*parts, strict=True)))

    def _add(self, rows: list[Row]) -> None:
        sizes = [row["stills"] for row in rows]
        columns = [
            np.repeat(np.array([row["id"] for row in rows], np.int64), sizes),
            np.repeat(np.array([row["extraction_id"] for row in rows], np.int64), sizes),
            np.array([position for row in rows for position in row["positions"]], np.int64),
            vectors.unpack(self._model, b"".join(row["vectors"] for row in rows)),
        ]
        blocks = self._blocks.copy()  # a search may be reading the list
        if blocks and len(blocks[-1].records) < _BLOCK:
            last = blocks.pop()
            earlier = (getattr(last, column.name) for column in fields(last))
            columns = [np.concatenate(pair) for pair in zip(earlier, columns, strict=True)]
        starts = range(0, len(columns[0]), _BLOCK)
        self._blocks = blocks + [_Block(*(c[s : s + _BLOCK] for c in columns)) for s in starts]
