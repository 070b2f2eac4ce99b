"""Finds the videos and moments that a picture came from."""

import asyncio
from pathlib import Path

import numpy as np

from crawler.catalog.copies.search import look_up
from crawler.db.catalog import copies
from crawler.db.connection import Sql
from crawler.errors import InvalidInputError
from crawler.media.keyframes.bars import content_box, lit_box
from crawler.media.keyframes.fingerprints.printer import tiny
from crawler.media.keyframes.fingerprints.prints import Pictures, are_plain
from crawler.models.catalog import Match
from crawler.platforms.moments import moment_url
from crawler.vision.pictures import read_picture

# The picture may fall between two prints, so it cannot be held to the standard of a copy's mark.
_LEAST_LIKENESS = 0.8
_CANDIDATES = 200


async def sources_of(sql: Sql, image: Path | bytes, *, limit: int) -> list[Match]:
    """The best moment of each video, best first."""
    pictures = await asyncio.to_thread(readings, image)
    if are_plain(pictures).all():
        raise InvalidInputError(
            "The picture is too plain to recognize, like a blank or a title card; "
            "try a frame with more in it."
        )
    found = await look_up(
        sql, pictures, least=_LEAST_LIKENESS, flips=2, limit=max(_CANDIDATES, 2 * limit)
    )
    hits = sorted(found, key=lambda hit: (-hit.likeness, hit.extraction_id, hit.time_s))
    rows = await copies.moments(sql, [h.extraction_id for h in hits], [h.time_s for h in hits])
    best: dict[tuple[str, str], Match] = {}
    for row in rows:
        hit = hits[row["place"]]
        match = Match(
            **row | {"url": moment_url(row["url"], hit.time_s)},
            time_s=round(hit.time_s, 3),
            likeness=round(hit.likeness, 3),
        )
        best.setdefault((match.platform, match.video_id), match)
    return list(best.values())[:limit]


def readings(image: Path | bytes) -> Pictures:
    """Its prints, with and without its dark margins, which may be bars or scenery."""
    picture = read_picture(image, side=640, ground="black")  # a transparent margin is then a bar
    # Videos keep black at 16 and white at 235.
    grey = np.asarray(np.asarray(picture.convert("L")) * (219 / 255) + 16.5, np.uint8)
    boxes = dict.fromkeys([(0, 0, grey.shape[1], len(grey)), content_box(grey), lit_box(grey)])
    return np.concatenate([tiny([grey], box) for box in boxes])
