"""The dates in feeds, which are often spelled by hand. One that is in doubt is no date."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from crawler.platforms.shared.parsing import moment

_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_ZONE_HOURS = {
    "UT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2,
    "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "ET": -5, "CST": -6,
    "CDT": -5, "CT": -6, "MST": -7, "MDT": -6, "MT": -7, "PST": -8, "PDT": -7, "PT": -8,
}  # fmt: skip


def puts_day_first(dates: Iterable[str]) -> bool | None:
    """What a feed's dates such as 25/03/2026 say about its 01/02/2026; None if nothing."""
    pairs = [(int(n[1]), int(n[3])) for text in dates if (n := _NUMERIC.search(text[:100]))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, *, day_first: bool | None = None) -> datetime | None:
    """A date with no zone is taken as UTC."""
    from dateutil import parser  # late, since every start-up loads the platforms

    text = " ".join(text.split())
    if len(text) > 100:
        return None
    if re.fullmatch(r"[0-9]{9,10}([0-9]{3})?", text):
        return moment(int(text) / (1000 if len(text) > 10 else 1))
    if exact := moment(text):
        return exact
    if numeric := _NUMERIC.search(text):
        first, second = int(numeric[1]), int(numeric[3])
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif numeric[2] == ".":
            day_first = True
        elif day_first is None:
            return None
    # dateutil would read GMT+2 the POSIX way, as two hours west.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)|\(.*\)$", "", text)
    try:
        # Two different defaults show whether the text itself gave year, month and day.
        one, other = (
            parser.parse(
                text, default=default, dayfirst=bool(numeric and day_first), tzinfos=_offset_s
            )
            for default in (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
        )
        return moment(one.isoformat()) if one == other else None
    except (ValueError, ArithmeticError):
        return None


def _offset_s(name: str | None, offset_s: int | None) -> int:
    return offset_s if offset_s is not None else _ZONE_HOURS.get(name or "", 0) * 3600
