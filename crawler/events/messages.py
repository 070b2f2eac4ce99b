"""Writes the message about a tree, once that has finished."""

from typing import Any

from crawler.db.connection import Database, Row, Sql, Transaction
from crawler.db.crawls import platform_runs
from crawler.db.queue import endings, jobs
from crawler.db.search import matches
from crawler.db.views import reports
from crawler.db.views.progress import extract_progress
from crawler.events.outbox import as_body
from crawler.models.results import UNFINISHED, Failure, VideoFacts
from crawler.models.search import SearchMatch
from crawler.platforms.moments import moment_url

_FAILURES_LISTED = 10
_MATCHES_LISTED = 500
_VIDEOS_LISTED = 500
_WHEN_COMPLETED = {"extract": "extracted", "index": "indexed", "export": "exported"}
_OF_THE_JOB = ("job_id", "job_type", "status", "tree_status", "watch", "counts")


async def write_up(db: Database, ending_id: int) -> None:
    async with db.transaction() as tx:
        await _write_up(tx, ending_id)


async def end_jobs_of(tx: Transaction, refs: list[int]) -> None:
    """A job for one video is about to be forgotten with it. The stream still hears of its end."""
    root_ids = await endings.roots_for(tx, refs)
    for root_id in root_ids:
        await jobs.cancel_tree(tx, root_id)
    for ending_id in await endings.lock_for_the_stream(tx, root_ids):
        await _write_up(tx, ending_id)
    await endings.detach(tx, root_ids)


async def _write_up(tx: Transaction, ending_id: int) -> None:
    if (ending := await endings.lock_if_waiting(tx, ending_id)) is None:
        return
    job = await reports.overview(tx, ending["job_id"])
    if job["tree_status"] not in UNFINISHED:  # a retry may have come first
        data = await _account_of(tx, job) | await _news_of_matches(tx, ending_id)
        data["metadata"] = ending["metadata"]
        message = {"type": "job.finished", "data": data} if ending["url"] else data
        await endings.make_due(tx, ending_id, as_body(message))


async def _news_of_matches(tx: Transaction, ending_id: int) -> dict[str, Any]:
    """A receiver may be on another machine, and is told no path of this one."""
    rows = await matches.announce(tx, ending_id, limit=_MATCHES_LISTED)
    found = (SearchMatch(**row | {"url": moment_url(row["url"], row["time_s"])}) for row in rows)
    return {
        "matches": [match.model_dump(exclude={"path"}) for match in found],
        "match_count": rows[0]["total"] if rows else 0,
    }


async def _account_of(sql: Sql, job: Row) -> dict[str, Any]:
    job_id = job["job_id"]
    found = await endings.findings(sql, job_id)
    summary = await platform_runs.summary(sql, job_id)
    extraction = await extract_progress(sql, job_id)
    failures = await reports.failures(sql, job_id, after=0, limit=_FAILURES_LISTED)
    # A firing takes only what is new to its collection, whether or not that needs a download.
    new_videos = job["counts"]["videos"] if job["watch"] else found["downloaded"]
    if job["tree_status"] == "cancelled":
        outcome = "cancelled"
    elif 0 < extraction["total"] == extraction["failed"]:
        outcome = "failed"
    elif job["job_type"] in _WHEN_COMPLETED:
        outcome = _WHEN_COMPLETED[job["job_type"]] if job["status"] == "completed" else "failed"
    elif new_videos and job["status"] == "completed":
        outcome = "new_videos"
    elif found["blocked"]:
        outcome = "blocked"
    elif job["tree_status"] == "failed" or summary.platforms_failed or found["search_failed"]:
        outcome = "failed"
    else:
        outcome = "nothing_new"
    return {
        "outcome": outcome,
        **{name: job[name] for name in _OF_THE_JOB},
        "collection": found["collection"],
        "new_videos": new_videos,
        "videos": await _new_videos(sql, job) if new_videos else [],
        "platforms_blocked": found["blocked"],
        "platforms_failed": summary.platforms_failed,
        "failures": [Failure(**failure) for failure in failures],
    }


async def _new_videos(sql: Sql, job: Row) -> list[dict[str, Any]]:
    """Without paths, as for matches, and without the long texts."""
    rows = await endings.videos_of(
        sql, job["job_id"], only_downloaded=not job["watch"], limit=_VIDEOS_LISTED
    )
    left_out = {"filepaths", "description", "keywords", "license_text"}
    return [VideoFacts(**row, filepaths=[]).model_dump(exclude=left_out) for row in rows]
