"""One job in full."""

from itertools import starmap
from pathlib import Path

from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.cli.views.jobs import (
    failure_line,
    hint,
    matches_of,
    note_line,
    notes_of,
    restart_hint,
    shortfall_line,
    tree_state,
)
from crawler.client import wording
from crawler.models.results import Job, Video
from crawler.util.text import plural, printable


def details(job: Job) -> Lines:
    yield Text.assemble((printable(job.job_id), "bold"), "  ", tree_state(job))
    for name, value in _facts(job).items():
        if value:
            yield Text.assemble((f"{name:<9}", "dim"), printable(value))
    for webhook in job.webhooks:
        yield Text.assemble(
            ("Webhook  ", "dim"), f"{webhook.host} {wording.webhook_state(webhook)}"
        )
    if job.summary and job.videos:
        yield from _videos(job)
    if job.keyframes:
        yield from _stills(job)
    if job.matches:
        yield ""
        yield from matches_of([job])
    notes = starmap(note_line, notes_of(job))
    if troubles := [*map(failure_line, job.failures), *notes, *_shortfalls(job), *_setbacks(job)]:
        yield ""
        yield from troubles
    errors = [*(each.message for each in job.failures), *(each.error for each in job.attempts)]
    yield from restart_hint([*errors, job.waiting_reason])
    if job.failures or job.tree_status == "cancelled":
        yield Text(f"Try again with: {hint('retry', job.job_id)}", "dim")
    if job.next:
        yield Text("The lists go on; --all shows the whole of them.", "dim")


def _facts(job: Job) -> dict[str, str | None]:
    facts = {
        "Type": job.job_type if job.status == job.tree_status else f"{job.job_type}, {job.status}",
        "What": job.label,
        "Created": f"{job.created_at:%Y-%m-%d %H:%M:%S} UTC, {wording.ago(job.created_at)}",
        "Watch": job.watch,
        "Parent": job.parent_job_id,
    }
    if job.started_at and job.finished_at:
        facts["Took"] = wording.span((job.finished_at - job.started_at).total_seconds())
    if job.waiting_reason:
        resumes = f" Resumes {wording.from_now(job.run_after)}." if job.run_after else ""
        facts["Waiting"] = job.waiting_reason + resumes
    if job.children:
        facts["Children"] = f"{job.counts.children:,}; see {hint('lineage', job.job_id)}"
    if job.summary is None:
        video = job.videos[0]
        facts |= {
            "Video": f"{video.platform}:{video.video_id}",
            "Page": video.url,
            "Query": ", ".join(video.queries),
            "Licence": video.license,
            "Size": _size(video),
            "File": ", ".join(video.filepaths),
        }
    if job.frames_dir:
        facts["Frames"] = f"{plural(job.counts.keyframes, 'still')} in {job.frames_dir}"
    return facts


def _videos(job: Job) -> Lines:
    table = words.table("VIDEO", ">LENGTH", ">SIZE", "PUBLISHED", "LICENCE", "~TITLE")
    for video in job.videos:
        table.add_row(
            f"{video.platform}:{video.video_id}",
            wording.span(video.duration_s) if video.duration_s else "",
            _size(video),
            f"{video.published_at:%Y-%m-%d}" if video.published_at else "",
            video.license,
            words.clipped(video.title or ""),
        )
    yield ""
    yield table


def _size(video: Video) -> str:
    return f"{video.width}x{video.height}" if video.width else ""


def _stills(job: Job) -> Lines:
    table = words.table("FRAME_ID", ">TIME", ">SHOT", ">SIZE", "~FILE")
    for frame in job.keyframes:
        size = f"{frame.width}x{frame.height}"
        time = f"{frame.time_s:.2f} s"
        table.add_row(frame.frame_id, time, str(frame.shot), size, Path(frame.path).name)
    yield ""
    yield table


def _shortfalls(job: Job) -> Lines:
    return (shortfall_line(search) for search in job.searches if search.shortfall)


def _setbacks(job: Job) -> Lines:
    for attempt in job.attempts:
        is_listed_as_failure = job.status == "failed" and attempt is job.attempts[-1]
        if attempt.error and not is_listed_as_failure:
            when = wording.ago(attempt.started_at)
            yield Text(f"A try on {attempt.worker}, {when}: {attempt.error}", "yellow")
