"""Deletes old video files, sets of stills, jobs and logs. Provenance and what was seen stay."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from crawler.catalog.housekeeping.files import delete_condemned, sizes_of
from crawler.catalog.housekeeping.superseded import prune_sets
from crawler.db.catalog import pruning
from crawler.db.catalog.videos import LOCAL
from crawler.db.connection import Database, Row
from crawler.db.search import pictures
from crawler.errors import (
    DatabaseUnwritableError,
    DeletionRefusedError,
    InvalidInputError,
    ServiceUnavailableError,
)
from crawler.local.services.reserve import reserve_freed
from crawler.models.housekeeping import Pruned
from crawler.models.periods import parse_age
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.user_files import identify
from crawler.util.logs.files import log_folder, prune_logs

Connect = Callable[[], Awaitable[Database]]
"""Called late, since on a full disk the database may not start until something has gone."""

_BATCH = 1000  # videos, or jobs
_ENOUGH_MB = 32


async def prune(
    connect: Connect,
    settings: Settings,
    storage: Storage,
    older_than: str | timedelta | None,
    *,
    videos: bool,
    unextracted: bool,
    superseded: bool,
    jobs: bool,
    logs: bool,
    dry_run: bool,
) -> Pruned:
    if unextracted and not videos:
        raise InvalidInputError("`unextracted` only widens `videos`; set that too.")
    if not (videos or superseded or jobs or logs):
        raise InvalidInputError(
            "Say what to prune: videos, superseded, jobs, logs, or several of them."
        )
    if older_than is None and (videos or jobs or logs):
        raise InvalidInputError('Give `older_than` an age, such as "30d"; "0" is any age.')
    age = timedelta() if older_than is None else parse_age(older_than)
    report = Pruned(dry_run=dry_run)
    with deleting(settings):
        if logs:  # first, since it needs no database and makes room for one
            report.logs, report.log_bytes = await asyncio.to_thread(
                prune_logs, log_folder(settings.data_dir), age, dry_run=dry_run
            )
        if videos:
            await _prune_videos(connect, storage, age, report, unextracted=unextracted)
        if superseded:
            await prune_sets(await connect(), storage, age, report)
        if jobs:
            report.jobs = await _prune_jobs(db := await connect(), age, dry_run=dry_run)
            if report.jobs and not dry_run:
                await delete_condemned(db, storage)  # the zips of exports
    return report


async def _prune_videos(
    connect: Connect, storage: Storage, age: timedelta, report: Pruned, *, unextracted: bool
) -> None:
    deleted: dict[str, int] = {}
    while True:
        try:
            db = await connect()
            if deleted:
                await pruning.release_deleted(db, list(deleted))
            before = await pruning.moment_before(db, age)
            return await _release_videos(db, storage, before, report, unextracted=unextracted)
        except DatabaseUnwritableError as error:
            if deleted or report.dry_run or error.error_type != "disk_full":
                raise
            if not (deleted := await asyncio.to_thread(_delete_some_videos, storage, age)):
                raise
            report.videos += len(deleted)
            report.video_bytes += sum(deleted.values())


async def _release_videos(
    db: Database, storage: Storage, before: datetime, report: Pruned, *, unextracted: bool
) -> None:
    """Counts into `report`. Downloads without stills go only if `unextracted`."""
    after = report.kept_unextracted = 0
    while rows := await pruning.old_videos(db, before, after=after, limit=_BATCH):
        after = rows[-1]["id"]
        if not unextracted:
            report.kept_unextracted += sum(row["unextracted"] for row in rows)
            rows = [row for row in rows if not row["unextracted"]]
        rows = await asyncio.to_thread(_replaceable, rows, storage)
        sizes = await sizes_of(storage.videos, (row["path"] for row in rows))
        size_of = {row["id"]: size for row, size in zip(rows, sizes, strict=True)}
        refs = list(size_of)
        if not report.dry_run:
            async with db.transaction() as tx:
                refs = await pruning.release_files(tx, refs, before)
            with suppress(DeletionRefusedError):  # reported below, once all the rest is gone
                await delete_condemned(db, storage)
        report.videos += len(refs)
        report.video_bytes += sum(size_of[ref] for ref in refs)
    if not report.dry_run:
        await delete_condemned(db, storage)


def _replaceable(videos: list[Row], storage: Storage) -> list[Row]:
    return [v for v in videos if v["user_path"] is None or _original_remains(v, storage)]


def _original_remains(video: Row, storage: Storage) -> bool:
    """The copy of a user's file may go only while that file is another one, and unchanged."""
    original = Path(video["user_path"])
    try:
        is_the_copy = original.resolve() == (storage.videos.root / video["path"]).resolve()
        return not is_the_copy and identify(original)[0] == video["video_id"]
    except (OSError, InvalidInputError):
        return False


async def _prune_jobs(db: Database, age: timedelta, *, dry_run: bool) -> int:
    """Return how many jobs. A tree goes whole or not at all."""
    before = await pruning.moment_before(db, age)
    count = after = 0
    while trees := await pruning.old_trees(db, before, after=after, limit=_BATCH):
        after = trees[-1]["serial"]
        if dry_run:
            count += sum(tree["jobs"] for tree in trees)
            continue
        for root_ids in _in_batches(trees):
            async with db.transaction() as tx:
                count += await pruning.delete_trees(tx, root_ids, before)
    if not dry_run:
        await pictures.delete_unused(db)
    return count


def _in_batches(trees: list[Row]) -> list[list[str]]:
    batches: list[list[str]] = []
    jobs_left = 0
    for tree in trees:
        if tree["jobs"] > jobs_left:
            batches.append([])
            jobs_left = _BATCH
        batches[-1].append(tree["job_id"])
        jobs_left -= tree["jobs"]
    return batches


def _delete_some_videos(storage: Storage, older_than: timedelta) -> dict[str, int]:
    """The last resort, when a full disk keeps the database from saying what may go.

    It deletes just enough old downloads whose stills are on disk, and returns each path's size.
    The stills' folder also proves that a file is ours, and not a user's in the same VIDEO_DIR.
    """
    store = storage.videos
    deleted: dict[str, int] = {}
    files = [] if store.is_remote else [file for file in store.root.glob("*/*.*") if file.is_file()]
    for file in sorted(files, key=lambda file: file.stat().st_ctime):
        stat, path = file.stat(), file.relative_to(store.root)
        # Not the time of modification, which a site can set.
        is_old = time.time() - stat.st_ctime >= older_than.total_seconds()
        if not is_old or store.free_mb() >= _ENOUGH_MB:
            break
        stills = (storage.frames.root / path.with_suffix("")).glob("*/*")
        if path.parts[0] != LOCAL and any(stills):
            store.delete(str(path))
            deleted[str(path)] = stat.st_size
    return deleted


@contextmanager
def deleting(settings: Settings) -> Iterator[None]:
    """Frees the reserve, so that a full database can write, and explains errors of files."""
    try:
        with reserve_freed(settings.data_dir):
            yield
    except OSError as error:
        raise ServiceUnavailableError(
            f"Cannot remove {error.filename} ({error.strerror}); "
            "check the permissions there, and run this again.",
            error_type="storage_unavailable",
        ) from None
