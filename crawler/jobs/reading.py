"""Assembles a job, with its lists and their cursors, from rows."""

import os
from collections import defaultdict
from collections.abc import Awaitable, Callable
from operator import itemgetter
from typing import Any

from crawler.catalog.browsing import match_of
from crawler.catalog.stored_files import video_files
from crawler.db.connection import Row, Sql
from crawler.db.crawls import platform_runs
from crawler.db.paging import PAGE_SIZE, paged, parse_cursor
from crawler.db.queue import jobs, webhooks
from crawler.db.search import matches
from crawler.db.views import reports
from crawler.models.results import Attempt, Failure, Job, Search, StoredStill, Video, Webhook
from crawler.storage.layout import Storage
from crawler.util.urls import host_of

_LATEST_ATTEMPTS = 20
_PRUNED = "Its stills were pruned, since a newer set replaces them."
_box_of = itemgetter("box_left", "box_top", "box_width", "box_height")


async def webhooks_of(sql: Sql, job_id: str) -> list[Webhook]:
    rows = await webhooks.of_job(sql, job_id, latest=_LATEST_ATTEMPTS)
    return [Webhook(host=host_of(row.pop("url")), **row) for row in rows]


class JobReader:
    """Reads one job. The number of queries does not depend on the size of its tree."""

    def __init__(self, sql: Sql, storage: Storage, *, cursor: str | None, whole: bool) -> None:
        self._sql = sql
        self._storage = storage
        self._after = parse_cursor(cursor)
        self._size = None if whole else PAGE_SIZE
        self._limit = None if whole else PAGE_SIZE + 1
        self._frames: defaultdict[int, list[Row]] = defaultdict(list)
        self._videos: dict[int, Row] = {}

    async def read(self, job_id: str) -> Job:
        self._job_id, member = job_id, await jobs.get(self._sql, job_id)
        job = await self._tree(job_id)
        job.webhooks = await webhooks_of(self._sql, job_id)
        found = await self._page(
            job, "matches", lambda sql, _, **page: matches.of_job(sql, member, **page)
        )
        job.matches = [match_of(match, self._storage) for match in found]
        return job

    async def _tree(self, job_id: str) -> Job:
        row = await reports.overview(self._sql, job_id)
        if row["video_ref"]:
            return (await self._video_jobs([row]))[0]
        job = Job(**row, summary=await platform_runs.summary(self._sql, job_id))
        videos = await self._page(job, "videos", reports.crawled_videos)
        await self._load_frames(videos)
        self._videos = {video["id"]: video for video in videos}
        job.videos = [self._crawled_video(video) for video in videos]
        job.children = await self._video_jobs(await self._page(job, "children", reports.children))
        job.failures = [Failure(**f) for f in await self._page(job, "failures", reports.failures)]
        job.searches = [Search(**s) for s in await self._page(job, "searches", reports.searches)]
        job.attempts = (await self._attempts([job_id]))[job_id]
        job.partial = await reports.has_partial_video(self._sql, job_id)
        if job.counts.keyframes:
            folders = await reports.sample_frame_folders(self._sql, job_id)
            job.frames_dir = self._storage.frames.address(os.path.commonpath(folders))
        return job

    async def _page(
        self, job: Job, name: str, fetch: Callable[..., Awaitable[list[Row]]]
    ) -> list[Row]:
        rows = await fetch(self._sql, job.job_id, after=self._after.get(name, 0), limit=self._limit)
        rows, cursor = paged(rows, name, self._size)
        if cursor:
            job.next[name] = cursor
        return rows

    async def _video_jobs(self, rows: list[Row]) -> list[Job]:
        # A page of children is mostly about the videos that have just been read.
        if unread := [row["job_id"] for row in rows if row["video_ref"] not in self._videos]:
            self._videos |= {v["id"]: v for v in await reports.extracted_videos(self._sql, unread)}
        attempts = await self._attempts([row["job_id"] for row in rows])
        await self._load_frames(rows)
        by_id = {
            row["job_id"]: self._video_job(
                row, self._videos[row["video_ref"]], attempts[row["job_id"]]
            )
            for row in rows
        }
        if parents := [row["job_id"] for row in rows if row["child_job_id"]]:
            for child in await self._video_jobs(await reports.children_of_all(self._sql, parents)):
                parent = by_id[child.parent_job_id]
                parent.children.append(child)
                parent.failures += child.failures
        return list(by_id.values())

    def _video_job(self, row: Row, video: Row, attempts: list[Attempt]) -> Job:
        job = Job(**row, **self._keyframes(row), attempts=attempts)
        job.videos = [self._video(video | {"user_path": row["user_path"] or video["user_path"]})]
        job.partial = video["partial"] or bool(row["own_partial"])
        job.notes = video["notes"] + (row["own_notes"] or [])
        if row["folder"]:
            job.frames_dir = self._storage.frames.address(row["folder"])
        elif (job.job_type, job.status) == ("extract", "completed"):
            job.notes.append(_PRUNED)
        if job.status == "failed":
            job.failures = [
                Failure(
                    job_id=job.job_id,
                    stage=job.job_type,
                    platform=video["platform"],
                    url=video["url"],
                    query=None,
                    error_type=row["error_type"],
                    message=row["error"],
                )
            ]
        return job

    def _crawled_video(self, row: Row) -> Video:
        notes = row["notes"] + (row["own_notes"] or [])
        if row["stills_pruned"] and row["extraction_id"] is None:
            notes.append(_PRUNED)
        return self._video(row | self._keyframes(row) | {"notes": notes})

    def _video(self, row: Row) -> Video:
        return Video(**row | {"new": bool(row["new"])}, filepaths=video_files(row, self._storage))

    async def _attempts(self, job_ids: list[str]) -> defaultdict[str, list[Attempt]]:
        attempts = defaultdict(list)
        for row in await reports.attempts(self._sql, job_ids, latest=_LATEST_ATTEMPTS):
            attempts[row["job_id"]].append(Attempt(**row))
        return attempts

    async def _load_frames(self, owners: list[Row]) -> None:
        ids = {row["extraction_id"] for row in owners} - {None, *self._frames}
        if after := {id_: self._after.get(f"keyframes{id_}", 0) for id_ in ids}:
            store = self._storage.frames.address("")  # once: there may be a million of them
            for frame in await reports.frames(self._sql, self._job_id, after, limit=self._limit):
                frame["extra"] = frame["extra"] or {}
                frame["path"] = f"{store}/{frame['path']}"
                self._frames[frame["extraction_id"]].append(frame)

    def _keyframes(self, owner: Row) -> dict[str, Any]:
        id_ = owner["extraction_id"]
        frames, cursor = paged(self._frames.get(id_, []), f"keyframes{id_}", self._size)
        return {
            "keyframes": [StoredStill(**frame, content_box=_box_of(frame)) for frame in frames],
            "next": {"keyframes": cursor} if cursor else {},
        }
