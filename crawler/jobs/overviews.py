"""Jobs as the web UI shows them. The cost of each call does not grow with the size of a crawl."""

from datetime import datetime

from pydantic import BaseModel

from crawler.db.connection import Database, Row, Sql
from crawler.db.paging import paged, parse_cursor
from crawler.db.queue import jobs
from crawler.db.views import board, reports, timeline
from crawler.db.views.progress import extract_progress, index_progress, platform_progress
from crawler.jobs.kinds import child_kinds
from crawler.jobs.reading import webhooks_of
from crawler.models.results import (
    Attempt,
    Failure,
    JobOverview,
    JobStatus,
    Search,
    ShownText,
    Webhook,
)
from crawler.models.status import ExtractProgress, IndexProgress, PlatformProgress

JOBS_PER_PAGE = 30
VIDEOS_PER_PAGE = 20
LIST_LENGTH = 20


class JobCard(JobOverview):
    platforms: list[str]
    steps: int
    steps_done: int
    cover_frame_id: str | None


class Timed(BaseModel):
    started_at: datetime | None
    ended_at: datetime | None


class TimedPlatform(PlatformProgress, Timed):
    pass


class VideoJob(Timed):
    job_id: str
    job_type: str
    status: str
    keyframe_count: int | None
    cover_frame_id: str | None


class TimedDownload(Timed):
    key: int | None
    platform: str
    title: ShownText
    status: str = "completed"


class Branch(TimedDownload):
    """A video that a job holds, and its extractions."""

    video_id: str
    duration_s: float | None
    is_new: bool | None
    partial: bool
    notes: list[str]
    video_jobs: list[VideoJob]
    # A job that is not split extracts by itself.
    own_extraction: str | None
    extracted_at: datetime | None
    keyframe_count: int | None
    cover_frame_id: str | None


class JobSheet(BaseModel):
    """One job, with a page of its tree and the start of each of its lists."""

    job: JobCard
    root: JobCard
    partial: bool
    platforms: list[TimedPlatform]
    dead_urls: int
    extraction: ExtractProgress
    indexing: IndexProgress
    branches: list[Branch]
    next_branches: str | None
    loose_downloads: list[TimedDownload]
    failures: list[Failure]
    searches: list[Search]
    attempts: list[Attempt]
    webhooks: list[Webhook]


async def job_cards(
    db: Database,
    *,
    kind: str | None = None,
    tree_status: JobStatus | None = None,
    cursor: str | None = None,
) -> tuple[list[JobCard], str | None]:
    """The newest roots, or extract jobs if those are asked for, and the next page's cursor."""
    before = parse_cursor(cursor).get("jobs")
    async with db.snapshot() as sql:
        job_ids = await board.newest_job_ids(
            sql,
            child_kinds(),
            kind=kind,
            tree_status=tree_status,
            before=before,
            limit=JOBS_PER_PAGE + 1,
        )
        rows, following = paged(await reports.overviews(sql, job_ids), "jobs", JOBS_PER_PAGE)
        return await _cards(sql, rows), following


async def job_sheet(db: Database, job_id: str, *, cursor: str | None = None) -> JobSheet:
    after = parse_cursor(cursor).get("videos", 0)
    async with db.snapshot() as sql:
        root_id = (await jobs.get(sql, job_id))["root_id"]
        rows = await reports.overviews(sql, [job_id, root_id])
        cards = {card.job_id: card for card in await _cards(sql, rows)}
        job = cards[job_id]
        branches, following = await _branches(sql, job, root_id, after)
        loose = await timeline.loose_downloads(
            sql, job_id, running=job.status == "running", limit=LIST_LENGTH
        )
        failures = await reports.failures(sql, job_id, after=0, limit=LIST_LENGTH)
        searches = await reports.searches(sql, root_id, after=0, limit=LIST_LENGTH)
        attempts = await reports.attempts(sql, [job_id], latest=LIST_LENGTH)
        return JobSheet(
            job=job,
            root=cards[root_id],
            partial=any(branch.partial for branch in branches)
            or await reports.has_partial_video(sql, job_id),
            platforms=await _platform_runs(sql, job),
            dead_urls=await timeline.dead_urls(sql, job_id),
            extraction=ExtractProgress(
                **await extract_progress(sql, job_id),
                keyframe_count=job.counts.keyframes,
            ),
            indexing=IndexProgress(**await index_progress(sql, job_id)),
            branches=branches,
            next_branches=following,
            loose_downloads=[] if after else [TimedDownload(**row) for row in loose],
            failures=[Failure(**row) for row in failures],
            searches=[Search(**row) for row in searches],
            attempts=[Attempt(**row) for row in attempts],
            webhooks=await webhooks_of(sql, job_id),
        )


async def _cards(sql: Sql, overviews: list[Row]) -> list[JobCard]:
    rows = await board.glances(sql, [row["job_id"] for row in overviews])
    glances = {row["job_id"]: row for row in rows}
    return [JobCard(**row | glances[row["job_id"]]) for row in overviews]


async def _branches(
    sql: Sql, job: JobCard, root_id: str, after: int
) -> tuple[list[Branch], str | None]:
    rows = await timeline.extracted_video(sql, job.job_id) if job.job_type in child_kinds() else []
    if not rows:  # the root that extracts a collection has no video of its own
        rows = await timeline.crawled_videos(sql, root_id, after=after, limit=VIDEOS_PER_PAGE + 1)
    rows, following = paged(rows, "videos", VIDEOS_PER_PAGE)
    runs: dict[int, list[VideoJob]] = {row["video_ref"]: [] for row in rows}
    for run in await timeline.video_jobs(sql, root_id, list(runs)):
        runs[run["video_ref"]].append(VideoJob(**run))
    return [Branch(**row, video_jobs=runs[row["video_ref"]]) for row in rows], following


async def _platform_runs(sql: Sql, job: JobCard) -> list[TimedPlatform]:
    times = {row["platform"]: row for row in await timeline.platform_runs(sql, job.job_id)}
    runs = []
    for progress in await platform_progress(sql, job.job_id):
        run = TimedPlatform(**progress | times[progress["platform"]])
        if run.status == "succeeded":
            run.status = "completed"
        elif job.finished_at and not run.ended_at:  # cut off by the job's end
            run.status, run.ended_at = job.status, job.finished_at
        runs.append(run)
    return runs
