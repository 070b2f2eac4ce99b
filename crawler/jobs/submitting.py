"""Makes and reopens job rows. Each function returns the wake-ups to send after its commit."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from crawler.catalog import own_files
from crawler.catalog.search.pictures import with_stored_picture
from crawler.db.catalog import collections, list_rows, renewals, videos
from crawler.db.connection import Database, Row, Sql
from crawler.db.crawls import items, sources
from crawler.db.queue import endings, jobs, retries
from crawler.db.queue.jobs import WakeUp
from crawler.errors import ConflictError, InvalidInputError, NotFoundError
from crawler.jobs.extract.renewal import renew
from crawler.jobs.index.submitting import follow_up
from crawler.models.keyframes import KeyframeOptions
from crawler.models.plans import (
    CrawlPlan,
    VideoPlan,
    crawl_label,
    plan_crawl,
    still_plan,
    stored_type,
)
from crawler.models.requests import (
    ExtractSource,
    JobRequest,
    parse_request,
    warn_of_unknown_fields,
)
from crawler.models.results import UNFINISHED, Submission
from crawler.settings import Settings
from crawler.storage.folders import expand_folders
from crawler.storage.layout import Storage
from crawler.storage.user_files import require_readable
from crawler.util.text import one_line, plural, printable

Submitted = tuple[list[Submission], list[WakeUp]]

_log = logging.getLogger("framecrawl")


def parsed_with_warnings(request: JobRequest | Mapping[str, Any]) -> JobRequest:
    parsed = parse_request(request)
    warn_of_unknown_fields(request)
    return parsed


def extract_sources(
    paths: Sequence[str | os.PathLike[str]],
    job_id: str | None,
    video: str | None,
    collection: str | None,
) -> list[dict[str, str]]:
    """The `source` of one request for each file, or for the job, video or collection."""
    named = bool(paths) + (job_id is not None) + (video is not None)
    if not named and collection is not None:
        return [{"collection": collection}]
    if named != 1:
        raise InvalidInputError("Say what to extract: files, a job, one video or a collection.")
    chosen: list[dict[str, str]] = []
    for file in expand_folders(paths):  # all are checked before any is enqueued
        chosen.append({"path": str(require_readable(file))})
    if job_id is not None:
        chosen.append({"job_id": job_id})
    if video is not None:
        platform, _, video_id = str(video).partition(":")
        if not (platform and video_id):
            raise InvalidInputError("Write the video as PLATFORM:ID, such as youtube:dQw4w9WgXcQ.")
        chosen.append({"platform": platform, "video_id": video_id})
    return chosen


async def submit(
    db: Database, settings: Settings, storage: Storage, request: JobRequest
) -> Submitted:
    request = await with_stored_picture(db, request)
    if request.job_id and (earlier := await jobs.find(db, request.job_id)):
        return [await _replay(db, earlier, request)], []
    if request.source:
        stills = still_plan(request, index_setting=settings.index_stills)
        own = VideoPlan(**stills, collection=request.collection, subtitles=request.subtitles)
        if not request.source.path:
            return await _submit_extract(db, request, request.source, own)
        path = Path(request.source.path)
        ref, own.file = await own_files.register(db, settings, storage, path)
        return await _insert_extract(db, request, one_line(path.name), own, ref)
    now, index = datetime.now(UTC), settings.index_stills
    plan = plan_crawl(request, cap_setting=settings.num_videos, now=now, index_setting=index)
    return await _insert_root(db, request, stored_type(request), crawl_label(plan), plan)


async def _replay(sql: Sql, job: Row, request: JobRequest) -> Submission:
    if await jobs.request_of(sql, job["job_id"]) != request:
        raise ConflictError(
            f"Job '{printable(job['job_id'])}' exists with a different request; "
            "use another job_id, or leave it out."
        )
    return Submission(created=False, **job)


async def _insert_root(
    sql: Sql,
    request: JobRequest,
    job_type: str,
    label: str,
    plan: CrawlPlan | VideoPlan,
    video_ref: int | None = None,
) -> Submitted:
    job_id = request.job_id or jobs.new_job_id(job_type)
    wake_up = await jobs.insert_root(
        sql, job_id, job_type, label=label, request=request, plan=plan, video_ref=video_ref
    )
    if wake_up is None:  # the same id was submitted at the same moment
        return [await _replay(sql, await jobs.get(sql, job_id), request)], []
    return [Submission(job_id=job_id, job_type=job_type, status="pending")], [wake_up]


async def _submit_extract(
    db: Database, request: JobRequest, source: ExtractSource, plan: VideoPlan
) -> Submitted:
    if source.collection is not None:
        return await _insert_renewal(db, request, source.collection, plan)
    if source.job_id:
        job = await jobs.get(db, source.job_id)
        if job["video_ref"] is None:
            return await _add_children(db, request, source.job_id, plan)
        video = await videos.get(db, job["video_ref"])
    elif source.platform and source.video_id:
        if (held := await videos.find(db, source.platform, one_line(source.video_id))) is None:
            raise videos.not_held(source.platform, source.video_id)
        video = held
    else:
        video = await _uploaded(db, one_line(source.upload_id or ""))
    label = video.details.title or video.video_id
    return await _insert_extract(db, request, label, plan, video.ref)


async def _insert_extract(
    db: Database, request: JobRequest, label: str, plan: VideoPlan, video_ref: int
) -> Submitted:
    async with db.transaction() as tx:
        submitted = await _insert_root(tx, request, request.job_type, label, plan, video_ref)
        await collections.add(tx, plan.collection, [video_ref], plan.keyframes)
    return submitted


async def _insert_renewal(
    db: Database, request: JobRequest, name: str, plan: VideoPlan
) -> Submitted:
    plan = plan.model_copy(update={"collection": name})
    async with db.transaction() as tx:
        (root,), _ = await _insert_root(tx, request, request.job_type, f"collection {name}", plan)
        return [root], await renew(tx, root.job_id, name, request, plan) if root.created else []


async def _uploaded(sql: Sql, upload_id: str) -> videos.HeldVideo:
    if video := await videos.find(sql, videos.LOCAL, upload_id):
        return video
    raise NotFoundError("There is no such upload; send the video to POST /api/uploads first.")


async def _add_children(
    db: Database, request: JobRequest, parent_id: str, plan: VideoPlan
) -> Submitted:
    """One child per video. The first new one takes the request's `job_id`."""
    async with db.transaction() as tx:
        parent = await jobs.get(tx, parent_id, lock=True)
        if not (video_refs := await items.video_refs(tx, parent_id)):
            when = "yet; wait for it" if parent["status"] in UNFINISHED else "to extract"
            raise InvalidInputError(f"Job '{printable(parent_id)}' has no videos {when}.")
        groups = await _by_plan(tx, parent_id, video_refs, plan)
        wake_ups: list[WakeUp] = []
        for own, refs in groups:
            await collections.add(tx, plan.collection, refs, own.keyframes, is_listed=own != plan)
            wake_ups += await jobs.insert_children(
                tx,
                parent_id,
                request.job_type,
                refs,
                own,
                named_by=None if wake_ups else request,
                metadata=request.metadata,
            )
        await list_rows.file_under(tx, plan.collection, parent_id, video_refs)
        new = {wake_up.job_id for wake_up in wake_ups}
        children = await _children_of(tx, parent_id, request.job_type, groups)
        if request.job_id and all(child["job_id"] != request.job_id for child in children):
            raise ConflictError(
                f"Job '{printable(parent_id)}' already has an extract job with these options for "
                f"each video, so none can be named '{printable(request.job_id)}'; leave job_id out."
            )
        undone = [
            child["job_id"]
            for child in children
            if child["status"] != "completed" or child["extraction_id"] is None  # it was pruned
        ]
        wake_ups += await jobs.reopen(tx, undone, metadata=request.metadata)
        if plan.index:
            older = [child["job_id"] for child in children if child["job_id"] not in new]
            wake_ups += await follow_up(tx, older, plan, request.metadata)
        await endings.expect(tx, parent_id, request.webhook, request.metadata)
        children = await _children_of(tx, parent_id, request.job_type, groups)
    if parent["status"] in UNFINISHED:
        _log.warning(
            "The crawl has not finished; this covers the %s that it has so far.",
            plural(len(video_refs), "video"),
        )
    children.sort(key=lambda child: child["job_id"] != request.job_id)
    return [Submission(created=child["job_id"] in new, **child) for child in children], wake_ups


