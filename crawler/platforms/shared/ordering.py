"""Order and recency, for listings whose server offers neither."""

from collections.abc import Iterable, Iterator

from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.plans import Criteria

_SMALLEST_WINDOW = 40
# A window has to fill before the look-ahead, which may be just ten pages, is spent.
_LARGEST_WINDOW = 100
# Sites pin a few old videos above the new ones.
_MOST_PINNED = 5


def ordered(videos: Iterable[Candidate], criteria: Criteria) -> list[Candidate]:
    """Sort a whole listing. Videos that lack the figure come last, in the site's own order."""
    if criteria.order == "newest":
        return sorted(videos, key=lambda v: -v.published_at.timestamp() if v.published_at else 1e18)
    if criteria.order == "views":
        return sorted(videos, key=lambda video: -(video.view_count or 0))
    return list(videos)


def ordered_in_windows(videos: Iterable[Candidate], criteria: Criteria) -> Iterator[Candidate]:
    """Sort a listing that may have no end, a few times the cap at once."""
    size = min(max(_SMALLEST_WINDOW, 3 * criteria.cap), _LARGEST_WINDOW)
    size = 1 if criteria.order == "relevance" else size
    window: list[Candidate] = []
    try:
        for video in videos:
            window.append(video)
            if len(window) == size:
                yield from ordered(window, criteria)
                window = []
    except FramecrawlError:
        # The earlier pages may hold all that is wanted, and then the caller never meets the error.
        yield from ordered(window, criteria)
        raise
    yield from ordered(window, criteria)


def while_recent(newest_first: Iterable[Candidate], criteria: Criteria) -> Iterator[Candidate]:
    """Stop paging once the listing has gone back past the request's date."""
    limit, old_in_a_row = criteria.published_after, 0
    for video in newest_first:
        is_old = limit and video.published_at and video.published_at < limit
        old_in_a_row = old_in_a_row + 1 if is_old else 0
        if old_in_a_row > _MOST_PINNED:
            return
        yield video
