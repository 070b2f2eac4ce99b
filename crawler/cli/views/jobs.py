"""Jobs in brief: just submitted, just finished, or in a list."""

import os
import shlex
from collections.abc import Iterable, Iterator
from itertools import starmap

from rich.text import Text

from crawler.cli.views import search, words
from crawler.cli.views.console import Lines
from crawler.client import wording
from crawler.models.results import (
    UNFINISHED,
    Failure,
    Job,
    JobList,
    JobOverview,
    ListingFailure,
    Search,
    Submission,
)
from crawler.util.text import one_line, plural, printable

_MOST_LINES = 10


def hint(command: str, job_id: str) -> str:
    dashes = "-- " if job_id.startswith("-") else ""
    return f"framecrawl {command} {dashes}{shlex.quote(printable(job_id))}"


def tree_state(job: JobOverview) -> Text:
    state = words.state("waiting" if job.waiting_reason else job.tree_status)
    return state.append(" (partial)", "yellow") if isinstance(job, Job) and job.partial else state


def notes_of(job: Job) -> list[tuple[str, str]]:
    """Each note with the title of its video."""
    sources = [(job.label, job.notes)] if job.summary is None else []
    sources += [(video.title or video.video_id, video.notes) for video in job.videos if job.summary]
    sources += [(child.label, child.notes) for child in job.children]
    return list(dict.fromkeys((title, note) for title, notes in sources for note in notes))


def note_line(title: str, note: str) -> Text:
    return Text(f"! {one_line(title, 60)}: {note}", "yellow")


def overview_hint(job_ids: list[str], command: str = "job") -> str:
    """The command that shows all of these jobs, which may have no tree in common."""
    return hint(command, job_ids[0]) if len(job_ids) == 1 else "framecrawl jobs"


def awaited(submissions: list[Submission]) -> Iterator[str]:
    """Name the jobs that a command waits for, and those whose result is not new."""
    for job in submissions[:_MOST_LINES]:
        if job.created:
            yield f"Job {job.job_id}"
        elif job.status in UNFINISHED:
            yield f"Job {job.job_id} was already submitted, and is {job.status}."
        else:
            yield f"Job {job.job_id} was already submitted, so this is its earlier result."
            if job.status != "completed" or job.job_type != "extract":
                yield f"Rerun anything that failed with: {hint('retry --wait', job.job_id)}"
    if (unlisted := len(submissions) - _MOST_LINES) > 0:
        yield f"…and {unlisted:,} more: framecrawl jobs --children"


def submitted(submissions: list[Submission], *, tree: str | None = None) -> Lines:
    """`tree` is a job whose lineage holds them all."""
    for job in submissions:
        verb = "Enqueued" if job.created else f"Already submitted, and {job.status}:"
        yield Text.assemble(f"{verb} {job.job_type} job ", (printable(job.job_id), "bold"))
        if job.status in ("failed", "cancelled"):
            yield Text(f"Try again with: {hint('retry', job.job_id)}", "dim")
    job_ids = [job.job_id for job in submissions]
    command = overview_hint([tree] if tree else job_ids, "lineage")
    yield Text(f"Follow {'it' if len(job_ids) == 1 else 'them'} with: {command}", "dim")


def listing(page: JobList) -> Lines:
    if not page.jobs:
        yield "No jobs. Start one with `framecrawl run` or `framecrawl crawl`."
        return
    table = words.table("JOB", "TYPE", "STATUS", ">VIDEOS", ">STILLS", "CREATED", "~WHAT")
    for job in page.jobs:
        status = tree_state(job)
        if job.counts.failures and job.tree_status != "failed":
            status.append(f" ({job.counts.failures:,} ✗)", "red")
        table.add_row(
            printable(job.job_id),
            job.job_type,
            status,
            f"{job.counts.videos:,}",
            f"{job.counts.keyframes:,}",
            wording.ago(job.created_at),
            words.clipped(f"watch {job.watch}: {job.label}" if job.watch else job.label),
        )
    yield table
    if cursor := page.next.get("jobs"):
        yield Text(f"There are more: add --all, or --cursor {cursor}", "dim")


