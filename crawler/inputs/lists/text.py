"""Reads plain lines, CSV, TSV and JSON, of any length."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from crawler.inputs.given import LARGEST_FILE_BYTES, TOO_LONG, GivenFile
from crawler.inputs.json_text import json_values
from crawler.inputs.lists.datasets import looks_like_id
from crawler.inputs.lists.ranges import is_range
from crawler.inputs.lists.rows import Row, Sheet, is_commented_header, tidy
from crawler.inputs.lists.vocabulary import heads_targets, is_certain, names_platforms, role_of
from crawler.models.rows import as_text
from crawler.util.urls import looks_like_url

_DELIMITERS = "\t;,|"
_TABLE_SUFFIXES = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_SEPARATOR_LINE = re.compile(r'(?i)\s*"?sep=([^\w\n"])"?[,;\t ]*(?=\n|$)')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_SAMPLE_LINES = 200
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma is part of the cell
_ALSO_WORDS = ("web", "feed", "archive", "commons")
# The comments of yt-dlp's batch files. `#cats` is a hashtag.
_BATCH_COMMENT = re.compile(r"(?i)\s*(?:[;\]]|#\W*(?:https?:|www\.)|#\S+\.\w+/)")
_MAY_BE_COMMENT = re.compile(r"\s*#[^\s#]+\s+[^\s#]")

_JSON_START = re.compile(r"""\s*(\{\s*["']|\[\s*["{])""")
_JSON_BLOCK = 2**20


def read_text(file: GivenFile, notes: list[str], *, is_named: bool) -> Sheet:
    """A comma separates cells only where something shows that it does, such as named columns."""
    head, rest = _head_of(file)
    text, lines = "".join(head), chain(head, rest)
    if file.suffix in (".jsonl", ".ndjson", ".json") or _JSON_START.match(text):
        return _json(file, lines)
    if stated := _SEPARATOR_LINE.match(text):
        blanks = stated[0].count("\n") + 1
        return _split(file, chain(["\n"] * blanks, head[blanks:], rest), stated[1])
    sample = [line.rstrip("\n")[:10_000] for line in head if _has_content(line)]
    is_table = file.suffix in _TABLE_SUFFIXES
    splits = {mark: [_cells(line, mark) for line in sample] for mark in _DELIMITERS}
    if mark := next((m for m, rows in splits.items() if _has_header(rows, is_table)), None):
        return _split(file, lines, mark)
    if not is_table:
        sample = [_without_comment(line) for line in sample if not _BATCH_COMMENT.match(line)]
        splits = {mark: [_cells(line, mark) for line in sample] for mark in _DELIMITERS}
    others = [line for line in sample if not line.lstrip().startswith("#")]
    is_batch = bool(others) and all(map(looks_like_url, others))
    if any(map(is_certain, sample)) or (is_table and any(map(heads_targets, sample[:1]))):
        if is_table or any('"' in line and is_certain(line) for line in sample):
            return _split(file, lines, _NO_DELIMITER)
        return _lines(file, lines, notes, is_batch=False)
    if is_named or any(map(looks_like_id, sample)):
        wide = {m: sum(len(row) > 1 for row in rows) for m, rows in splits.items()}
        if wide[mark := max(wide, key=wide.__getitem__)] > len(sample) / 2:
            return _split(file, lines, mark)
    if mark := next((m for m, rows in splits.items() if _has_columns(rows, m)), None):
        return _split(file, lines, mark)
    if mark := next((m for m, rows in splits.items() if _has_platforms(rows)), None):
        sheet = _split(file, lines, mark)
        if not is_table:
            _require_platforms(sheet, mark)
            notes.append(f"{file.name} has no header, and was read as targets with platforms.")
        return sheet
    if is_table:
        everywhere = (m for m in "\t;" if all(len(row) > 1 for row in splits[m]))
        return _split(file, lines, next(everywhere, _TABLE_SUFFIXES[file.suffix]))
    return _lines(file, lines, notes, is_batch=is_batch)


def _head_of(file: GivenFile) -> tuple[list[str], Iterator[str]]:
    head: list[str] = []
    lines, wanted = file.lines(), _SAMPLE_LINES
    while wanted and len(head) < 500 * _SAMPLE_LINES and (line := next(lines, None)):
        head.append(line)
        wanted -= _has_content(line)
    return head, lines


def _has_content(line: str) -> bool:
    return bool(line.strip()) and (not line.startswith("# ") or is_commented_header(line))


def _without_comment(line: str) -> str:
    first, *rest = re.split(r" \s*#|\t\s*# ", line, maxsplit=1)
    return first if rest and looks_like_url(first) and not re.search(r"\s", first.strip()) else line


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
        or (looks_like_url(row[0]) and (" " in row[1] or not any(row[1:]) or is_range(*row[1:3])))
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


def _lines(file: GivenFile, lines: Iterable[str], notes: list[str], *, is_batch: bool) -> Sheet:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            if is_batch and _MAY_BE_COMMENT.match(line):
                notes.append(f"{file.name}, line {number}: skipped as a comment.")
            elif not _BATCH_COMMENT.match(line):
                yield Row(number, [_unquoted(_without_comment(line), file)])

    return Sheet(file.name, is_plain=True).fill(rows())


def _unquoted(line: str, file: GivenFile) -> str:
    """Quotes ask for an exact phrase, unless this may be CSV and it would have needed them."""
    if found := _QUOTED.fullmatch(line.strip()):
        is_escaped = file.suffix != ".txt" and re.search('[,"]', found[1])
        if is_escaped or looks_like_url(found[1]):
            return found[1].replace('""', '"')
    return line


def _split(file: GivenFile, lines: Iterable[str], mark: str) -> Sheet:
    # Strict reading notices a quote that never closes, but would also refuse a space after one.
    padded = re.compile(rf'("(?:[^"]|"")*+")(?:[ \xa0]+(?=\n|\Z|{re.escape(mark)}))?')
    tidied = (
        "\n" if line.startswith("# ") and line.count('"') % 2 else padded.sub(r"\1", line)
        for line in lines
    )

    def rows() -> Iterator[Row]:
        reader = csv.reader(tidied, delimiter=mark, skipinitialspace=True, strict=True)
        number = 1
        try:
            for cells in reader:
                yield Row(number, cells)
                number = reader.line_num + 1
        except csv.Error:
            cause = 'a quoted cell does not end where it should; write a quote inside one as ""'
            raise file.problem(number, cause) from None

    return Sheet(file.name).fill(rows())


def _json(file: GivenFile, lines: Iterable[str]) -> Sheet:
    """JSON Lines, or one array, as a table whose headings are the keys."""
    sheet, header = Sheet(file.name, is_keyed=True), Row(1, [])
    columns: dict[str, int] = {}

    def row_of(number: int, entry: Any) -> Row:
        fields = entry if isinstance(entry, dict) else {"url or query": entry}
        if isinstance(nested := fields.get("extra"), dict):  # as a request spells a row
            fields = nested | {key: value for key, value in fields.items() if key != "extra"}
        header.cells += [key for key in fields if key not in columns]
        columns.update((key, header.cells.index(key)) for key in fields.keys() - columns.keys())
        row = Row(number, [""] * len(columns))
        for key, value in fields.items():
            is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
            if is_names and role_of(key) == "platform":
                value = ",".join(value)
            if isinstance(value, bool | list | dict):
                fault = f'"{key}" should be one text; a whole request goes to --request'
                row.faults[columns[key]] = fault
            row.cells[columns[key]] = as_text(value)
        if not any(heads_targets(key) or "id" in key for key in fields):
            raise sheet.problem(row, 'this object has no "url" or "query"')
        return row

    if sheet.fill(row_of(*entry) for entry in _entries(file, lines, sheet)).rows:
        header.number = sheet.rows[0].number
        sheet.rows.insert(0, header)
    return sheet


def _entries(file: GivenFile, lines: Iterable[str], sheet: Sheet) -> Iterator[tuple[int, Any]]:
    values = (value for block in _blocks(file, lines) for value in json_values(file, *block))
    for count, (line, value) in enumerate(values):
        if not isinstance(value, list):
            yield line, value
        elif count:
            raise file.problem(line, "this is an array; give one object or text per line")
        else:
            sheet.unit = "entry"
            yield from enumerate(value, 1)


def _blocks(file: GivenFile, lines: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Text that holds whole values, with its first line."""
    block: list[str] = []
    size, first = 0, 1
    for number, line in enumerate(lines, 1):
        if (
            size > _JSON_BLOCK
            and line[0] in '{"'
            and block[-1].rstrip()[-1:] not in (",", "[", "{")
        ):
            yield "".join(block), first
            block, size, first = [], 0, number
        block.append("\n" if line.startswith("# ") else line)
        if (size := size + len(line)) > LARGEST_FILE_BYTES:
            raise file.problem(first, TOO_LONG)
    yield "".join(block), first
