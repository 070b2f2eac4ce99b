"""Reads the files of one set of stills, and says what is wrong or repeated among them."""

import threading
from collections import Counter

import numpy as np

from crawler.catalog.reading import read_stills
from crawler.db.catalog.assessments import Assessment
from crawler.db.connection import Row
from crawler.media.assessing.assess import Assessor
from crawler.storage.store import Store
from crawler.vision import vectors
from crawler.vision.models import WORDS


def assess_stills(
    store: Store, stills: list[Row], batches: list[Row], stop: threading.Event
) -> list[Assessment]:
    """A still whose file is gone or damaged has no flaw and no look-alike."""
    records = {
        position: record
        for batch in batches
        for position, record in zip(
            batch["positions"], vectors.unpack(WORDS, batch["vectors"]), strict=True
        )
    }
    assessor, seen = Assessor(), []
    for still, content in read_stills(store, stills, stop):
        record = records.get(still["position"])
        vector = None if record is None else record["steps"].astype(np.float32) * record["scale"]
        if content and assessor.add(content, still["content_box"], vector):
            seen.append(still)
    flaws, looks = assessor.flaws(), assessor.looks()
    sizes = Counter(looks)
    order = sorted(range(len(seen)), key=lambda n: (bool(flaws[n]), -seen[n]["sharpness"]))
    return [
        Assessment(seen[n]["position"], flaws[n], looks[n] if sizes[looks[n]] > 1 else None, rank)
        for rank, n in enumerate(order)
    ]
