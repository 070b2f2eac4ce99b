"""What every format is read into: rows of cells that remember where they stood."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from crawler.errors import InvalidInputError
from crawler.inputs.lists.vocabulary import role_of
from crawler.models.rows import MOST_COLUMNS
from crawler.util.text import one_line
from crawler.util.urls import looks_like_url

BATCH_ROWS = 2000
RULE = re.compile(r"[-=_*]{3,}")

# Pasted text brings these along. Joiners stay, since some scripts and emoji need them.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")


@dataclass(slots=True)
class Row:
    number: int
    cells: list[str]
    links: dict[int, str] = field(default_factory=dict)
    """By column, where a workbook's cells lead."""
    faults: dict[int, str] = field(default_factory=dict)
    """By column, why a cell would not do as a target."""
    as_typed: dict[int, str] = field(default_factory=dict)
    """By column, a time that a spreadsheet shows as `1:05`, and stores as an hour and more."""
    bold: bool = False

    def text(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def is_url(self, column: int) -> bool:
        return column in self.links or looks_like_url(self.text(column))

    @property
    def has_url(self) -> bool:
        return any(map(self.is_url, self.filled))

    @property
    def start(self) -> str:
        return quoted(self.cells[self.filled[0]])

    @property
    def filled(self) -> list[int]:
        return [column for column, text in enumerate(self.cells) if text]


@dataclass
class Sheet:
    """One sheet of a workbook, or the whole of a text file."""

    name: str
    rows: list[Row] = field(default_factory=list)
    """The first batch, from which the layout is told."""
    rest: Iterator[Row] = field(default_factory=lambda: iter(()))
    unit: str = "line"
    is_plain: bool = False
    """Lines of text, which nothing marks as a table."""
    is_keyed: bool = False
    """From JSON: the first row holds the keys, and every other row is an entry."""

    def fill(self, rows: Iterable[Row]) -> "Sheet":
        self.rest = filter(self._tidied, rows)
        self.rows = self.next_batch()
        return self

    def next_batch(self) -> list[Row]:
        return list(islice(self.rest, BATCH_ROWS))

    def _tidied(self, row: Row) -> bool:
        """False for a blank row or a comment."""
        if any(row.cells[MOST_COLUMNS:]):
            raise self.problem(row, f"there are over {MOST_COLUMNS} columns; remove some")
        row.cells = [tidy(text) for text in row.cells[:MOST_COLUMNS]]
        if not any(row.cells) or _is_comment(row):
            return False
        for column, text in enumerate(row.cells):
            if "\n" in text and not self.is_keyed:
                row.faults[column] = "a cell holds several lines; give each its own row"
        return True

    def place(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.number}"

    def problem(self, row: Row, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place(row)}: {cause}.")


def tidy(text: str) -> str:
    return (text if text.isascii() else _INVISIBLE.sub("", text)).strip()


def _is_comment(row: Row) -> bool:
    """`#cats` is a hashtag, and a lone `#` may head a column of row numbers."""
    first = row.cells[0]
    if first.startswith("# ") and is_commented_header(first):
        return not any(row.cells[1:])
    return first.startswith(("# ", "#\t", "##")) or (first == "#" and not any(row.cells[1:]))


def is_commented_header(line: str) -> bool:
    """As AudioSet has it."""
    return role_of(re.split(r"[,;\t|]", line, maxsplit=1)[0]) == "id"


def quoted(text: str) -> str:
    return f"'{one_line(text, 60)}'"
