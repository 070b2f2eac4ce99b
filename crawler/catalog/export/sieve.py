"""Sorts the stills of each copy group by the picture that they show."""

import heapq
import threading
from collections import deque
from dataclasses import dataclass, field

from crawler.catalog.reading import read_still, read_stills
from crawler.db.connection import Row
from crawler.media.arrays import Image
from crawler.media.comparison.confirm import same_picture
from crawler.media.comparison.framing import DecodedStill, decode, distance
from crawler.storage.store import Store

# One template can put thousands of slides in a group. These bound the work for each still, and
# the memory; beyond them a copy is kept, and nothing is lost.
_NEAREST_TRIED = 3
_MOST_FIRSTS = 2000
_MOST_DECODED = 6


@dataclass
class _First:
    """The first still to show a picture."""

    still: Row
    thumbnail: Image
    claims: set[tuple[str, bool]] = field(default_factory=set)

    def claim_of(self, copy: Row) -> tuple[str, bool]:
        return copy["license"], copy["family"] == self.still["family"]


class Sieve:
    """Takes the line of `export_copies` in order.

    A still is compared only with stills that are exported, so no chain of likenesses can drop it.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._group, self._role = 0, ""
        self._firsts: deque[_First] = deque(maxlen=_MOST_FIRSTS)
        self._decoded: dict[int, DecodedStill | None] = {}

    def sift(self, stills: list[Row], stop: threading.Event) -> dict[int, int]:
        """Return what `export_copies.note` takes. A still that cannot be read matches none."""
        first_turns = {}
        for still, content in read_stills(self._store, filter(self._matters, stills), stop):
            if still["copy_group"] != self._group:
                self._firsts.clear()
                self._decoded.clear()
            self._group, self._role = still["copy_group"], still["role"]
            if (picture := decode(content, still["content_box"])) and (
                first := self._place(still, picture)
            ):
                first.claims.add(first.claim_of(still))
                first_turns[still["turn"]] = first.still["turn"]
        return first_turns

    def _matters(self, still: Row) -> bool:
        """Asked a few stills ahead, so it can only tell once the group's witnesses have begun."""
        is_witness = (still["copy_group"], "witness") == (self._group, self._role)
        return not is_witness or bool(self._rivals(still))

    def _rivals(self, still: Row) -> list[_First]:
        """A witness, a copy that is not exported, is compared only if it adds a licence claim."""
        if still["role"] == "witness":
            return [first for first in self._firsts if first.claim_of(still) not in first.claims]
        # Groups merge, but what one extraction chose twice was asked for twice.
        return [
            first
            for first in self._firsts
            if still["role"] == "wanted" and first.still["extraction_id"] != still["extraction_id"]
        ]

    def _place(self, still: Row, picture: DecodedStill) -> _First | None:
        nearest = heapq.nsmallest(
            _NEAREST_TRIED,
            self._rivals(still),
            key=lambda first: distance(first.thumbnail, picture.thumbnail),
        )
        for first in nearest:
            if (other := self._picture_of(first.still)) and same_picture(other, picture):
                return first
        if still["role"] == "witness":
            return None
        self._firsts.append(first := _First(still, picture.thumbnail))
        self._hold(still, picture)
        return first

    def _picture_of(self, still: Row) -> DecodedStill | None:
        held = self._decoded.pop(still["turn"], None)
        return self._hold(
            still, held or decode(read_still(self._store, still), still["content_box"])
        )

    def _hold(self, still: Row, picture: DecodedStill | None) -> DecodedStill | None:
        self._decoded[still["turn"]] = picture
        if len(self._decoded) > _MOST_DECODED:
            del self._decoded[next(iter(self._decoded))]
        return picture
