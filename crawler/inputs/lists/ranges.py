"""The ranges in a row, and its other columns, which may hold a value for each range."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from crawler.inputs.lists.rows import Row, quoted
from crawler.models.rows import LONGEST_NAME, LONGEST_VALUE, as_text
from crawler.util.text import one_line
from crawler.util.times import END_S, WHOLE, Range, read_range, read_time

Clip = tuple[Range, dict[str, str]]

_UNIT = r"(?:in)?(?:s|secs?|seconds?|(?P<ms>ms|msec|millis|milliseconds?)|hh?mmss|m?mss)?"
_TIMES = {
    name: re.compile(rf"(?:clip|segment|time|t)?(?:{words})(?:time|timestamp|at)?{_UNIT}")
    for name, words in {
        "start": "start|begin|from|in",
        "end": "end|stop|to|out",
        "length": "duration|length",
        "ranges": "range|span|timestamp|clip|segment|time",
    }.items()
}
_THOUSAND = re.compile(r"[1-9]\d?,\d{3}")
_ALSO_OTHER_THINGS = ("from", "to", "in", "out", "ins")
_HOLDS_RANGES = re.compile(
    r"\[\s*[\[({]|\[\s*[\"']?\d[\d:.]*[\"']?\s*,|[\d:.,]+ *(-+>?|\u2013|to) *[\d:.,]+$"
)


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


@dataclass(frozen=True)
class Times:
    """Which columns hold them, with the seconds that a plain number stands for there."""

    columns: dict[str, tuple[int, float]]
    clip_s: float | None = None

    @classmethod
    def under(cls, header: Row, rows: list[Row], clip_s: float | None) -> "Times":
        found: dict[str, tuple[int, float]] = {}
        for column in header.filled:
            word = plain_heading(header.cells[column])
            sample = next(filter(None, (row.text(column) for row in rows)), "")
            for name, heading in _TIMES.items():
                if (match := heading.fullmatch(word)) and _fits(name, word, sample):
                    if name in found and name != "length":
                        both = (quoted(header.cells[c]) for c in (found[name][0], column))
                        raise ValueError("both {} and {} could be meant; rename one".format(*both))
                    found[name] = column, 0.001 if match["ms"] else 1
        if "start" in found:
            found.pop("ranges", None)
        if "end" in found or "start" not in found:
            found.pop("length", None)
        return cls(found, clip_s)

    def clips(self, row: Row, extra: dict[str, str]) -> list[Clip]:
        if "ranges" in self.columns and (text := row.text(self.columns["ranges"][0])):
            return list(_several(text, extra))
        start, end, length = (self._read(row, name) for name in ("start", "end", "length"))
        if (
            start is not None
            and end is None
            and (length := self.clip_s if length is None else length) is not None
        ):
            end = min(start + length, END_S)
        texts = [row.text(column) for column, _ in self.columns.values()]
        if start and end and 0 < end - start < 0.1 and all(map(_THOUSAND.fullmatch, texts)):
            raise ValueError(f"the comma in {quoted(texts[0])} may mark thousands; leave it out")
        return [(WHOLE if start is None and end is None else read_range((start, end)), extra)]

    def _read(self, row: Row, name: str) -> float | None:
        column, unit_s = self.columns.get(name, (None, 1))
        if column is None or not (text := row.text(column)):
            return None
        return read_time(row.as_typed.get(column, text), unit_s)


def _fits(name: str, word: str, sample: str) -> bool:
    if name == "ranges":
        return word.startswith("range") or bool(_HOLDS_RANGES.match(sample))
    return word not in _ALSO_OTHER_THINGS or is_range(sample, str(END_S))


def is_range(start: str, end: str = "") -> bool:
    try:
        return read_time(start) < read_time(end)
    except ValueError:
        return False


def _several(text: str, extra: dict[str, str]) -> Iterator[Clip]:
    entries = _as_list(text)
    if entries is None:
        entries = text.split(";")
    elif len(entries) == 2 and not any(isinstance(each, list | tuple | dict) for each in entries):
        entries = entries if "-" in str(entries[0]) else [entries]
    if not entries:
        raise ValueError("there is no range in its list of them; remove the row, or empty the cell")
    lists = {name: _as_list(value) for name, value in extra.items()}
    each = {name: items for name, items in lists.items() if items and len(items) == len(entries)}
    for place, entry in enumerate(entries):
        own = {name: as_text(items[place]) for name, items in each.items()}
        if isinstance(entry, dict):
            fields = {one_line(str(k), LONGEST_NAME).lower(): v for k, v in entry.items()}
            entry = fields.pop("span", None) or (fields.pop("start", None), fields.pop("end", "?"))
            own |= {name: as_text(value) for name, value in fields.items() if name}
        yield read_range(entry), {name: value for name, value in (extra | own).items() if value}


def _as_list(text: str) -> list[Any] | None:
    """As JSON or as Python wrote it."""
    if not (text.startswith("[") and text.endswith("]")):
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        return value if isinstance(value, list) else None
    return None


def names_of(header: Row | None, width: int) -> list[str]:
    """Each column's name as `extra`: in small letters, and its number where it has none."""
    names: list[str] = []
    for column in range(width):
        name = one_line(header.text(column), LONGEST_NAME - 4).lower() if header else ""
        name = name or f"column_{column + 1}"
        names.append(f"{name}_{column + 1}" if name in names else name)
    return names


def require_short(extra: dict[str, str]) -> None:
    for name, value in extra.items():
        if len(value) > LONGEST_VALUE:
            raise ValueError(f"{quoted(name)} is over {LONGEST_VALUE:,} characters; shorten it")
