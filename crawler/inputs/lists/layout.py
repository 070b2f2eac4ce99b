"""Works out where a table's header is, and which of its columns hold targets and platforms."""

from dataclasses import dataclass
from itertools import chain

from crawler.inputs.lists.rows import RULE, Row, Sheet, quoted
from crawler.inputs.lists.vocabulary import (
    Role,
    heads_targets,
    is_certain,
    names_platforms,
    role_of,
)
from crawler.util.urls import looks_like_url

MOST_TITLE_ROWS = 20

_MOST_TITLES_OVER_ONE_COLUMN = 4
_ADD_HEADER = "put a header such as 'url' or 'query' directly above the first target"


@dataclass(frozen=True)
class ListColumns:
    rows: list[Row]
    targets: dict[int, Role]
    platform: int | None
    header: Row | None = None


def layout_of(sheet: Sheet, notes: list[str]) -> ListColumns:
    index = header_index(sheet)
    return _without_header(sheet, notes) if index is None else _below_header(sheet, index, notes)


def header_index(sheet: Sheet) -> int | None:
    if sheet.is_keyed:
        return 0
    headers = (i for i in range(len(sheet.rows))[: MOST_TITLE_ROWS + 1] if _is_header(sheet, i))
    # A title may be a heading too, as with 'Videos' above 'url,platform'.
    return max(headers, key=lambda index: _weight(sheet.rows[index]), default=None)


def _weight(row: Row) -> tuple[bool, bool]:
    return sum(role_of(cell) is not None for cell in row.cells) > 1, any(map(is_certain, row.cells))


def _is_header(sheet: Sheet, index: int) -> bool:
    row, below = sheet.rows[index], sheet.rows[index + 1 : index + 50]
    columns = [column for column in row.filled if heads_targets(row.cells[column])]
    if not columns or row.has_url or any(map(names_platforms, row.cells)):
        return False
    if any(_weight(row)) or (index == 0 and not sheet.is_plain):
        return True
    if len(row.filled) > 1 and all(len(above.filled) == 1 for above in sheet.rows[:index]):
        return True
    is_marked = row.bold or row.cells[columns[0]].endswith(":")
    is_over_urls = bool(below) and all(row.has_url for row in below)
    return is_marked or (is_over_urls and not any(row.has_url for row in sheet.rows[:index]))


def _below_header(sheet: Sheet, index: int, notes: list[str]) -> ListColumns:
    header, titles = sheet.rows[index], sheet.rows[:index]
    is_long = len(header.filled) == 1 and len(titles) > _MOST_TITLES_OVER_ONE_COLUMN
    for row in titles:
        if is_long or looks_like_url(row.cells[row.filled[0]]):
            raise sheet.problem(
                row,
                f"this stands above the header on {sheet.unit} {header.number}, but may be a "
                "target; move it below, or start it with '# '",
            )
        notes.append(f"{sheet.place(row)}: skipped {row.start} as a title above the header.")
    rows = [row for row in sheet.rows[index + 1 :] if sheet.is_keyed or not _repeats(row, header)]
    targets: dict[int, Role] = {}
    for role in ("url", "query", "target"):
        targets |= dict.fromkeys(_columns(sheet, header, rows, role), role)
    certain = [column for column in targets if is_certain(header.cells[column])]
    # Beside a full column of URLs, 'topic' or 'video' only describes them.
    full = [c for c, role in targets.items() if role == "url" and all(r.text(c) for r in rows)]
    if main := [*certain, *full]:
        gaps = [row for row in rows if not any(map(row.text, main))]
        targets = {c: r for c, r in targets.items() if c in main or any(g.text(c) for g in gaps)}
    named = _columns(sheet, header, rows, "platform")
    others = (c for c in header.filled if c not in targets and _holds_platforms(rows, c))
    return ListColumns(rows, targets, next(chain(named, others), None), header)