def outcome(finished: list[Job]) -> Lines:
    """What went wrong, what fell short, and where the frames are."""
    failures = [failure for job in finished for failure in job.failures]
    yield from map(failure_line, failures[:_MOST_LINES])
    if (unlisted := sum(job.counts.failures for job in finished) - _MOST_LINES) > 0:
        trees = list({job.parent_job_id or job.job_id for job in finished})
        yield Text(f"…and {unlisted:,} more: {overview_hint(trees)}", "dim")
    yield from restart_hint(failure.message for failure in failures)
    notes = [note for job in finished for note in notes_of(job)]
    yield from starmap(note_line, notes[:_MOST_LINES])
    if (unlisted := len(notes) - _MOST_LINES) > 0:
        yield Text(f"…and {plural(unlisted, 'more note')}; --json has them all.", "dim")
    short = [search for job in finished for search in job.searches if search.shortfall]
    yield from map(shortfall_line, short[:_MOST_LINES])
    yield from matches_of(finished)
    yield from totals(finished)


def indexed(finished: list[Job]) -> Lines:
    failures = [failure for job in finished for failure in job.failures]
    yield from map(failure_line, failures[:_MOST_LINES])
    done = sum(job.status == "completed" for job in finished)
    yield Text.assemble(
        words.mark("completed" if done == len(finished) else "failed"),
        f" Indexed {done:,} of {plural(len(finished), 'video')}. Try: framecrawl search TEXT",
    )


def matches_of(jobs: list[Job]) -> Lines:
    if found := [match for job in jobs for match in job.matches]:
        yield Text(f"Found in {plural(len(found), 'shot')}:", "bold")
        yield from search.matches(sorted(found, key=lambda match: -match.score)[:_MOST_LINES])
        if len(found) > _MOST_LINES:
            yield Text("These are the best; --json has them all.", "dim")


def totals(finished: list[Job]) -> Lines:
    first = finished[0]
    counts = {name: sum(dict(job.counts)[name] for job in finished) for name, _ in first.counts}
    found = [plural(counts["videos"], "new video" if first.watch else "video")]
    known = [video for job in finished if job.summary for video in job.videos]
    if len(known) == counts["videos"] and (held := sum(not video.new for video in known)):
        found[0] += f" ({held:,} already held)"
    if first.requested_type != "crawl" or counts["keyframes"]:
        found.append(plural(counts["keyframes"], "still"))
    if counts["failures"]:
        found.append(plural(counts["failures"], "failure"))
    status = "completed" if any(job.status == "completed" for job in finished) else first.status
    if first.tree_status == "cancelled":
        status = "cancelled"
    partial = " (partial)" if any(job.partial for job in finished) else ""
    yield Text.assemble(words.state(status), (partial, "yellow"), ": ", (", ".join(found), "bold"))
    if folders := [job.frames_dir for job in finished if job.frames_dir]:
        yield f"Frames: {printable(_shared_folder(folders))}"
    elif first.requested_type == "crawl" and (files := [f for v in known for f in v.filepaths]):
        yield f"Videos: {printable(_shared_folder(files))}"
        yield f"Extract them with: {hint('extract --job', first.job_id)}"


def _shared_folder(addresses: list[str]) -> str:
    return "/".join(os.path.commonprefix([address.split("/") for address in addresses]))


def failure_line(failure: Failure | ListingFailure) -> Text:
    subject = " ".join(filter(None, (failure.platform, failure.url or failure.query)))
    return Text.assemble(
        words.mark("failed"),
        f" {subject or getattr(failure, 'stage', 'search')}: ",
        (failure.message, "red"),
        (f" [{failure.error_type}]", "dim"),
    )


def restart_hint(messages: Iterable[str | None]) -> Lines:
    if note := wording.restart_note(messages):
        yield Text(note, "yellow")


def shortfall_line(search: Search) -> Text:
    reasons = wording.shortfall_reasons(search.shortfall)
    found = f"{search.found:,} of {search.wanted:,}"
    return Text(f"{search.platform} {search.target}: {found} ({reasons})", "dim")
