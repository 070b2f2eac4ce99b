"""Looks pictures up in the index, and checks what it gives."""

from typing import NamedTuple

import numpy as np

from crawler.db.catalog import copies
from crawler.db.connection import Sql
from crawler.media.keyframes.fingerprints.prints import NO_HASH, SIDE, Pictures, hashes, textures

_PER_STATEMENT = 100


class Hit(NamedTuple):
    probe: int
    extraction_id: int
    time_s: float
    likeness: float


async def look_up(
    sql: Sql, pictures: Pictures, *, least: float, flips: int, limit: int, other_than: int = 0
) -> list[Hit]:
    """The prints that are at least so much like a picture, out of `limit` candidates for each."""
    hits = []
    for start in range(0, len(pictures), _PER_STATEMENT):
        batch = pictures[start : start + _PER_STATEMENT]
        keys = hashes(batch)
        telling = np.flatnonzero(keys != NO_HASH)
        rows = await copies.near(
            sql, keys[telling].tolist(), flips=flips, limit=limit, other_than=other_than
        )
        found = np.frombuffer(b"".join(row["picture"] for row in rows), np.uint8)
        probes = telling[[row["probe"] for row in rows]]
        alike = (textures(found.reshape(-1, SIDE, SIDE)) * textures(batch)[probes]).sum(axis=1)
        hits += [
            Hit(start + int(probe), row["extraction_id"], row["time_s"], float(likeness))
            for probe, row, likeness in zip(probes, rows, alike, strict=True)
            if likeness >= least
        ]
    return hits
