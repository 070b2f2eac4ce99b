"""Makes requests of the lists behind `--from-file`. docs/lists.md has the rules."""

import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from crawler.inputs.given import LARGEST_FILE_BYTES
from crawler.inputs.lists.datasets import dataset_named
from crawler.inputs.lists.targets import Targets
from crawler.inputs.request_file import extend
from crawler.models.plans import DEFAULT_PLATFORM
from crawler.models.requests import MOST_URLS
from crawler.models.rows import merged
from crawler.util.text import one_line

PART_ROWS = 10_000
_log = logging.getLogger("framecrawl")
_PART_BYTES = 8 * 2**20
_NOT_REPEATED = ("queries", "platform_queries", "query_extra", "urls")


def read_list(
    path: str | os.PathLike[str],
    request: Mapping[str, Any] | None = None,
    *,
    dataset: str | None = None,
    columns: str | Sequence[str] | None = None,
    say: Callable[[str], None] = _log.warning,
) -> Iterator[dict[str, Any]]:
    """Yield `request` with the list's targets: once, or for a long list once for each part.

    The whole list is checked before the first. `say` gets notes and progress.
    """
    names = columns.split(",") if isinstance(columns, str) else columns
    targets = Targets(say)
    targets.read(
        Path(path),
        None if dataset is None else dataset_named(dataset),
        [name.strip() for name in names] if names else None,
    )
    fields, urls = _with_queries(dict(request or {}), targets), targets.urls
    if (
        urls.rows <= (PART_ROWS if targets.has_ranges else MOST_URLS)
        and urls.size <= LARGEST_FILE_BYTES
    ):
        extend(fields, "urls", [json.loads(entry) for rows in urls.by_url() for entry in rows])
        yield fields
        return
    # The same list and options give the same ids, so a second run adds only what is missing.
    urls.hash.update(json.dumps(fields, sort_keys=True, default=str).encode())
    name = fields.get("job_id") or f"list-{urls.hash.hexdigest()[:12]}"
    fields["collection"] = fields.get("collection") or name
    say(f"{urls.rows:,} rows go to the collection '{one_line(str(fields['collection']))}'.")
    done = 0
    for number, entries in enumerate(_parts(urls.by_url()), 1):
        part = fields | {"job_id": f"{name}-{number:04}"}
        extend(part, "urls", json.loads(f"[{','.join(entries)}]"))
        yield part
        say(f"Part {number}: {(done := done + len(entries)):,} of {urls.rows:,} rows")
        fields = {key: value for key, value in fields.items() if key not in _NOT_REPEATED}


def _parts(videos: Iterator[list[str]]) -> Iterator[list[str]]:
    entries: list[str] = []
    size = 0
    for rows in videos:
        if entries and (len(entries) + len(rows) > PART_ROWS or size > _PART_BYTES):
            yield entries
            entries, size = [], 0
        entries += rows
        size += sum(map(len, rows))
    yield entries


def _with_queries(request: dict[str, Any], listed: Targets) -> dict[str, Any]:
    general = list(listed.queries.get(None, ()))
    extend(request, "queries", general)
    extend(request, "query_extra", {q: merged(rows) for q, rows in listed.query_extras.items()})
    own = request.get("platform_queries") or {}
    platforms = request.get("platforms") or [DEFAULT_PLATFORM]
    queries = request.get("queries") or []
    if not (isinstance(own, dict) and isinstance(platforms, list) and isinstance(queries, list)):
        return request  # for validation to report
    own, searched = dict(own), [str(name).strip().lower() for name in platforms]
    for platform, more in listed.queries.items():
        if platform is not None:
            # A platform's own queries replace the general ones, which must not get lost.
            shared = (general if platform in own else queries) if platform in searched else []
            extend(own, platform, [*shared, *more])
            request["platform_queries"] = own
    return request
