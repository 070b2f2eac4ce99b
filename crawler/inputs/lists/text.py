"""Reads plain lines, CSV, TSV and JSON."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from crawler.inputs.given import GivenFile, json_values
from crawler.inputs.lists.rows import Row, Sheet, tidy
from crawler.inputs.lists.vocabulary import heads_targets, is_certain, names_platforms, role_of
from crawler.util.urls import looks_like_url

_DELIMITERS = "\t;,|"
_TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_SEPARATOR_LINE = re.compile(r'(?i)\s*"?sep=([^\w\n"])"?[,;\t ]*(?=\n|$)')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_SAMPLE_LINES = 200
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma is part of the cell
_ALSO_WORDS = ("web", "feed", "archive", "commons")

_JSON_START = re.compile(r"""\s*(\{\s*["']|\[\s*["{])""")


def read_text(file: GivenFile, notes: list[str]) -> Sheet:
    """A comma separates cells only where something shows that it does."""
    text = file.text()
    if file.suffix in (".jsonl", ".ndjson", ".json") or _JSON_START.match(text):
        return _json(file, text)
    if stated := _SEPARATOR_LINE.match(text):
        return _split(file, "\n" * stated[0].count("\n") + text[stated.end() :], stated[1])
    lines = (line for line in io.StringIO(text) if line.strip() and not line.startswith("# "))
    sample = [line.rstrip("\n")[:10_000] for line in islice(lines, _SAMPLE_LINES)]
    is_table = file.suffix in _TABLE_SUFFIXES
    splits = {mark: [_cells(line, mark) for line in sample] for mark in _DELIMITERS}
    if mark := next((m for m, rows in splits.items() if _has_header(rows, is_table)), None):
        return _split(file, text, mark)
    has_lone_heading = any(is_certain(line) for line in sample) or (
        is_table and any(map(heads_targets, sample[:1]))
    )
    if has_lone_heading:
        is_quoted = any('"' in line and is_certain(line) for line in sample)
        return _split(file, text, _NO_DELIMITER) if is_table or is_quoted else _lines(file, text)
    if mark := next((m for m, rows in splits.items() if _has_columns(rows, m)), None):
        return _split(file, text, mark)
    if mark := next((m for m, rows in splits.items() if _has_platforms(rows)), None):
        sheet = _split(file, text, mark)
        if not is_table:
            _require_platforms(sheet, mark)
            notes.append(f"{file.name} has no header, and was read as targets with platforms.")
        return sheet
    if is_table:
        everywhere = (m for m in "\t;" if all(len(row) > 1 for row in splits[m]))
        return _split(file, text, next(everywhere, _TABLE_SUFFIXES[file.suffix]))
    return _lines(file, text)


def _cells(line: str, mark: str) -> list[str]:
    return [tidy(cell) for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True))]


def _has_header(rows: list[list[str]], is_table: bool) -> bool:
    for index, row in enumerate(rows):
        headings = [cell for cell in row if heads_targets(cell)]
        if len(row) < 2 or not headings:
            continue
        below = rows[index + 1 :]
        is_followed = sum(len(other) > 1 for other in below) > len(below) / 2
        is_all_headings = all(role_of(cell) for cell in row if cell)
        if is_table or is_all_headings or (is_followed and any(map(is_certain, headings))):
            return True
    return False


def _has_columns(rows: list[list[str]], mark: str) -> bool:
    """Whether rows without a header have a tab or a URL to set cells apart."""
    wide = [row for row in rows if len(row) > 1]
    if mark == "\t":
        return any(sum(map(bool, row)) > 1 for row in wide)
    return any(
        any(map(looks_like_url, row[1:]))
        or (looks_like_url(row[0]) and (" " in row[1] or not any(row[1:])))
        for row in wide
    )


def _has_platforms(rows: list[list[str]]) -> bool:
    cells = {cell for row in rows if len(row) > 1 for cell in row}
    return any(names_platforms(cell) and cell.lower() not in _ALSO_WORDS for cell in cells)


def _require_platforms(sheet: Sheet, mark: str) -> None:
    """In plain text, `cats, youtube` is a query and its platform only if every line is so."""
    wide = [row for row in sheet.rows if len(row.cells) > 1]
    doubtful = [row for row in wide if any(map(names_platforms, row.cells))]
    if doubtful and len(wide) < len(sheet.rows):
        raise sheet.problem(
            doubtful[0],
            "this could be one query, or a query and its platform; "
            f"start the list with 'query' or 'query{mark}platform'",
        )


def _lines(file: GivenFile, text: str) -> Sheet:
    sheet = Sheet(file.name, is_plain=True)
    for number, line in enumerate(io.StringIO(text), 1):
        # Quotes ask for an exact phrase, unless this may be CSV and it would have needed them.
        if found := _QUOTED.fullmatch(line.strip()):
            is_escaped = file.suffix != ".txt" and re.search('[,"]', found[1])
            if is_escaped or looks_like_url(found[1]):
                line = found[1].replace('""', '"')
        sheet.add(Row(number, [line]))
    return sheet


def _split(file: GivenFile, text: str, mark: str) -> Sheet:
    sheet = Sheet(file.name)
    # Strict reading notices a quote that never closes, but would also refuse a space after one.
    text = re.sub(rf'"[ \xa0]+(?=\n|\Z|{re.escape(mark)})', '"', text)
    lines = (
        "\n" if line.startswith("# ") and line.count('"') % 2 else line
        for line in io.StringIO(text)
    )
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            sheet.add(Row(number, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise file.problem(
            number, 'a quoted cell does not end where it should; write a quote inside one as ""'
        ) from None
    return sheet


def _json(file: GivenFile, text: str) -> Sheet:
    """JSON Lines, or one array, as a table whose headings are the keys."""
    sheet = Sheet(file.name, is_keyed=True)
    headings: dict[str, int] = {}
    for number, entry in _entries(file, text, sheet):
        row = Row(number, [])
        fields = entry if isinstance(entry, dict) else {"url or query": entry}
        if not any(map(heads_targets, fields)):
            raise sheet.problem(row, 'this object has no "url" or "query"')
        for key, value in fields.items():
            if role_of(key) in (None, "other"):
                continue
            column = headings.setdefault(key, len(headings))
            row.cells += [""] * (len(headings) - len(row.cells))
            is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
            if is_names and role_of(key) == "platform":
                value = ",".join(value)
            if isinstance(value, bool | list | dict):
                row.faults[column] = (
                    f'"{key}" should be one text; a whole request goes to --request'
                )
            row.cells[column] = "" if value is None else str(value)
        sheet.add(row)
    if sheet.rows:
        sheet.rows.insert(0, Row(sheet.rows[0].number, list(headings)))
    return sheet


def _entries(file: GivenFile, text: str, sheet: Sheet) -> Iterator[tuple[int, Any]]:
    for line, value in json_values(file, re.sub(r"(?m)^# .*", "", text)):
        if not isinstance(value, list):
            yield line, value
        elif sheet.rows:
            raise file.problem(line, "this is an array; give one object or text per line")
        else:
            sheet.unit = "entry"
            yield from enumerate(value, 1)
