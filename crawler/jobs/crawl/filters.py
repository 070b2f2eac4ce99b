"""Decides whether a candidate is wanted."""

import re
from datetime import datetime

from crawler.models.candidates import Candidate
from crawler.models.licenses import UNKNOWN, license_matches
from crawler.models.plans import Criteria


def reason_to_skip(video: Candidate, criteria: Criteria, *, final: bool) -> str | None:
    """Why `video` is not wanted, or None.

    What a listing leaves out is no reason until the `final` look, at the video's own page.
    Even then an unknown date or duration passes; only a licence has to be shown.
    """
    license_is_settled = final or video.license != UNKNOWN
    reasons = {
        "live": video.live,
        "too_old": _before(video.published_at, criteria.published_after),
        "too_short": _below(video.duration_s, criteria.min_duration_s),
        "too_long": _below(criteria.max_duration_s, video.duration_s),
        "excluded": _is_excluded(video, criteria),
        "license": bool(criteria.licenses)
        and license_is_settled
        and not any(license_matches(video.license, wanted) for wanted in criteria.licenses),
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def left_to_check(video: Candidate, criteria: Criteria) -> list[str]:
    """The fields that a filter needs, and that only the video's page or file can give."""
    has_page, exclude = not video.direct, criteria.exclude
    has_bounds = criteria.min_duration_s or criteria.max_duration_s
    is_undated = video.published_at is None or video.date_is_rough
    open_fields = {
        "license": has_page and criteria.licenses and video.license == UNKNOWN,
        "published_at": has_page and criteria.published_after and is_undated,
        "duration_s": has_bounds and video.duration_s is None,
        "title": has_page and exclude.words and video.title is None,
        "creator": has_page and exclude.creators and video.creator is None,
    }
    return [name for name, is_open in open_fields.items() if is_open]


def _before(moment: datetime | None, limit: datetime | None) -> bool:
    return moment is not None and limit is not None and moment < limit


def _below(value: float | None, limit: float | None) -> bool:
    return value is not None and limit is not None and value < limit


def _is_excluded(video: Candidate, criteria: Criteria) -> bool:
    creator = (video.creator or "").casefold().removeprefix("@")
    if any(creator == name.casefold().removeprefix("@") for name in criteria.exclude.creators):
        return True
    title = (video.title or "").casefold()
    return any(_whole_word(word.casefold()).search(title) for word in criteria.exclude.words)


def _whole_word(word: str) -> re.Pattern[str]:
    # Chinese, Japanese and Thai put no spaces around words.
    edge = r"[^\W_\u0e00-\u0e7f\u3040-\u9fff]"
    before = f"(?<!{edge})" if re.match(edge, word[0]) else ""
    after = f"(?!{edge})" if re.match(edge, word[-1]) else ""
    return re.compile(before + re.escape(word) + after)
