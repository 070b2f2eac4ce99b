"""Reads the lists behind `--from-file`, as people save them. docs/lists.md has the rules."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from crawler.errors import InvalidInputError
from crawler.inputs.given import GivenFile, read_given
from crawler.inputs.lists.layout import ListColumns, header_index, layout_of
from crawler.inputs.lists.rows import RULE, Row, Sheet, quoted
from crawler.inputs.lists.text import read_text
from crawler.inputs.lists.vocabulary import Role, is_certain, names_platforms, platforms_in
from crawler.models.requests import LONGEST_PHRASE, MOST_PHRASES, MOST_URLS
from crawler.util.text import one_line, redact
from crawler.util.urls import clean_url, looks_like_url

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls file, or a workbook with a password",
    rb"%PDF-": "a PDF",
    rb"\x1f\x8b": "compressed",
    rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*(\{\\rtf|<\?xml|<html|<!doctype|<table)": "RTF, HTML or XML",
}
_FILE_NAME_AT_END = re.compile(r"\.\w{2,4}([?#]\S*)?$")
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?(:.*| \d+)?")


@dataclass
class Targets:
    """Dictionaries serve as sets that keep the order of the file."""

    urls: dict[str, None] = field(default_factory=dict)
    queries: dict[str | None, dict[str, None]] = field(default_factory=dict)
    """By platform; None for those that name no platform."""
    notes: list[str] = field(default_factory=list)
    """What was skipped or assumed, for the user to see."""

    def add_sheet(self, sheet: Sheet) -> None:
        layout = layout_of(sheet, self.notes)
        for row in layout.rows:
            try:
                self._add_row(sheet, layout, row)
            except ValueError as error:
                raise sheet.problem(row, str(error)) from None

    def _add_row(self, sheet: Sheet, layout: ListColumns, row: Row) -> None:
        if not sheet.is_keyed and _is_decoration(sheet, layout, row):
            self.notes.append(f"{sheet.place(row)}: skipped as a heading, a rule or a total.")
            return
        if layout.header and sheet.unit == "line" and any(row.cells[len(layout.header.cells) :]):
            raise ValueError("there are more cells than headings; quote any that holds a separator")
        columns = [column for column in layout.targets if row.text(column)]
        for column in (*columns, layout.platform):
            if column in row.faults:
                raise ValueError(row.faults[column])
        if not columns:
            self.notes.append(f"{sheet.place(row)}: skipped, since it has no URL or query.")
        if len({row.text(column) for column in columns}) > 1:
            self.notes.append(f"{sheet.place(row)}: has several targets, and each is crawled.")
        platforms = [] if layout.platform is None else platforms_in(row.text(layout.platform))
        for column in columns:
            if url := _url_in(row, column, layout.targets[column]):
                self._add_url(url)
            else:
                self._add_query(one_line(unicodedata.normalize("NFC", row.text(column))), platforms)

    def _add_url(self, url: str) -> None:
        self.urls[url] = None
        if len(self.urls) > MOST_URLS:
            raise ValueError(f"a job takes at most {MOST_URLS:,} URLs; split the list here")

    def _add_query(self, query: str, platforms: list[str]) -> None:
        if len(query) > LONGEST_PHRASE:
            raise ValueError(f"a query should be at most {LONGEST_PHRASE} characters long")
        if re.search(r"(?i)https?://", query):
            raise ValueError("a URL stands among other words; give it a line or a cell of its own")
        for platform in platforms or (None,):
            queries = self.queries.setdefault(platform, {})
            queries[query] = None
            if len(queries) > MOST_PHRASES:
                raise ValueError(
                    f"a job takes at most {MOST_PHRASES:,} queries; split the list here"
                )


def read_targets(path: Path) -> Targets:
    """Raises `InvalidInputError`, naming the line and the cause, for what is in doubt."""
    file = read_given(path)
    targets = Targets()
    for sheet in _sheets(file, targets.notes):
        if sheet.rows:
            targets.add_sheet(sheet)
    if not (targets.urls or targets.queries):
        targets.notes.append(f"{file.name} holds no URLs or queries.")
    return targets


def _sheets(file: GivenFile, notes: list[str]) -> list[Sheet]:
    if file.data.startswith(b"PK\x03\x04"):
        from crawler.inputs.lists.workbook import read_workbook  # openpyxl is slow to load

        return _sheets_with_lists(read_workbook(file, notes), notes)
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, file.data[:4096].replace(b"\0", b"")):  # UTF-16 has the zeros
            raise InvalidInputError(f"{file.name} is {kind}; save it as plain text, CSV or xlsx.")
    return [read_text(file, notes)]


def _sheets_with_lists(sheets: list[Sheet], notes: list[str]) -> list[Sheet]:
    """Among several sheets, one with neither a header nor URLs throughout is likely prose."""
    if len(sheets) < 2:
        return sheets
    lists = []
    for sheet in sheets:
        if header_index(sheet) is not None or all(r.has_url for r in sheet.rows[1:] or sheet.rows):
            lists.append(sheet)
        else:
            notes.append(f"{sheet.name}: skipped, since it has no 'url' or 'query' header.")
    if not lists:
        raise sheets[0].problem(
            sheets[0].rows[0], "no sheet has a header; put 'url' or 'query' above each list"
        )
    return lists


def _is_decoration(sheet: Sheet, layout: ListColumns, row: Row) -> bool:
    texts = [text for text in row.cells if text]
    is_footer = layout.header and not sheet.is_plain and row is layout.rows[-1]
    if is_footer and _TOTAL.fullmatch(texts[0]) and not any(map(names_platforms, texts)):
        return True
    return all(RULE.fullmatch(text) or is_certain(text) for text in texts)


def _url_in(row: Row, column: int, role: Role) -> str | None:
    text, link = row.text(column), row.links.get(column)
    if not looks_like_url(text):
        if link and role != "query":
            return _cleaned(link)
        return _cleaned(text) if role == "url" else None
    if " " in text and (text.count("://") > 1 or not _FILE_NAME_AT_END.search(text)):
        raise ValueError("a URL is followed by other words; remove them, or write spaces as %20")
    # Typing over a link leaves its old address behind it.
    if link and not _bare(link).startswith(_bare(text)):
        raise ValueError("a cell shows one URL and links to another; remove the link or the text")
    return _cleaned(link if link and text.endswith(("...", "…")) else text)


def _bare(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?", "", url.lower()).replace("%20", " ").rstrip("/.…")


def _cleaned(text: str) -> str:
    try:
        return clean_url(text)
    except ValueError as error:
        subject = "the URL" if "@" in text else quoted(redact(text))
        raise ValueError(f"{subject} {error}") from None
