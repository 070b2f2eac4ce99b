"""What the event stream hears of a job's steps. Each is told in the step's own transaction."""

from crawler.catalog.browsing import match_of
from crawler.catalog.stored_files import video_files
from crawler.db.catalog import videos
from crawler.db.connection import Row, Transaction
from crawler.db.crawls import platform_runs
from crawler.db.search import matches
from crawler.db.views import reports
from crawler.events.outbox import audience_of
from crawler.jobs.running.context import JobContext
from crawler.models.requests import MatchRequest
from crawler.models.results import Video
from crawler.util.text import redact

_OF_A_STILL = ("frame_id", "time_s", "shot", "width", "height", "speech", "rejected")


async def platform_done(tx: Transaction, job: JobContext, name: str, failure: Row | None) -> None:
    if audience := await audience_of(tx, job.job_id):
        data = {
            "platform": name,
            "status": "failed" if failure else "succeeded",
            **await platform_runs.tally(tx, job.job_id, name),
            "error_type": failure and failure["error_type"],
            "message": failure and redact(failure["error"]),
        }
        await audience.tell("platform.done", [name, job.lease.attempt], data)


async def video_held(tx: Transaction, job: JobContext, item_id: int) -> None:
    if audience := await audience_of(tx, job.job_id):
        row = await reports.crawled_video(tx, item_id)
        video = Video(**row, filepaths=video_files(row, job.resources.storage))
        data = video.model_dump(exclude={"keyframes", "next"})
        await audience.tell("video.downloaded", item_id, data, video_ref=row["id"])


async def stills_ready(tx: Transaction, job: JobContext, ref: int, extraction_id: int) -> None:
    if audience := await audience_of(tx, job.job_id):
        video, store = await videos.get(tx, ref), job.resources.storage.frames.address("")
        stills = [
            {name: still[name] for name in _OF_A_STILL}
            | {"path": f"{store}/{still['path']}", "extra": still["extra"] or {}}
            for still in await reports.frames(tx, audience.root_id, {extraction_id: 0}, limit=None)
        ]
        data = {
            "platform": video.platform,
            "video_id": video.video_id,
            "extract_job_id": job.job_id,
            "keyframes": stills,
        }
        await audience.tell("keyframes.ready", [job.job_id, extraction_id], data, video_ref=ref)


async def matches_found(
    tx: Transaction, job: JobContext, extraction_id: int, wanted: MatchRequest
) -> None:
    if audience := await audience_of(tx, job.job_id):
        for row in await matches.of_extraction(tx, audience.root_id, extraction_id, wanted):
            data = match_of(row, job.resources.storage).model_dump()
            await audience.tell("match.found", row["key"], data, video_ref=row["video_ref"])
