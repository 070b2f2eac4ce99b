"""The asyncio client: a facade over `jobs` and `catalog`.

What only one method needs and is slow to import is imported there, so that commands start fast.
"""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crawler.catalog import browsing, curation
from crawler.catalog.housekeeping.prune import deleting, prune
from crawler.catalog.search.query import SearchQuery
from crawler.client.connections import Connections
from crawler.db.catalog import blocks, collections
from crawler.db.catalog.still_query import StillFilters, StillQuery
from crawler.db.connection import Database
from crawler.db.paging import checked_limit
from crawler.db.queue import events, jobs, retries
from crawler.errors import InvalidInputError, ServiceUnavailableError
from crawler.jobs import monitoring, submitting, watches
from crawler.jobs.index.submitting import catch_up
from crawler.jobs.reading import JobReader
from crawler.models.backups import Backup
from crawler.models.catalog import (
    Collection,
    CollectionList,
    Digest,
    Export,
    ExportFormat,
    ExportJob,
    Frame,
    FrameList,
    MatchList,
    VideoDetail,
    VideoList,
)
from crawler.models.curation import Curated, Curation
from crawler.models.housekeeping import BlockList, Forgotten, Pruned
from crawler.models.keyframes import KeyframeOptions
from crawler.models.periods import period_s
from crawler.models.plans import plan_crawl
from crawler.models.requests import JobRequest
from crawler.models.results import Job, JobList, JobStatus, Preview, Submission, Watch, WatchList
from crawler.models.search import SearchResult
from crawler.models.status import Check, Progress, Status, Update
from crawler.settings import Settings, load_settings
from crawler.storage.user_files import require_readable
from crawler.util.text import one_line

if TYPE_CHECKING:
    from crawler.catalog.search.searcher import Searcher

_POLL_S = 0.2
_log = logging.getLogger("framecrawl")


