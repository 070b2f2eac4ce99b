"""Lists that can grow are read a page at a time."""

import re

from crawler.db.connection import Row
from crawler.errors import InvalidInputError

PAGE_SIZE = 1000


def parse_cursor(cursor: str | None) -> dict[str, int]:
    """A cursor is the name of a list and the last key seen in it."""
    if cursor is None:
        return {}
    if not (match := re.fullmatch(r"([a-z]+[0-9]*)\.([0-9]{1,18})", cursor)):
        raise InvalidInputError("That is not a cursor; take one from a result's `next`.")
    return {match[1]: int(match[2])}


def checked_limit(limit: int) -> int:
    if not 1 <= limit <= PAGE_SIZE:
        raise InvalidInputError(f"The limit should be between 1 and {PAGE_SIZE:,}.")
    return limit


def paged(rows: list[Row], name: str, size: int | None) -> tuple[list[Row], str | None]:
    """Split rows, fetched with one to spare, into a page and the cursor of the next."""
    if size is None or len(rows) <= size:
        return rows, None
    return rows[:size], f"{name}.{rows[size - 1]['key']}"
