"""The asyncio client."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from crawler.client.browsing import Browsing
from crawler.client.copies import CopyDetection
from crawler.client.exporting import Exporting
from crawler.client.housekeeping import Housekeeping
from crawler.client.watching import Watching
from crawler.db.health import require_writable
from crawler.db.paging import checked_limit, paged, parse_cursor
from crawler.db.queue import jobs, pacing, retries, workers
from crawler.db.views import reports
from crawler.errors import FramecrawlError, InvalidInputError, ServiceUnavailableError
from crawler.jobs import retrying, submitting
from crawler.jobs.reading import JobReader
from crawler.models.checks import Check
from crawler.models.keyframes import KeyframeOptions
from crawler.models.plans import plan_crawl
from crawler.models.preview import Preview
from crawler.models.requests import JobRequest, JobType, parse_request
from crawler.models.results import Job, JobList, JobOverview, JobStatus, Submission
from crawler.models.status import QUEUE_OF, ExtractProgress, PlatformProgress, Progress, Status
from crawler.storage.folders import expand_folders
from crawler.storage.user_files import require_readable
from crawler.util.text import one_line, plural

if TYPE_CHECKING:
    from crawler.jobs.context import Context

_POLL_S = 0.2
_log = logging.getLogger("framecrawl")


class AsyncClient(CopyDetection, Browsing, Watching, Exporting, Housekeeping):
    """Submits and inspects jobs. It runs no workers.

    It connects on first use, starting the embedded services where no URLs are set. Use it with
    `async with`, or call `close`. Warnings go to the `framecrawl` logger.
    """

    async def submit(self, request: JobRequest | Mapping[str, Any]) -> Submission:
        """Enqueue a request. If it extracts a whole crawl, the first child is returned."""
        return (await self.submit_all(request))[0]

    async def submit_all(self, request: JobRequest | Mapping[str, Any]) -> list[Submission]:
        """Like `submit`, but return every job that the request stands for."""
        parsed = submitting.parsed_with_warnings(request)
        submissions, wake_ups = await submitting.submit(
            await self._database(), self.settings, self._storage, parsed
        )
        await self._wake(wake_ups)
        return submissions

    async def preview(self, request: JobRequest | Mapping[str, Any]) -> Preview:
        """Search now, from this process, and return what the crawl would fetch. No job is made."""
        from crawler.jobs.crawl.preview import preview

        if (parsed := submitting.parsed_with_warnings(request)).source:
            raise InvalidInputError("Only a crawl has a dry run; an extract job fetches nothing.")
        plan = plan_crawl(parsed, cap_setting=self.settings.num_videos, now=datetime.now(UTC))
        async with self._crawling() as context:
            return await preview(context, plan, crawl_only=parsed.job_type == "crawl")

    async def extract(
        self,
        *paths: str | os.PathLike[str],
        job_id: str | None = None,
        video: str | None = None,
        keyframes: KeyframeOptions | Mapping[str, Any] | None = None,
        collection: str | None = None,
        webhook: str | None = None,
    ) -> list[Submission]:
        """Enqueue extract-only jobs for files and folders, a job, or a video ("PLATFORM:ID")."""
        if bool(paths) + (job_id is not None) + (video is not None) != 1:
            raise InvalidInputError("Say what to extract: files, or a job, or one video.")
        chosen: list[dict[str, str]] = []
        for file in expand_folders(paths):  # all are checked before any is enqueued
            chosen.append({"path": str(require_readable(file))})
        if job_id is not None:
            chosen.append({"job_id": job_id})
        if video is not None:
            platform, _, video_id = str(video).partition(":")
            if not (platform and video_id):
                raise InvalidInputError(
                    "Write the video as PLATFORM:ID, such as youtube:dQw4w9WgXcQ."
                )
            chosen.append({"platform": platform, "video_id": video_id})
        common = {"job_type": "extract", "keyframes": keyframes, "collection": collection}
        common["webhook"] = webhook
        return [job for s in chosen for job in await self.submit_all({**common, "source": s})]

    async def job(self, job_id: str, *, cursor: str | None = None, whole: bool = False) -> Job:
        """One job and its children. A list stops at 1,000 entries, unless `whole`."""
        async with (await self._database()).snapshot() as sql:
            await jobs.get(sql, job_id)
            return await JobReader(sql, self._storage, cursor=cursor, whole=whole).read(job_id)

    async def lineage(self, job_id: str, *, cursor: str | None = None, whole: bool = False) -> Job:
        """The tree that a job belongs to, from its root."""
        member = await jobs.get(await self._database(), job_id)
        return await self.job(member["parent_job_id"] or job_id, cursor=cursor, whole=whole)

    async def jobs(
        self,
        *,
        status: JobStatus | None = None,
        job_type: JobType | None = None,
        children: bool = False,
        limit: int | None = 50,
        cursor: str | None = None,
    ) -> JobList:
        """The newest jobs: roots, unless `children` or extract jobs are asked for."""
        rows = await reports.newest_jobs(
            await self._database(),
            status=status,
            job_type=job_type,
            roots_only=not children and job_type != "extract",
            before=parse_cursor(cursor).get("jobs"),
            limit=None if limit is None else checked_limit(limit) + 1,
        )
        rows, following = paged(rows, "jobs", limit)
        return JobList(
            jobs=[JobOverview(**row) for row in rows], next={"jobs": following} if following else {}
        )

    async def progress(self, job_id: str) -> Progress:
        async with (await self._database()).snapshot() as sql:
            await jobs.get(sql, job_id)
            job = await reports.overview(sql, job_id)
            platforms = await reports.platform_progress(sql, job_id)
            extraction = await reports.extract_progress(sql, job_id)
        return Progress(
            **job,
            platforms=[PlatformProgress(**row) for row in platforms],
            extraction=ExtractProgress(**extraction, keyframe_count=job["counts"]["keyframes"]),
        )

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
        async with (await self._database()).snapshot() as sql:
            queues = {name: await workers.queue_status(sql, t) for t, name in QUEUE_OF.items()}
            alive, pauses = await workers.alive(sql), await pacing.all_pauses(sql)
        warnings = [
            f"The {name} queue has {plural(waiting, 'job')} but no worker; "
            f"start `framecrawl up` or `framecrawl worker {job_type}`."
            for job_type, name in QUEUE_OF.items()
            if (queue := queues[name]).workers == 0
            and (waiting := queue.backlog + queue.waiting + queue.running)
        ]
        queue_error = None
        try:
            await self._queue().ping()
        except ServiceUnavailableError as error:
            warnings.insert(0, queue_error := str(error))
        return Status(
            queues=queues, workers=alive, pauses=pauses, warnings=warnings, queue_error=queue_error
        )

    async def doctor(
        self,
        *,
        live: bool = False,
        platforms: Sequence[str] = (),
        query: str | None = None,
        urls: Sequence[str] = (),
    ) -> list[Check]:
        """Check what a crawl depends on. `live` also tries the platforms and URLs for real."""
        from crawler.client.doctor import access, machine, services
        from crawler.client.doctor.live import try_platforms

        names = [name for names in platforms for name in names.split(",")]
        trial = parse_request(
            {"platforms": names, "queries": [one_line(query or "") or "nature"], "urls": urls}
        )
        try:
            status = await self.status()
            await require_writable(await self._database())
            checks = services.services(self.settings, status)
        except FramecrawlError as error:
            status, checks = None, [Check(name="database", status="failed", detail=str(error))]
        checks += await asyncio.to_thread(machine.disks, self.settings)
        checks.append(await asyncio.to_thread(machine.javascript_runtime))
        checks.append(machine.ytdlp_age(datetime.now(UTC).date()))
        checks += access.platforms(self.settings, status.pauses if status else [])
        if live and status:
            async with self._crawling() as context:
                checks += await try_platforms(
                    context, trial.platforms, trial.queries[0], trial.urls
                )
        return checks

    async def cancel(self, job_id: str) -> Job:
        """Cancel a job and its descendants. What has finished stays finished."""
        async with (await self._database()).transaction() as tx:
            cancelled = await jobs.cancel_tree(tx, job_id)
        with suppress(ServiceUnavailableError):  # a wake-up that stays behind does nothing
            await self._queue().withdraw(cancelled)
        return await self.job(job_id)

    async def retry(self, job_id: str, *, error_type: str | None = None) -> Job:
        """Reopen what failed or was cancelled in a job's tree, or only one type of failure."""
        reopened = await retrying.reopen(await self._database(), job_id, error_type)
        if not reopened:
            _log.warning("Nothing in this job is left to retry.")
        await self._wake(reopened)
        return await self.job(job_id)

    async def retry_all(self, error_type: str) -> list[Submission]:
        """Reopen every failure of one type, in all jobs, and return the jobs that will run."""
        db, submissions = await self._database(), []
        for job_id in await retries.roots_with(db, one_line(error_type)):
            await self._wake(reopened := await retrying.reopen(db, job_id, error_type))
            submissions += [
                Submission(job_id=job.job_id, job_type=job.job_type, status="pending")
                for job in reopened
            ]
        return submissions

    @asynccontextmanager
    async def _crawling(self) -> AsyncIterator["Context"]:
        """What a worker has, for reaching sites from this process under the shared limits."""
        from crawler.jobs.context import Context, Resources

        with closing(Resources(self.settings, await self._database(), self._queue())) as resources:
            yield Context(resources)