class AsyncClient(AbstractAsyncContextManager["AsyncClient"]):
    """Submits and inspects jobs. It runs no workers.

    It connects on first use, starting the embedded services where no URLs are set. Use it with
    `async with`, or call `close`. Warnings go to the `framecrawl` logger.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.connections = Connections(self.settings)
        self._database, self._storage = self.connections.database, self.connections.storage

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.connections.close()

    async def migrate(self) -> list[str]:
        """Return the migrations that connecting applied; any first call applies them."""
        await self._database()
        return self.connections.migrated

    async def submit(self, request: JobRequest | Mapping[str, Any]) -> Submission:
        """Enqueue a request. If it extracts a whole crawl, the first child is returned."""
        return (await self.submit_all(request))[0]

    async def submit_all(self, request: JobRequest | Mapping[str, Any]) -> list[Submission]:
        """Like `submit`, but return every job that the request stands for."""
        parsed = submitting.parsed_with_warnings(request)
        submissions, wake_ups = await submitting.submit(
            await self._database(), self.settings, self._storage, parsed
        )
        await self.connections.wake(wake_ups)
        return submissions

    async def submit_each(self, requests: Iterable[Mapping[str, Any]]) -> list[Submission]:
        """Enqueue what `read_list` yields. Parts of a list that were cancelled go on."""
        parts = [await self.submit(request) for request in requests]
        await self.connections.wake(
            await submitting.resume_cancelled(await self._database(), parts)
        )
        return parts

    async def preview(self, request: JobRequest | Mapping[str, Any]) -> Preview:
        """Search now, from this process, and return what the crawl would fetch. No job is made."""
        from crawler.jobs.crawl.preview import preview

        if (parsed := submitting.parsed_with_warnings(request)).source:
            raise InvalidInputError("Only a crawl has a dry run; an extract job fetches nothing.")
        plan = plan_crawl(parsed, cap_setting=self.settings.num_videos, now=datetime.now(UTC))
        async with self.connections.crawling() as context:
            return await preview(context, plan, crawl_only=parsed.job_type == "crawl")

    async def extract(
        self,
        *paths: str | os.PathLike[str],
        job_id: str | None = None,
        video: str | None = None,
        keyframes: KeyframeOptions | Mapping[str, Any] | None = None,
        subtitles: str | Sequence[str] | None = None,
        collection: str | None = None,
        webhook: str | None = None,
        index: bool | None = None,
        match: str | Mapping[str, Any] | None = None,
        new_job_id: str | None = None,
    ) -> list[Submission]:
        """Enqueue extract-only jobs for files and folders, a job, or a video ("PLATFORM:ID").

        With none of those, the whole `collection` is extracted again. `new_job_id` is the
        request's own `job_id`.
        """
        chosen = submitting.extract_sources(paths, job_id, video, collection)
        if new_job_id is not None and len(chosen) > 1:
            raise InvalidInputError("Each file gets a job of its own, so they cannot share an id.")
        common: dict[str, Any] = {
            "job_type": "extract",
            "keyframes": keyframes,
            "subtitles": subtitles,
            "collection": collection,
        }
        common |= {"webhook": webhook, "index": index, "match": match, "job_id": new_job_id}
        return [job for s in chosen for job in await self.submit_all({**common, "source": s})]

    async def job(self, job_id: str, *, cursor: str | None = None, whole: bool = False) -> Job:
        """One job and its children. A list stops at 1,000 entries, unless `whole`."""
        async with (await self._database()).snapshot() as sql:
            return await JobReader(sql, self._storage, cursor=cursor, whole=whole).read(job_id)

    async def lineage(self, job_id: str, *, cursor: str | None = None, whole: bool = False) -> Job:
        """The tree that a job belongs to, from its root."""
        member = await jobs.get(await self._database(), job_id)
        return await self.job(member["root_id"], cursor=cursor, whole=whole)

    async def jobs(
        self,
        *,
        status: JobStatus | None = None,
        job_type: str | None = None,
        children: bool = False,
        limit: int | None = 50,
        cursor: str | None = None,
    ) -> JobList:
        """The newest jobs: roots, unless `children` or extract jobs are asked for."""
        db = await self._database()
        return await monitoring.newest(db, status, job_type, children, limit, cursor)

    async def progress(self, job_id: str) -> Progress:
        return await monitoring.progress(await self._database(), job_id)

    async def follow(self, job_id: str) -> AsyncIterator[Progress]:
        """Yield a job's progress whenever it changes, until its whole tree has finished."""
        latest = await self.progress(job_id)
        yield latest
        while not latest.finished:
            await asyncio.sleep(_POLL_S)
            with suppress(ServiceUnavailableError):  # the job outlives an outage
                if (current := await self.progress(job_id)) != latest:
                    yield (latest := current)

    async def wait(self, job_id: str, *, timeout_s: float | None = None) -> Job:
        """Return the job once its whole tree has finished, or raise `TimeoutError`."""
        async with asyncio.timeout(timeout_s):
            async for _ in self.follow(job_id):
                pass
        return await self.job(job_id)

    async def status(self) -> Status:
        """Each queue's backlog and live workers, and what stands in the way of work."""
        return await monitoring.status(await self._database(), self.connections.queue())

    async def doctor(
        self,
        *,
        live: bool = False,
        platforms: Sequence[str] = (),
        query: str | None = None,
        urls: Sequence[str] = (),
    ) -> list[Check]:
        """Check what a crawl depends on. `live` also tries the platforms and URLs for real."""
        from crawler.client.doctor.checks import examine

        return await examine(self.connections, platforms, query, urls, live=live)

    async def update(self, *, nightly: bool = False) -> Update:
        """Bring yt-dlp and its helpers to the newest release or nightly. It needs no services."""
        from crawler.client.updating import update

        return await update(self.settings, nightly=nightly)

    async def cancel(self, job_id: str) -> Job:
        """Cancel a job and its descendants. What has finished stays finished."""
        if self.settings.event_stream:  # no worker may have run yet to say so
            await events.switch_on(await self._database())
        async with (await self._database()).transaction() as tx:
            cancelled = await jobs.cancel_tree(tx, job_id)
        with suppress(ServiceUnavailableError):  # a wake-up that stays behind does nothing
            await self.connections.queue().withdraw(cancelled)
        return await self.job(job_id)

    async def retry(self, job_id: str, *, error_type: str | None = None) -> Job:
        """Reopen what failed or was cancelled in a job's tree, or only one type of failure."""
        reopened = await submitting.reopen(await self._database(), job_id, error_type)
        if not reopened:
            _log.warning("Nothing in this job is left to retry.")
        await self.connections.wake(reopened)
        return await self.job(job_id)

    async def retry_all(self, error_type: str) -> list[Submission]:
        """Reopen every failure of one type, in all jobs, and return the jobs that will run."""
        db, submissions = await self._database(), []
        for job_id in await retries.roots_with(db, one_line(error_type)):
            await self.connections.wake(reopened := await submitting.reopen(db, job_id, error_type))
            submissions += [
                Submission(job_id=job.job_id, job_type=job.job_type, status="pending")
                for job in reopened
            ]
        return submissions

    async def collections(self) -> CollectionList:
        """Every name that videos are filed under, with counts and sizes."""
        rows = await collections.totals(await self._database())
        return CollectionList(collections=[Collection(**row) for row in rows])

    async def videos(
        self, /, *, limit: int | None = 100, cursor: str | None = None, **filters: Any
    ) -> VideoList:
        """The newest videos that match every filter given. The filters are those of `frames`."""
        query = StillQuery.parse(filters | {"limit": limit, "cursor": cursor})
        return await browsing.videos(await self._database_for(query), self._storage, query)

    async def video(self, platform: str, video_id: str) -> VideoDetail:
        """One video, with its shots and the jobs that found it."""
        return await browsing.video(await self._database(), self._storage, platform, video_id)

    async def frames(
        self, /, *, limit: int | None = 100, cursor: str | None = None, **filters: Any
    ) -> FrameList:
        """The stills that match every filter given: newest extraction first, each in time order.

        The filters, such as `job_id` and `collection`, are the fields of `StillFilters`.
        """
        query = StillQuery.parse(filters | {"limit": limit, "cursor": cursor})
        return await browsing.stills(await self._database_for(query), self._storage, query)

    async def frame(self, frame_id: str) -> Frame:
        row = await browsing.still_row(await self._database(), frame_id)
        return browsing.still_of(row, self._storage)

    async def curate(
        self,
        *frame_ids: str,
        rejected: bool | None = None,
        tags: Sequence[str] | None = None,
        add_tags: Sequence[str] = (),
        remove_tags: Sequence[str] = (),
    ) -> Curated:
        """Change stills and their copies. `tags` replaces all that they have."""
        change = {"rejected": rejected, "tags": tags, "add_tags": add_tags}
        wanted = Curation.parse(change | {"remove_tags": remove_tags, "frame_ids": frame_ids})
        return await curation.curate(await self._database(), self._storage.frames, wanted)

    async def reject(self, *frame_ids: str, undo: bool = False) -> Curated:
        """Keep stills and their copies out of exports, searches and lists. The files stay."""
        return await self.curate(*frame_ids, rejected=not undo)

    async def tag(self, name: str, *frame_ids: str, undo: bool = False) -> Curated:
        """Give stills and their copies a tag, or take it off."""
        added, removed = ([], [name]) if undo else ([name], [])
        return await self.curate(*frame_ids, add_tags=added, remove_tags=removed)

    async def index(
        self, *, job_id: str | None = None, collection: str | None = None
    ) -> list[Submission]:
        """Enqueue index jobs for the stills that lack vectors: all, or a job's or collection's."""
        filters = StillFilters.parse({"job_id": job_id, "collection": collection})
        submissions, wake_ups = await catch_up(await self._database(), filters)
        await self.connections.wake(wake_ups)
        return submissions

    async def search(
        self,
        text: str = "",
        /,
        *,
        image: str | os.PathLike[str] | bytes | None = None,
        **options: Any,
    ) -> SearchResult:
        """The stills that show some words, or the object in a picture, best first.

        `options` are the filters of `frames`, and `like`, `within`, `limit`, `per_video`,
        `min_score` and `cursor`. The models and vectors stay loaded for the next search.
        """
        query = SearchQuery.parse({"q": text} | options)
        if not (image is None or isinstance(image, bytes)):
            image = require_readable(Path(image), "a picture")
        return await self._searcher.search(await self._database(), query, image)

    async def _database_for(self, filters: StillFilters) -> Database:
        """The database, once it knows the stills that `about` means."""
        db = await self._database()
        if filters.about:
            await self._searcher.prepare_about(db, filters)
        return db

    @cached_property
    def _searcher(self) -> "Searcher":
        from crawler.catalog.search.searcher import Searcher

        return Searcher(self.settings, self._storage)

    async def similar(self, image: str | os.PathLike[str] | bytes, *, limit: int = 20) -> MatchList:
        """The videos and moments that a JPEG, PNG or WebP came from, best first.

        `image` is a path, or a file's content. This finds copies; `search` finds objects.
        """
        from crawler.catalog.copies.similar import sources_of

        source = image if isinstance(image, bytes) else require_readable(Path(image), "a picture")
        matches = await sources_of(await self._database(), source, limit=checked_limit(limit))
        return MatchList(matches=matches)

    async def export(
        self,
        /,
        out: str | os.PathLike[str],
        *,
        format: ExportFormat = "imagefolder",  # noqa: A002 - named as in the command
        splits: str | None = None,
        split_by: str | None = None,
        clips: bool = False,
        keep_duplicates: bool = False,
        since_last: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
        **filters: Any,
    ) -> Export:
        """Write the stills of a `collection` or `job_id` to a new folder, unless none is left.

        The filters are those of `frames`, but `keep_ai_opt_out` is off unless given. `splits` is
        spelled like "80/10/10". `split_by` names a list's column instead. `on_progress` is told
        the stills done, and their total.
        """
        from crawler.catalog.export.run import Exporter

        wanted = StillFilters.parse({"keep_ai_opt_out": False} | filters)
        options = splits, keep_duplicates, since_last, on_progress, split_by
        exporter = Exporter(self._storage.frames, wanted, format, *options)
        with exporter.clipping(self._storage, self.settings, wanted=clips):
            return await exporter.run(await self._database_for(wanted), out)

    async def start_export(self, /, **request: Any) -> ExportJob:
        """Enqueue an export to a zip. It takes the options of `export`, and any filters or none."""
        from crawler.catalog.export.request import ExportRequest
        from crawler.jobs.export.submitting import submit

        job, wake_ups = await submit(
            await self._database(), self._storage, ExportRequest.parse(request)
        )
        await self.connections.wake(wake_ups)
        return job

    async def export_job(self, export_id: str) -> ExportJob:
        from crawler.jobs.export.submitting import read

        return await read(await self._database(), export_id)

    async def digest(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        video: str | None = None,
        out: str | os.PathLike[str],
        frames: int = 16,
        subtitles: str = "original",
        max_side: int | None = None,
    ) -> Digest:
        """Write the stills and speech of a held video ("PLATFORM:ID"), or of a file."""
        from crawler.catalog.digest import Digester

        digester = Digester(frames, subtitles, max_side, self.settings.extract_timeout_s)
        if file is not None and video is None:
            return await digester.write(Path(file), out)
        if video is not None and file is None:
            return await digester.write((await self._database(), self._storage, video), out)
        raise InvalidInputError("Say what to digest: either a file or a video.")

    async def prune(
        self,
        *,
        older_than: str | timedelta | None = None,
        videos: bool = False,
        unextracted: bool = False,
        superseded: bool = False,
        jobs: bool = False,
        logs: bool = False,
        dry_run: bool = False,
    ) -> Pruned:
        """Delete old video files, finished job trees, log files or `superseded` sets of stills.

        Downloads with no stills yet stay, unless `unextracted`. Only `superseded` needs no age.
        """
        return await prune(
            self._database,
            self.settings,
            self._storage,
            older_than,
            videos=videos,
            unextracted=unextracted,
            superseded=superseded,
            jobs=jobs,
            logs=logs,
            dry_run=dry_run,
        )

    async def forget(
        self, video: str | None = None, *, creator: str | None = None, dry_run: bool = False
    ) -> Forgotten:
        """Remove and block a video (its URL, or "PLATFORM:ID") or a creator ("PLATFORM:NAME")."""
        from crawler.catalog.housekeeping.forget import forget, resolve
        from crawler.events.messages import end_jobs_of

        with deleting(self.settings):
            db = await self._database()
            target = await resolve(db, self.settings, video, creator)
            return await forget(db, self._storage, target, dry_run=dry_run, end_jobs=end_jobs_of)

    async def blocks(self) -> BlockList:
        """What `forget` keeps out, newest first."""
        return BlockList(blocks=await blocks.listed(await self._database()))

    async def lift_block(
        self, video: str | None = None, *, creator: str | None = None
    ) -> BlockList:
        """Let a forgotten video or creator be crawled again, and return the blocks that went."""
        from crawler.catalog.housekeeping.forget import lift_block

        return await lift_block(await self._database(), self.settings, video, creator)

    async def backup(
        self, file: str | os.PathLike[str], *, on_progress: Callable[[int, int], None] | None = None
    ) -> Backup:
        """Write the database and its files, as of one moment, to a new file. Workers may run.

        `on_progress` is told the files done, and their total.
        """
        from crawler.catalog.backup.saving import save

        await self._database()
        url = self.connections.database_url
        return await save(url, self.settings, self._storage, Path(file), on_progress)

    async def restore(
        self, file: str | os.PathLike[str], *, on_progress: Callable[[int, int], None] | None = None
    ) -> Backup:
        """Fill an empty library from a backup. Nothing but this client may be using it."""
        from crawler.catalog.backup.restoring import restore

        await self.close()  # the next call connects again
        return await restore(self.settings, self._storage, Path(file), on_progress)

    async def add_watch(
        self, name: str, request: JobRequest | Mapping[str, Any], *, every: str | timedelta
    ) -> Watch:
        """Crawl now, and again after each period. Adding the same watch again changes nothing."""
        every_s, parsed = period_s(every), submitting.parsed_with_warnings(request)
        db = await self._database()
        watch, wake_ups = await watches.add(db, self.settings, self._storage, name, parsed, every_s)
        await self.connections.wake(wake_ups)
        return watch

    async def watches(self) -> WatchList:
        """Every watch, by name, with its latest firing."""
        async with (await self._database()).snapshot() as sql:
            return WatchList(watches=await watches.read(sql, self._storage))

    async def run_watch(self, name: str) -> Submission:
        """Fire now, leaving the schedule alone. If a firing is unfinished, return that one."""
        submission, wake_ups = await watches.fire_now(await self._database(), name)
        await self.connections.wake(wake_ups)
        return submission

    async def pause_watch(self, name: str) -> Watch:
        """Stop firing. A firing that is under way goes on."""
        return await watches.set_paused(await self._database(), self._storage, name, paused=True)

    async def resume_watch(self, name: str) -> Watch:
        """Fire on schedule again, and once at the start if a firing was missed."""
        return await watches.set_paused(await self._database(), self._storage, name, paused=False)

    async def remove_watch(self, name: str) -> Watch:
        """Delete a watch, and return it. Its jobs and its collection stay."""
        return await watches.remove(await self._database(), self._storage, name)
