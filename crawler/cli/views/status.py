"""Queues, workers and pauses, and what `doctor` found."""

from rich.table import Column, Table
from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.client import wording
from crawler.jobs.kinds import KINDS
from crawler.models.status import Check, Status
from crawler.util.text import plural, printable


def overview(status: Status) -> Lines:
    table = words.table("QUEUE", ">BACKLOG", ">OLDEST WAIT", ">DEFERRED", ">RUNNING", ">WORKERS")
    kinds = {kind.queue: name for name, kind in KINDS.items()}
    for name, queue in status.queues.items():
        table.add_row(
            name if name == kinds[name] else f"{name} ({kinds[name]} workers)",
            f"{queue.backlog:,}",
            "-" if queue.oldest_wait_s is None else wording.span(queue.oldest_wait_s),
            f"{queue.waiting:,}",
            f"{queue.running:,}",
            Text(f"{queue.workers:,}", "red" if queue.backlog and not queue.workers else ""),
        )
    yield table
    for pause in status.pauses:
        subject = f"{pause.platform} ({pause.host})" if pause.host else pause.platform
        resumes = wording.from_now(pause.until)
        yield Text(f"{subject} is paused, and resumes {resumes}: {pause.reason}", "yellow")
    for warning in status.warnings:
        yield Text(warning, "yellow")


def report(checks: list[Check]) -> Lines:
    table = Table.grid(Column(), Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    for check in checks:
        text = Text(printable(check.detail), "red" if check.status == "failed" else "")
        if check.remedy:
            text.append(f"\n{printable(check.remedy)}", "dim" if check.status == "ok" else "yellow")
        table.add_row(words.mark(check.status), Text(printable(check.name), "bold"), text)
    yield table
    failed, warned = (sum(c.status == status for c in checks) for status in ("failed", "warning"))
    found = [plural(failed, "problem")] * bool(failed) + [plural(warned, "warning")] * bool(warned)
    yield f"\n{', '.join(found) or 'All is well'}."
