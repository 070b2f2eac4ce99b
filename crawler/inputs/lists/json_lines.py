"""Reads JSON Lines, or one JSON array, as a table whose headings are the keys."""

import re
from collections.abc import Iterator
from typing import Any

from crawler.inputs.given import GivenFile
from crawler.inputs.json_text import json_values
from crawler.inputs.lists.rows import Row, Sheet
from crawler.inputs.lists.vocabulary import heads_targets, role_of

_START = re.compile(r"""\s*(\{\s*["']|\[\s*["{])""")


def is_json(file: GivenFile, text: str) -> bool:
    return file.suffix in (".jsonl", ".ndjson", ".json") or bool(_START.match(text))


def read_json_lines(file: GivenFile, text: str) -> Sheet:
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
