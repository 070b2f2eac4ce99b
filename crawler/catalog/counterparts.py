"""Which still of another set stands for a moment, when that set took a nearby frame of its shot."""

from bisect import bisect_left
from collections import defaultdict

from crawler.db.connection import Row

# Further apart, two frames of one shot may well show other things.
FARTHEST_S = 3.0


class VideoStills:
    """All the sets of one video, from rows in order of time."""

    def __init__(self, stills: list[Row]) -> None:
        self.sets: defaultdict[int, list[Row]] = defaultdict(list)
        for still in stills:
            self.sets[still["extraction_id"]].append(still)

    def counterpart(self, time_s: float, extraction_id: int) -> float | None:
        """The time of that set's still, if it and the moment are each other's nearest in a shot.

        Where the moment's own set has been pruned, the video's other sets speak for it.
        """
        still = _nearest(self.sets.get(extraction_id, []), time_s)
        if still is None or (apart_s := abs(still["time_s"] - time_s)) > FARTHEST_S:
            return None
        others = [stills for id_, stills in self.sets.items() if id_ != extraction_id]
        own = [s for s in others if (at := _nearest(s, time_s)) and at["time_s"] == time_s]
        for stills in own or others:
            rival = _nearest(stills, still["time_s"])
            if own and (rival is None or rival["time_s"] != time_s):
                return None
            if rival and abs(rival["time_s"] - still["time_s"]) < apart_s:
                return None
        return float(still["time_s"])


def _nearest(stills: list[Row], time_s: float) -> Row | None:
    """Among those of the shot that holds this time."""
    after = bisect_left(stills, time_s, key=lambda still: still["time_s"])
    around = stills[max(after - 1, 0) : after + 1]
    in_shot = [still for still in around if still["start_s"] <= time_s < still["end_s"]]
    return min(in_shot, key=lambda still: abs(still["time_s"] - time_s), default=None)
