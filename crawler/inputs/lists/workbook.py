"""Reads xlsx."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

import openpyxl

from crawler.errors import InvalidInputError
from crawler.inputs.given import GivenFile
from crawler.inputs.lists.rows import Row, Sheet, quoted
from crawler.util.text import clock

LARGEST_UNPACKED_MB = 64
MOST_SHEETS = 50
MOST_ROWS = 200_000

_HYPERLINK = re.compile(r'(?i)=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]')
_AS_CSV = "save the list as CSV, which may have any length"
_AS_TEXT = "format the column as text and type it again"


def read_workbook(file: GivenFile, notes: list[str]) -> list[Sheet]:
    """The visible sheets that hold something."""
    data = file.data(_AS_CSV)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            # zipfile stops at a member's stated size, so the sum holds for a forged one too.
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED_MB * 2**20:
                raise InvalidInputError(
                    f"{file.name} unpacks to over {LARGEST_UNPACKED_MB} MB; {_AS_CSV}."
                )
            return [sheet for sheet in _sheets(file, data, notes) if sheet.rows]
    except InvalidInputError:
        raise
    except Exception as error:  # a damaged file fails in any of openpyxl's parsers, in any way
        raise InvalidInputError(
            f"{file.name} is damaged, or is not an xlsx workbook; save it as xlsx or CSV."
        ) from error


def _sheets(file: GivenFile, data: bytes, notes: list[str]) -> Iterator[Sheet]:
    # One reading gives either formulas or their results, and a streamed one gives no links.
    results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    if len(results.worksheets) > MOST_SHEETS:
        raise InvalidInputError(f"{file.name} has over {MOST_SHEETS} sheets; split it.")
    sources = openpyxl.load_workbook(io.BytesIO(data), keep_links=False)
    rows_left = MOST_ROWS
    for shown, source in zip(results.worksheets, sources.worksheets, strict=True):
        sheet = Sheet(f"{file.name}, sheet {quoted(shown.title)}", unit="row")
        if shown.sheet_state != "visible":
            notes.append(f"{sheet.name}: skipped, since it is hidden.")
            continue
        shown.reset_dimensions()  # some programs state them wrongly
        rows = []
        for number, cells in enumerate(shown.iter_rows(), 1):
            if any((row := _row(number, cells, source)).cells):
                if number > rows_left:
                    raise InvalidInputError(f"{file.name} has over {MOST_ROWS:,} rows; {_AS_CSV}.")
                rows.append(row)
        rows_left -= len(rows)
        yield sheet.fill(rows)


def _row(number: int, cells: tuple[Any, ...], source: Any) -> Row:
    row = Row(number, [""] * len(cells))
    for column, cell in enumerate(cells):
        if cell.font is None:  # it only pads the row
            continue
        text, fault = _shown(cell)
        typed = source.cell(number, column + 1)
        if link := _link(typed):
            row.links[column] = link
        # A text result may be empty.
        elif typed.data_type == "f" and cell.value is None and cell.data_type != "str":
            text, fault = "=", "a formula has no saved result; open the workbook and save it again"
        if isinstance(cell.value, time | timedelta) and "s" not in cell.number_format.lower():
            row.as_typed[column] = text.rpartition(":")[0]
        if fault:
            row.faults[column] = fault
        row.cells[column] = text or link
        row.bold |= bool(text and cell.font.b)
    return row


def _link(cell: Any) -> str:
    link = cell.hyperlink
    if link and (link.target or "").lower().startswith(("http:", "https:")):
        return "#".join(filter(None, (link.target, link.location)))
    formula = cell.data_type == "f" and _HYPERLINK.match(str(cell.value))
    return formula[1] if formula else ""


def _shown(cell: Any) -> tuple[str, str | None]:
    """A cell's text, and why it may not be what was typed."""
    value = cell.value
    if cell.data_type == "e" and value:
        return str(value), f"a formula gives {quoted(str(value))}; mend it"
    if value is None or isinstance(value, str):
        return (value or "").replace("_x000D_", ""), None
    if cell.data_type != "n":
        text = _spelled(value)
        return text, f"the spreadsheet turned a cell into {quoted(text)}; {_AS_TEXT}"
    text = f"{value:.15g}"
    if re.fullmatch("0+", cell.number_format) and text.isdecimal():
        return text.zfill(len(cell.number_format)), None
    if "e" in text or cell.number_format not in ("General", "@"):
        return text, f"the number {text} is shown in another form than it is stored; {_AS_TEXT}"
    return text, None


def _spelled(value: object) -> str:
    if isinstance(value, time):
        value = datetime.combine(datetime.min.date(), value) - datetime.min  # noqa: DTZ901
    if isinstance(value, timedelta):
        return clock(value.total_seconds(), 3).removesuffix(".000")
    return str(value).removesuffix(" 00:00:00")
