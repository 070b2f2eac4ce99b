"""Tells what has appeared in a listing from its back catalogue."""

from collections.abc import Set
from datetime import datetime

from crawler.models.candidates import Candidate

# Sites pin a few old videos above the new ones.
_MOST_OLD_IN_A_ROW = 5


class Novelty:
    """Judges the videos of one listing that pass the filters, in their order.

    A video that the watch has met before keeps its place among the first `cap`. Beyond those,
    only a video published since the watch was added is new. Until it meets one that it knows, a
    firing reads like any crawl, and so replaces the candidates that fall through.
    """

    def __init__(self, *, cap: int, since: datetime, given_up: Set[str], is_query: bool) -> None:
        self._places_left = cap
        self._since, self._given_up, self._is_query = since, given_up, is_query
        self._has_met_known = False
        self._old_in_a_row = 0
        self._previous_date: datetime | None = None

    @property
    def is_spent(self) -> bool:
        """Whether reading on would bring only older videos."""
        return self._old_in_a_row > _MOST_OLD_IN_A_ROW

    def reason_to_skip(self, video: Candidate, *, collected: bool) -> str | None:
        date, previous = video.published_at, self._previous_date
        self._previous_date = date
        self._places_left -= 1
        is_known = collected or video.video_id in self._given_up
        self._has_met_known |= is_known
        is_recent = date is not None and date >= self._since
        is_old = self._has_met_known and self._places_left < 0 and not is_recent
        # A playlist may grow at its end.
        runs_forward = not self._is_query and date and previous and date > previous
        self._old_in_a_row = self._old_in_a_row + 1 if is_old and not runs_forward else 0
        if is_known:
            return "already_collected" if collected else "already_tried"
        return "back_catalogue" if is_old else None
