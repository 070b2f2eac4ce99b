"""Works out where a table's header is, and what each of its columns holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from crawler.inputs.lists.datasets import (
    HOWTO100M,
    ID_HEADINGS,
    Dataset,
    advice_for_ids,
    looks_like_id,
    may_be_id,
)
from crawler.inputs.lists.ranges import Times, is_range, plain_heading
from crawler.inputs.lists.rows import RULE, Row, Sheet, quoted
from crawler.inputs.lists.vocabulary import (
    TARGET_ROLES,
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
    times: Times = field(default_factory=lambda: Times({}))


def batches_of(
    sheet: Sheet, notes: list[str], dataset: Dataset | None, names: list[str] | None
) -> Iterator[ListColumns]:
    """All the rows, some at a time. `dataset` and `names` are what the user has said of them."""
    index = _name_columns(sheet, notes, names) if names else header_index(sheet)
    if not names and (of_ids := _header_of_ids(sheet, index, dataset)) is not None:
        index = of_ids
    if index is None and dataset:
        index = _name_columns(sheet, notes, _columns_of(sheet, dataset))
    if index is None:
        yield (first := _without_header(sheet, notes))
        while rows := sheet.next_batch():
            yield replace(first, rows=rows)
        return
    header, rows = sheet.rows[index], sheet.rows[index + 1 :]
    _skip_titles(sheet, index, notes)
    while rows:
        yield _below_header(sheet, header, rows, dataset)
        rows = sheet.next_batch()


def _header_of_ids(sheet: Sheet, index: int | None, dataset: Dataset | None) -> int | None:
    """Where `video_id` is all that names a video, the dataset says which site's it is."""
    for place, row in enumerate(sheet.rows[: MOST_TITLE_ROWS + 1]):
        words = [*map(plain_heading, row.cells)]
        if place == index and not set(words) & {"video"}:
            return None
        for column, word in enumerate(words):
            if word not in ID_HEADINGS or row.has_url:
                continue
            if any(
                looks_like_id(below.text(column)) for below in sheet.rows[place + 1 : place + 50]
            ):
                if not (dataset or set(words) >= HOWTO100M):
                    raise sheet.problem(
                        row,
                        f"{quoted(row.cells[column])} may hold YouTube ids; if it does, add "
                        "--dataset youtube, or head it 'youtube_id'",
                    )
                row.cells[column] = "youtube_id"
                return place
    return None


def _columns_of(sheet: Sheet, dataset: Dataset) -> list[str]:
    row = sheet.rows[len(sheet.rows) // 2]
    for names in (header.split(",") for header in dataset.headers):
        if len(names) == row.filled[-1] + 1:
            return names
    raise sheet.problem(
        row,
        "this is not laid out as that dataset's lists are; name its columns with a flag such as "
        "--columns youtube_id,start,end,label",
    )


def _name_columns(sheet: Sheet, notes: list[str], names: list[str]) -> int:
    """Put a header above the first target, in place of any that the list has."""
    header = Row(sheet.rows[0].number, names)
    if sheet.is_keyed:
        raise sheet.problem(header, "JSON names its own columns; leave --columns out")
    if (column := next((c for c, name in enumerate(names) if heads_targets(name)), None)) is None:
        raise sheet.problem(header, "--columns should name one url, youtube_id or query")
    head = sheet.rows[: MOST_TITLE_ROWS + 1]
    targets = (n for n, row in enumerate(head) if row.is_url(column) or _is_id(row.text(column)))
    start = 0 if role_of(names[column]) in ("query", "target") else next(targets, 0)
    start = max(start, int(is_certain(head[0].text(column))))
    notes += [f"{sheet.place(row)}: skipped {row.start} as a heading." for row in head[:start]]
    sheet.rows[:start] = [header]
    return 0


def _is_id(text: str) -> bool:
    return may_be_id(text.lstrip("'=")) or text.startswith("#NAME")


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


def _skip_titles(sheet: Sheet, index: int, notes: list[str]) -> None:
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


def _below_header(
    sheet: Sheet, header: Row, rows: list[Row], dataset: Dataset | None
) -> ListColumns:
    rows = [row for row in rows if sheet.is_keyed or not _repeats(row, header)]
    targets: dict[int, Role] = {}
    for role in TARGET_ROLES:
        targets |= dict.fromkeys(_columns(sheet, header, rows, role), role)
    if not targets:
        raise sheet.problem(header, 'this object has no "url", "youtube_id" or "query"')
    # Beside a full column of URLs, 'topic', 'video' or an id only describes them.
    full = [c for c, role in targets.items() if role == "url" and all(r.text(c) for r in rows)]
    certain = [
        c for c in targets if is_certain(header.cells[c]) and not (full and targets[c] == "id")
    ]
    if main := [*certain, *full]:
        gaps = [row for row in rows if not any(map(row.text, main))]
        targets = {c: r for c, r in targets.items() if c in main or any(g.text(c) for g in gaps)}
    named = _columns(sheet, header, rows, "platform")
    others = (c for c in header.filled if c not in targets and _holds_platforms(rows, c))
    try:
        times = Times.under(header, rows, dataset.clip_s if dataset else None)
    except ValueError as error:
        raise sheet.problem(header, str(error)) from None
    return ListColumns(rows, targets, next(chain(named, others), None), header, times)


def _repeats(row: Row, header: Row) -> bool:
    return all(row.text(c).lower() == text.lower() for c, text in enumerate(header.cells) if text)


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
    _refuse_ids(sheet)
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
            "head it 'url' or 'query', and any column of platforms 'platform', or name the columns "
            "with --columns",
        )
    (column,) = candidates
    _refuse_a_title(sheet, column, platform)
    if len(used) > 1 + (platform is not None):
        for row in rows:
            if not row.is_url(column):
                raise sheet.problem(
                    row, f"{row.start} has no URL, unlike other rows; {_ADD_HEADER}"
                )
        _refuse_times(sheet, used)
        notes.append(
            f"{sheet.name} has no header; the URLs in column {column + 1} were read, and the other "
            "columns are kept under their numbers. --columns names them."
        )
        return ListColumns(rows, {column: "url"}, platform)
    if len(rows) > 1 and not rows[0].has_url and platform is None:
        stands_out = rows[1].number > rows[0].number + 1 or all(row.has_url for row in rows[1:])
        if stands_out or not sheet.is_plain:
            notes.append(
                f"{sheet.place(rows[0])}: {rows[0].start} is searched for, as there is no "
                "header; if it is a title, start it with '# '."
            )
    return ListColumns(rows, {column: "target"}, platform)


def _refuse_ids(sheet: Sheet) -> None:
    rows = [row for row in sheet.rows if not row.has_url]
    ids = [row for row in rows if looks_like_id(row.cells[row.filled[0]])]
    if ids and sum(may_be_id(row.cells[row.filled[0]]) for row in rows) > len(rows) / 2:
        advice = advice_for_ids([text for text in ids[0].cells if text])
        raise sheet.problem(ids[0], f"{ids[0].start} looks like a YouTube id; {advice}")


def _refuse_times(sheet: Sheet, used: list[int]) -> None:
    for a, b in pairwise(used):
        if all(is_range(row.text(a), row.text(b)) for row in sheet.rows):
            raise sheet.problem(
                sheet.rows[0],
                f"columns {a + 1} and {b + 1} may be a start and an end, but no header says so; "
                "name the columns with a flag such as --columns url,start,end,label",
            )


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