async def _by_plan(
    sql: Sql, crawl_id: str, video_refs: list[int], plan: VideoPlan
) -> list[tuple[VideoPlan, list[int]]]:
    """The videos of a list keep their ranges, unless the request has its own."""
    if plan.keyframes.ranges:
        return [(plan, video_refs)]
    if not await sources.have_rows(sql, crawl_id):
        return [
            (plan.within(KeyframeOptions(ranges=group["ranges"]).ranges), group["refs"])
            for group in await renewals.videos_by_ranges(sql, crawl_id)
        ] or [(plan, video_refs)]
    listed, groups = await list_rows.spans(sql, crawl_id, video_refs), defaultdict(list)
    for ref in filter(listed.__contains__, video_refs):
        groups[tuple(list_rows.ranges_for(listed[ref], []))].append(ref)
    if not groups:
        raise InvalidInputError(
            f"Every row of job '{printable(crawl_id)}' is past its video's end."
        )
    return [(plan.within(list(ranges)), refs) for ranges, refs in groups.items()]


async def _children_of(
    sql: Sql, parent_id: str, kind: str, groups: list[tuple[VideoPlan, list[int]]]
) -> list[Row]:
    return [
        child
        for plan, refs in groups
        for child in await jobs.children_with_plan(sql, parent_id, kind, plan, refs)
    ]


async def resume_cancelled(db: Database, parts: list[Submission]) -> list[WakeUp]:
    """Let the cancelled parts of a long list go on, now that it has been submitted again."""
    wake_ups = []
    for job in parts if len(parts) > 1 else ():
        if not job.created and await retries.has_cancelled(db, job.job_id):
            wake_ups += await reopen(db, job.job_id, None)
            job.status = "pending"
    return wake_ups


async def reopen(db: Database, job_id: str, error_type: str | None) -> list[WakeUp]:
    only = error_type and one_line(error_type)
    async with db.transaction() as tx:
        job = await jobs.get(tx, job_id, lock=True)
        job_ids = await retries.unsuccessful_in_tree(tx, job_id, only)
        # Asking for one type of failure is no reason to resume what a user cancelled.
        may_resume = ("completed", "failed") if only else ("completed", "failed", "cancelled")
        if only == "all_platforms_failed" and job_id in job_ids:
            only = None  # it sums up failures of other types
        if job["status"] in may_resume and await retries.reopen_failures(tx, job_id, only):
            job_ids.append(job_id)
        if reopened := await jobs.reopen(tx, job_ids):
            await endings.expect_again(tx, job["root_id"])
        return reopened
