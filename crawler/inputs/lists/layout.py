"""Works out where a table's header is, and which of its columns hold targets and platforms."""

import re
from dataclasses import dataclass

from crawler.inputs.lists.rows import Row, Table, quoted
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
class Layout:
    rows: list[Row]
    targets: dict[int, Role]
    platform: int | None
    header: Row | None = None


def layout_of(table: Table, notes: list[str]) -> Layout:
    index = header_index(table)
    return _without_header(table, notes) if index is None else _below_header(table, index, notes)


def has_url(row: Row) -> bool:
    return bool(row.links) or any(map(looks_like_url, row.cells))


def header_index(table: Table) -> int | None:
    if table.is_keyed:
        return 0
    top = [(i, row) for i, row in enumerate(table.rows[: MOST_TITLE_ROWS + 1]) if not has_url(row)]
    headers = [(i, row) for i, row in top if _is_header(table, i)]
    # A title may be a heading too, as with 'Videos' above 'url,platform'.
    best = max(headers, key=lambda found: _weight(found[1]), default=None)
    return best[0] if best else None


def _weight(row: Row) -> tuple[bool, bool]:
    return sum(role_of(cell) is not None for cell in row.cells) > 1, any(map(is_certain, row.cells))


def _is_header(table: Table, index: int) -> bool:
    row, below = table.rows[index], table.rows[index + 1 : index + 50]
    columns = [column for column in row.filled if heads_targets(row.cells[column])]
    if not columns or any(map(names_platforms, row.cells)):
        return False
    if any(_weight(row)) or (index == 0 and not table.is_plain):
        return True
    if len(row.filled) > 1 and all(len(above.filled) == 1 for above in table.rows[:index]):
        return True
    is_marked = row.bold or row.cells[columns[0]].endswith(":")
    is_over_urls = bool(below) and all(map(has_url, below))
    return is_marked or (is_over_urls and not any(map(has_url, table.rows[:index])))


def _below_header(table: Table, index: int, notes: list[str]) -> Layout:
    header, titles = table.rows[index], table.rows[:index]
    is_long = len(header.filled) == 1 and len(titles) > _MOST_TITLES_OVER_ONE_COLUMN
    for row in titles:
        if is_long or looks_like_url(row.cells[row.filled[0]]):
            raise table.problem(
                row,
                f"this stands above the header on {table.unit} {header.number}, but may be a "
                "target; move it below, or start it with '# '",
            )
        notes.append(f"{table.place(row)}: skipped {_start(row)} as a title above the header.")
    rows = [row for row in table.rows[index + 1 :] if table.is_keyed or not _repeats(row, header)]
    targets: dict[int, Role] = {}
    for role in ("url", "query", "target"):
        targets |= dict.fromkeys(_columns(table, header, rows, role), role)
    certain = {column: role for column, role in targets.items() if is_certain(header.cells[column])}
    # Beside a full column of URLs, 'topic' or 'video' only describes them.
    full = [c for c, role in targets.items() if role == "url" and all(r.text(c) for r in rows)]
    if full or certain:
        targets = {
            c: role
            for c, role in targets.items()
            if c in certain
            or c in full
            or any(r.text(c) and not any(map(r.text, [*certain, *full])) for r in rows)
        }
    platform = next(iter(_columns(table, header, rows, "platform")), None)
    if platform is None:
        others = [c for c in header.filled if c not in targets]
        platform = next((c for c in others if _holds_platforms(rows, c)), None)
    return Layout(rows, targets, platform, header)


def _repeats(row: Row, header: Row) -> bool:
    return all(row.text(c).lower() == header.cells[c].lower() for c in header.filled)


def _columns(table: Table, header: Row, rows: list[Row], role: Role) -> list[int]:
    columns = [column for column in header.filled if role_of(header.cells[column]) == role]
    columns = [c for c in columns if is_certain(header.cells[c])] or columns
    if role == "platform":  # 'site' may as well be a place
        named = [c for c in columns if header.cells[c].lower().startswith("platform")]
        columns = named or [c for c in columns if _holds_platforms(rows, c)]
    if len(columns) > 1 and any(len({row.text(c) for c in columns} - {""}) > 1 for row in rows):
        first, second = (quoted(header.cells[column]) for column in columns[:2])
        raise table.problem(header, f"both {first} and {second} could be meant; rename one")
    return columns


def _without_header(table: Table, notes: list[str]) -> Layout:
    rows = table.rows
    used = sorted({column for row in rows for column in row.filled})
    with_urls = [c for c in used if any(row.link(c) or looks_like_url(row.text(c)) for row in rows)]
    platform = next(
        (c for c in reversed(used) if len(used) > 1 and _holds_platforms(rows, c)), None
    )
    candidates = [c for c in with_urls if c != platform] or [c for c in used if c != platform]
    if len(candidates) > 1:
        row = next((row for row in rows if len({*row.filled} & {*candidates}) > 1), rows[0])
        raise table.problem(
            row,
            "there are several columns, and no header names the one to read; "
            "head it 'url' or 'query', and any column of platforms 'platform'",
        )
    (column,) = candidates
    _refuse_a_title(table, column, platform)
    if len(used) > 1 + (platform is not None):
        for row in rows:
            if not (row.link(column) or looks_like_url(row.text(column))):
                raise table.problem(
                    row, f"{_start(row)} has no URL, unlike other rows; {_ADD_HEADER}"
                )
        notes.append(f"{table.name} has no header; the URLs in column {column + 1} were read.")
    elif len(rows) > 1 and not has_url(rows[0]) and platform is None:
        stands_out = rows[1].number > rows[0].number + 1 or all(map(has_url, rows[1:]))
        if stands_out or not table.is_plain:
            notes.append(
                f"{table.place(rows[0])}: {_start(rows[0])} is searched for, as there is no "
                "header; if it is a title, start it with '# '."
            )
    return Layout(rows, {column: "target"}, platform)


def _holds_platforms(rows: list[Row], column: int) -> bool:
    texts = {row.text(column) for row in rows} - {""}
    return bool(texts) and all(map(names_platforms, texts))


def _refuse_a_title(table: Table, column: int, platform: int | None) -> None:
    first, *rest = table.rows
    if has_url(first) or not rest:
        return
    for row in [] if table.is_plain else rest[:_MOST_TITLES_OVER_ONE_COLUMN]:
        if len(row.filled) == 1 and heads_targets(row.text(column)):
            raise table.problem(row, f"{_start(row)} could be a heading or a search; {_ADD_HEADER}")
    text = first.text(column)
    is_set_apart = len(rest) > 1 and (
        rest[0].number > first.number + 1 and rest[-1].number - rest[0].number == len(rest) - 1
    )
    is_over_urls = len(rest) > 1 and all(map(has_url, rest))
    if (
        role_of(text) is not None
        or text.endswith(":")
        or (is_set_apart and not table.is_plain)
        or re.fullmatch(r"[-=_*]{3,}", rest[0].text(column))
        or (first.bold and not rest[-1].bold)
        or (
            is_over_urls
            and (is_set_apart or not table.is_plain)
            and not (platform and first.text(platform))
        )
        or (
            platform is not None
            and not first.text(platform)
            and all(r.text(platform) for r in rest)
        )
    ):
        raise table.problem(first, f"{_start(first)} could be a heading or a search; {_ADD_HEADER}")


def _start(row: Row) -> str:
    return quoted(row.cells[row.filled[0]])
