"""Turns the rows of a list into URLs and queries, with their ranges and columns."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from crawler.db.spool import Spool
from crawler.errors import InvalidInputError
from crawler.inputs.given import GivenFile, open_given
from crawler.inputs.lists.datasets import CLIP_NAME, Dataset, looks_like_id, url_of
from crawler.inputs.lists.layout import ListColumns, batches_of, header_index
from crawler.inputs.lists.ranges import Clip, names_of, require_short
from crawler.inputs.lists.rows import RULE, Row, Sheet, quoted
from crawler.inputs.lists.text import read_text
from crawler.inputs.lists.vocabulary import Role, is_certain, names_platforms, platforms_in, role_of
from crawler.models.requests import LONGEST_PHRASE, MOST_PHRASES
from crawler.models.rows import MOST_COLUMNS
from crawler.util.text import one_line, redact
from crawler.util.times import END_S, WHOLE, read_range
from crawler.util.urls import clean_url, looks_like_url

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls file, or a workbook with a password",
    rb"%PDF-": "a PDF",
    rb"\x1f\x8b": "compressed",
    rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*(\{\\rtf|<\?xml|<html|<!doctype|<table)": "RTF, HTML or XML",
}
_FILE_NAME_AT_END = re.compile(r"\.\w{2,4}([?#]\S*)?$")
_TOTAL = re.compile(r"(?i)(grand |sub)?totals?(:.*| \d+)?")
_YT_DLP_SEARCH = re.compile(r"ytsearch\w*:\s*")
_MOST_NOTES = 10
_PROGRESS_ROWS = 100_000


class Targets:
    """Raises `InvalidInputError`, naming the line and the cause, for what is in doubt."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self.urls = Spool()
        self.has_ranges = False
        self.queries: dict[str | None, dict[str, None]] = {}
        """By platform, or None. Dictionaries serve as sets that keep the order of the file."""
        self.query_extras: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
        self._notes: list[str] = []
        self._noted = self._read = 0

    def read(self, path: Path, dataset: Dataset | None, names: list[str] | None) -> None:
        with open_given(path) as file:
            for sheet in _sheets(file, self._notes, is_named=bool(dataset or names)):
                for batch in batches_of(sheet, self._notes, dataset, names) if sheet.rows else ():
                    self._add_batch(sheet, batch)
        if not (self.urls.rows or self.queries):
            self._notes.append(f"{file.name} holds no URLs or queries.")
        self._pass_on_notes()
        if self._noted > _MOST_NOTES:
            self._say(f"… and {self._noted - _MOST_NOTES:,} more such notes.")

    def _pass_on_notes(self) -> None:
        for note in self._notes[: max(_MOST_NOTES - self._noted, 0)]:
            self._say(note)
        self._noted += len(self._notes)
        self._notes.clear()

    def _add_batch(self, sheet: Sheet, layout: ListColumns) -> None:
        header, times = layout.header, layout.times.columns
        used = {*layout.targets, *(column for column, _ in times.values())}
        if layout.platform is not None and (
            not header
            or role_of(header.cells[layout.platform]) == "platform"
            or "query" in layout.targets.values()
        ):
            used.add(layout.platform)
        names = enumerate(names_of(header, max((len(row.cells) for row in layout.rows), default=0)))
        others = {column: name for column, name in names if column not in used}
        if times.keys() == {"start"} and not layout.times.clip_s and not self._read:
            self._notes.append(f"{sheet.name} has no end times, so ranges run to each video's end.")
        for row in layout.rows:
            try:
                self._add_row(sheet, layout, row, others)
            except ValueError as error:
                raise sheet.problem(row, str(error)) from None
        self._pass_on_notes()
        before, self._read = self._read, self._read + len(layout.rows)
        if before // _PROGRESS_ROWS < self._read // _PROGRESS_ROWS:
            self._say(f"Read {self._read // _PROGRESS_ROWS * _PROGRESS_ROWS:,} rows…")

    def _add_row(self, sheet: Sheet, layout: ListColumns, row: Row, others: dict[int, str]) -> None:
        if not sheet.is_keyed and _is_decoration(sheet, layout, row):
            self._notes.append(f"{sheet.place(row)}: skipped as a heading, a rule or a total.")
            return
        if layout.header and sheet.unit == "line" and any(row.cells[len(layout.header.cells) :]):
            raise ValueError("there are more cells than headings; quote any that holds a separator")
        columns = [column for column in layout.targets if row.text(column)]
        for column in (*columns, layout.platform):
            if column in row.faults:
                raise ValueError(row.faults[column])
        if not columns:
            self._notes.append(f"{sheet.place(row)}: skipped, since it has no URL or query.")
            return
        if len({row.text(column) for column in columns}) > 1:
            self._notes.append(f"{sheet.place(row)}: has several targets, and each is crawled.")
        extra = {name: text for column, name in others.items() if (text := row.text(column))}
        clips = layout.times.clips(row, extra)
        for _, own in clips:
            require_short(own)
            if len(own) > MOST_COLUMNS:
                raise ValueError(f"there are over {MOST_COLUMNS} columns; remove some")
        for column in columns:
            role, text = layout.targets[column], row.text(column)
            if role in ("id", "clip_name") and not looks_like_url(text):
                self._add_url(*_named_by_id(text, clips, layout.times.clip_s))
            elif url := _url_in(row, column, role):
                self._add_url(url, clips)
            else:
                self._add_query(sheet, layout, row, text, clips)

    def _add_url(self, url: str, clips: list[Clip]) -> None:
        for span, extra in clips:
            entry: dict[str, Any] = {"url": url} | ({"extra": extra} if extra else {})
            if span != WHOLE:
                entry["start_s"], entry["end_s"] = span
                self.has_ranges = True
            self.urls.add(url, entry if len(entry) > 1 else url)

    def _add_query(
        self, sheet: Sheet, layout: ListColumns, row: Row, text: str, clips: list[Clip]
    ) -> None:
        query = one_line(unicodedata.normalize("NFC", text))
        platforms = [] if layout.platform is None else platforms_in(row.text(layout.platform))
        if prefix := _YT_DLP_SEARCH.match(query):
            query, platforms = query[prefix.end() :], ["youtube"]
            self._notes.append(f"{sheet.place(row)}: read as a search on YouTube; -n sets its cap.")
        if len(query) > LONGEST_PHRASE:
            raise ValueError(f"a query should be at most {LONGEST_PHRASE} characters long")
        if re.search(r"(?i)https?://", query):
            raise ValueError("a URL stands among other words; give it a line or a cell of its own")
        if any(span != WHOLE for span, _ in clips):
            raise ValueError(f"{quoted(query)} has a range, and so should be a URL; see --columns")
        if looks_like_id(query):
            self._notes.append(
                f"{sheet.place(row)}: {quoted(query)} is searched for; if it is a YouTube id, "
                "write its URL, or add --dataset youtube."
            )
        if (extra := clips[0][1]) and extra not in self.query_extras[query]:
            self.query_extras[query].append(extra)
        for platform in platforms or (None,):
            queries = self.queries.setdefault(platform, {})
            queries[query] = None
            if len(queries) > MOST_PHRASES:
                raise ValueError(
                    f"a job takes at most {MOST_PHRASES:,} queries; split the list here"
                )


def _named_by_id(text: str, clips: list[Clip], clip_s: float | None) -> tuple[str, list[Clip]]:
    if not (named := CLIP_NAME.fullmatch(text.lstrip("'="))):
        return url_of(text), clips
    video_id, start, end = named.groups()
    span = read_range((start, end or (int(start) + clip_s if clip_s else END_S)))
    return url_of(video_id), [(span if own == WHOLE else own, extra) for own, extra in clips]


def _sheets(file: GivenFile, notes: list[str], *, is_named: bool) -> list[Sheet]:
    if file.head.startswith(b"PK\x03\x04"):
        from crawler.inputs.lists.workbook import read_workbook  # openpyxl is slow to load

        return _sheets_with_lists(read_workbook(file, notes), notes)
    for start, kind in _OTHER_FORMATS.items():
        if re.match(start, file.head[:4096].replace(b"\0", b"")):  # UTF-16 has the zeros
            raise InvalidInputError(f"{file.name} is {kind}; save it as plain text, CSV or xlsx.")
    return [read_text(file, notes, is_named=is_named)]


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
