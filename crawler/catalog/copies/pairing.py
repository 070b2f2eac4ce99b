"""Finds, among the members of a still's copy group, those that really show its picture."""

import threading
from collections import defaultdict
from collections.abc import Iterator

from crawler.catalog.reading import read_still
from crawler.db.connection import Row
from crawler.media.comparison.confirm import same_picture
from crawler.media.comparison.framing import DecodedStill, decode
from crawler.storage.store import Store

# One template can put thousands of slides in a group, so the search ends once it stops finding.
_MOST_MISSES = 24


def true_copies(
    store: Store, stills: list[Row], others: list[Row], first_only: bool, stop: threading.Event
) -> list[tuple[Row, Row]]:
    """Pairs of one of `stills` and one of `others`. A file that cannot be read matches none.

    With `first_only` each of the stills is paired once at most, and otherwise each of the others.
    """
    groups, pairs = defaultdict(list), []
    for other in others:
        groups[other["copy_group"]].append(other)
    for still in stills:
        group = groups[still["copy_group"]]
        for copy in _copies_of(store, still, group, stop):
            pairs.append((still, copy))
            if first_only:
                break
            group.remove(copy)
    return pairs


def _copies_of(store: Store, still: Row, group: list[Row], stop: threading.Event) -> Iterator[Row]:
    # Groups merge, but two stills of one set are two pictures.
    rivals = [other for other in group if other["extraction_id"] != still["extraction_id"]]
    if not rivals or stop.is_set() or not (own := _picture_of(store, still)):
        return
    rivals.sort(key=lambda other: (int(other["phash"], 16) ^ int(still["phash"], 16)).bit_count())
    misses = 0
    for other in rivals:
        if misses == _MOST_MISSES or stop.is_set():
            return
        if (picture := _picture_of(store, other)) and same_picture(own, picture):
            misses = 0
            yield other
        else:
            misses += 1


def _picture_of(store: Store, still: Row) -> DecodedStill | None:
    return decode(read_still(store, still), still["content_box"])
