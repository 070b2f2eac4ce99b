"""Vectors as they are stored: a byte for each dimension, and a scale."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crawler.vision.models import Model

Vector = NDArray[np.float32]
Records = NDArray[Any]


def pack(model: Model, vectors: Sequence[Vector]) -> bytes:
    records = np.zeros(len(vectors), _record(model))
    for record, vector in zip(records, vectors, strict=True):
        steps = np.rint(vector * (127 / np.abs(vector).max()))
        record["steps"], record["scale"] = steps, 1 / np.linalg.norm(steps)
    return records.tobytes()


def unpack(model: Model, packed: bytes) -> Records:
    return np.frombuffer(packed, _record(model))


def cosines(records: Records, query: Vector) -> Vector:
    return np.asarray(records["steps"].astype(np.float32) @ query * records["scale"])


def _record(model: Model) -> np.dtype[Any]:
    return np.dtype([("scale", "<f4"), ("steps", "i1", model.dimensions)])
