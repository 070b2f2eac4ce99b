"""What every format is read into: rows of cells that remember where they stood."""

import re
from dataclasses import dataclass, field

from crawler.errors import InvalidInputError
from crawler.util.text import one_line

MOST_ROWS = 200_000
MOST_COLUMNS = 100

# Pasted text brings these along. Joiners stay, since some scripts and emoji need them.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")


@dataclass(slots=True)
class Row:
    number: int
    cells: list[str]
    links: dict[int, str] | None = None
    """By column, where a workbook's cells lead."""
    faults: dict[int, str] | None = None
    """By column, why a cell would not do as a target."""
    bold: bool = False

    def text(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def link(self, column: int) -> str | None:
        return self.links.get(column) if self.links else None

    @property
    def filled(self) -> list[int]:
        return [column for column, text in enumerate(self.cells) if text]


@dataclass
class Table:
    name: str
    rows: list[Row] = field(default_factory=list)
    unit: str = "line"
    is_plain: bool = False
    """Lines of text, which nothing marks as a table."""
    is_keyed: bool = False
    """From JSON: the first row holds the keys, and every other row is an entry."""

    def add(self, row: Row) -> None:
        """Keep the row, unless it is blank or a comment."""
        row.cells = [tidy(text) for text in row.cells]
        if any(row.cells) and not is_comment(row):
            if len(self.rows) == MOST_ROWS:
                raise too_many_rows(self.name)
            self.rows.append(row)

    def place(self, row: Row) -> str:
        return f"{self.name}, {self.unit} {row.number}"

    def problem(self, row: Row, cause: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place(row)}: {cause}.")


def tidy(text: str) -> str:
    return (text if text.isascii() else _INVISIBLE.sub("", text)).strip()


def is_comment(row: Row) -> bool:
    """`#cats` is a hashtag, and a lone `#` may head a column of row numbers."""
    first = row.cells[0]
    return first.startswith(("# ", "#\t", "##")) or (first == "#" and not any(row.cells[1:]))


def quoted(text: str) -> str:
    return f"'{one_line(text, 60)}'"


def too_many_rows(name: str) -> InvalidInputError:
    return InvalidInputError(f"{name} has over {MOST_ROWS:,} rows; split it.")