def _repeats(row: Row, header: Row) -> bool:
    return all(row.text(c).lower() == header.cells[c].lower() for c in header.filled)


def _columns(sheet: Sheet, header: Row, rows: list[Row], role: Role) -> list[int]:
    columns = [column for column in header.filled if role_of(header.cells[column]) == role]
    columns = [c for c in columns if is_certain(header.cells[c])] or columns
    if role == "platform":  # 'site' may as well be a place
        named = [c for c in columns if header.cells[c].lower().startswith("platform")]
        columns = named or [c for c in columns if _holds_platforms(rows, c)]
    if len(columns) > 1 and any(len({row.text(c) for c in columns} - {""}) > 1 for row in rows):
        first, second = (quoted(header.cells[column]) for column in columns[:2])
        raise sheet.problem(header, f"both {first} and {second} could be meant; rename one")
    return columns


def _without_header(sheet: Sheet, notes: list[str]) -> ListColumns:
    rows = sheet.rows
    used = sorted({column for row in rows for column in row.filled})
    with_urls = [c for c in used if any(row.is_url(c) for row in rows)]
    platform = next(
        (c for c in reversed(used) if len(used) > 1 and _holds_platforms(rows, c)), None
    )
    candidates = [c for c in with_urls if c != platform] or [c for c in used if c != platform]
    if len(candidates) > 1:
        row = next((row for row in rows if len({*row.filled} & {*candidates}) > 1), rows[0])
        raise sheet.problem(
            row,
            "there are several columns, and no header names the one to read; "
            "head it 'url' or 'query', and any column of platforms 'platform'",
        )
    (column,) = candidates
    _refuse_a_title(sheet, column, platform)
    if len(used) > 1 + (platform is not None):
        for row in rows:
            if not row.is_url(column):
                raise sheet.problem(
                    row, f"{row.start} has no URL, unlike other rows; {_ADD_HEADER}"
                )
        notes.append(f"{sheet.name} has no header; the URLs in column {column + 1} were read.")
    elif len(rows) > 1 and not rows[0].has_url and platform is None:
        stands_out = rows[1].number > rows[0].number + 1 or all(row.has_url for row in rows[1:])
        if stands_out or not sheet.is_plain:
            notes.append(
                f"{sheet.place(rows[0])}: {rows[0].start} is searched for, as there is no "
                "header; if it is a title, start it with '# '."
            )
    return ListColumns(rows, {column: "target"}, platform)


def _holds_platforms(rows: list[Row], column: int) -> bool:
    texts = {row.text(column) for row in rows} - {""}
    return bool(texts) and all(map(names_platforms, texts))


def _refuse_a_title(sheet: Sheet, column: int, platform: int | None) -> None:
    first, *rest = sheet.rows
    if first.has_url or not rest:
        return
    for row in [] if sheet.is_plain else rest[:_MOST_TITLES_OVER_ONE_COLUMN]:
        if len(row.filled) == 1 and heads_targets(row.text(column)):
            raise sheet.problem(row, f"{row.start} could be a heading or a search; {_ADD_HEADER}")
    text = first.text(column)
    is_set_apart = len(rest) > 1 and (
        rest[0].number > first.number + 1 and rest[-1].number - rest[0].number == len(rest) - 1
    )
    is_over_urls = len(rest) > 1 and all(row.has_url for row in rest)
    has_platform = platform is not None and first.text(platform)
    if (
        role_of(text) is not None
        or text.endswith(":")
        or (is_set_apart and not sheet.is_plain)
        or RULE.fullmatch(rest[0].text(column))
        or (first.bold and not rest[-1].bold)
        or (is_over_urls and (is_set_apart or not sheet.is_plain) and not has_platform)
        or (platform is not None and not has_platform and all(r.text(platform) for r in rest))
    ):
        raise sheet.problem(first, f"{first.start} could be a heading or a search; {_ADD_HEADER}")
