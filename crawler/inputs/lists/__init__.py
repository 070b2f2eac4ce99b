"""Reads the lists behind `--from-file`, as people save them. docs/lists.md has the rules."""

from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.inputs.given import GivenFile, read_given
from crawler.inputs.lists.delimited import read_delimited
from crawler.inputs.lists.json_lines import is_json, read_json_lines
from crawler.inputs.lists.layout import has_url, header_index
from crawler.inputs.lists.rows import Table
from crawler.inputs.lists.targets import Targets

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls file, or a workbook with a password",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed",
}
_MARKUP = ("{\\rtf", "<?xml", "<html", "<!doctype", "<table")


def read_targets(path: Path) -> Targets:
    """Raises `InvalidInputError`, naming the line and the cause, for what is in doubt."""
    file = read_given(path)
    targets = Targets()
    for table in _tables(file, targets.notes):
        if table.rows:
            targets.add_table(table)
    if not (targets.urls or targets.queries):
        targets.notes.append(f"{file.name} holds no URLs or queries.")
    return targets


def _tables(file: GivenFile, notes: list[str]) -> list[Table]:
    if file.data.startswith(b"PK\x03\x04"):
        from crawler.inputs.lists.workbook import read_workbook

        return _sheets_with_lists(read_workbook(file, notes), notes)
    for start, kind in _OTHER_FORMATS.items():
        if file.data.startswith(start):
            raise _unreadable(file, kind)
    text = file.text()
    if text.lstrip()[:10].lower().startswith(_MARKUP):
        raise _unreadable(file, "RTF, HTML or XML")
    return [
        read_json_lines(file, text) if is_json(file, text) else read_delimited(file, text, notes)
    ]


def _unreadable(file: GivenFile, kind: str) -> InvalidInputError:
    return InvalidInputError(f"{file.name} is {kind}; save the list as plain text, CSV or xlsx.")


def _sheets_with_lists(sheets: list[Table], notes: list[str]) -> list[Table]:
    """Among several sheets, one with neither a header nor URLs throughout is likely prose."""
    if len(sheets) < 2:
        return sheets
    lists = []
    for sheet in sheets:
        if header_index(sheet) is not None or all(map(has_url, sheet.rows[1:] or sheet.rows)):
            lists.append(sheet)
        else:
            notes.append(f"{sheet.name}: skipped, since it has no 'url' or 'query' header.")
    if not lists:
        raise sheets[0].problem(
            sheets[0].rows[0], "no sheet has a header; put 'url' or 'query' above each list"
        )
    return lists
