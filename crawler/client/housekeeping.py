"""The client's ways to delete: `prune`, `forget`, and the blocks that `forget` leaves."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from crawler.catalog.housekeeping.prune import delete_some_videos, prune_jobs, prune_videos
from crawler.client.base import Connected
from crawler.db.catalog import blocks, pruning
from crawler.errors import (
    DatabaseUnwritableError,
    InvalidInputError,
    NotFoundError,
    ServiceUnavailableError,
)
from crawler.local.services.reserve import reserve_freed
from crawler.models.housekeeping import BlockList, Forgotten, Pruned
from crawler.models.periods import parse_age
from crawler.util.logs.files import log_folder, prune_logs

if TYPE_CHECKING:
    from crawler.catalog.housekeeping.targets import Target


class Housekeeping(Connected):
    async def prune(
        self,
        *,
        older_than: str | timedelta,
        videos: bool = False,
        unextracted: bool = False,
        jobs: bool = False,
        logs: bool = False,
        dry_run: bool = False,
    ) -> Pruned:
        """Delete old video files, finished job trees or log files. Stills and provenance stay.

        So do downloads that have no stills yet, unless `unextracted`.
        """
        if unextracted and not videos:
            raise InvalidInputError("`unextracted` only widens `videos`; set that too.")
        if not (videos or jobs or logs):
            raise InvalidInputError("Say what to prune: videos, jobs, logs, or several of them.")
        age = parse_age(older_than)
        report = Pruned(dry_run=dry_run)
        with _file_errors_explained(), reserve_freed(self.settings.data_dir):
            if logs:  # first, since it needs no database and makes room for one
                report.logs, report.log_bytes = await asyncio.to_thread(
                    prune_logs, log_folder(self.settings.data_dir), age, dry_run=dry_run
                )
            if videos:
                await self._prune_videos(age, report, unextracted=unextracted)
            if jobs:
                db = await self._database()
                before = await pruning.moment_before(db, age)
                report.jobs = await prune_jobs(db, before, dry_run=dry_run)
        return report

    async def forget(
        self, video: str | None = None, *, creator: str | None = None, dry_run: bool = False
    ) -> Forgotten:
        """Remove and block a video (its URL, or "PLATFORM:ID") or a creator ("PLATFORM:NAME")."""
        from crawler.catalog.housekeeping.forget import forget

        with _file_errors_explained(), reserve_freed(self.settings.data_dir):
            target = await self._target(video, creator)
            return await forget(await self._database(), self._storage, target, dry_run=dry_run)

    async def blocks(self) -> BlockList:
        """What `forget` keeps out, newest first."""
        return BlockList(blocks=await blocks.listed(await self._database()))

    async def lift_block(
        self, video: str | None = None, *, creator: str | None = None
    ) -> BlockList:
        """Let a forgotten video or creator be crawled again, and return the blocks that went."""
        target = await self._target(video, creator)
        if lifted := await blocks.lift(await self._database(), target.block):
            return BlockList(blocks=lifted)
        raise NotFoundError("There is no such block; `framecrawl blocks` lists them.")

    async def _prune_videos(self, age: timedelta, report: Pruned, *, unextracted: bool) -> None:
        storage = self._storage
        deleted: dict[str, int] = {}
        while True:
            try:
                db = await self._database()
                if deleted:
                    await pruning.release_deleted(db, list(deleted))
                before = await pruning.moment_before(db, age)
                return await prune_videos(db, storage, before, report, unextracted=unextracted)
            except DatabaseUnwritableError as error:
                if deleted or report.dry_run or error.error_type != "disk_full":
                    raise
                if not (deleted := await asyncio.to_thread(delete_some_videos, storage, age)):
                    raise
                report.videos += len(deleted)
                report.video_bytes += sum(deleted.values())

    async def _target(self, video: str | None, creator: str | None) -> "Target":
        from crawler.catalog.housekeeping.targets import resolve
        from crawler.platforms.registry import Registry

        return await resolve(await self._database(), Registry(self.settings), video, creator)


@contextmanager
def _file_errors_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ServiceUnavailableError(
            f"Cannot remove {error.filename} ({error.strerror}); "
            "check the permissions there, and run this again.",
            error_type="storage_unavailable",
        ) from None
