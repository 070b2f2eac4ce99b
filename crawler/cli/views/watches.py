"""Watches: one that has just changed, or all in a list."""

from rich.text import Text

from crawler.cli.views import search, words
from crawler.cli.views.console import Lines
from crawler.cli.views.jobs import hint, tree_state
from crawler.client import wording
from crawler.models.periods import spelled
from crawler.models.results import Submission, Watch
from crawler.util.text import plural


def schedule(watch: Watch) -> str:
    if watch.next_run_at is None:
        return f"Watch '{watch.name}' is paused."
    return (
        f"Watch '{watch.name}' fires every {spelled(watch.every_s)} into the collection "
        f"'{watch.collection}'; its next firing is {wording.due(watch.next_run_at)}."
    )


def added(watch: Watch) -> Lines:
    yield schedule(watch) if watch.created else f"Already added. {schedule(watch)}"
    if watch.created and watch.last_job:
        yield Text(f"Follow its first firing with: {hint('lineage', watch.last_job.job_id)}", "dim")


def fired(firing: Submission) -> Lines:
    verb = "Enqueued" if firing.created else "Under way:"
    yield Text.assemble(f"{verb} {firing.job_type} job ", (firing.job_id, "bold"))
    yield Text(f"Follow it with: {hint('lineage', firing.job_id)}", "dim")


def removed(watch: Watch) -> str:
    return f"Removed watch '{watch.name}'. Its jobs and the collection '{watch.collection}' stay."


def listing(watches: list[Watch]) -> Lines:
    if not watches:
        yield "No watches. Add one with `framecrawl watch add`."
        return
    table = words.table("WATCH", ">EVERY", "NEXT", "LAST", "STATUS", "FOUND", "~WHAT")
    for watch in watches:
        job = watch.last_job
        table.add_row(
            watch.name,
            spelled(watch.every_s),
            wording.due(watch.next_run_at) if watch.next_run_at else Text("paused", "yellow"),
            wording.ago(job.created_at) if job else "",
            tree_state(job) if job else "",
            plural(job.counts.videos, "new video") if job else "",
            words.clipped(watch.label),
        )
    yield table
    for watch in (watch for watch in watches if watch.matches):
        yield Text(f"\nThe latest matches of {watch.name}:", "bold")
        yield from search.matches(watch.matches[:5])
