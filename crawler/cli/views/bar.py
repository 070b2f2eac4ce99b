"""How far a command has got with work of its own."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from crawler.cli.views import console
from crawler.util.text import plural

_LINE_EVERY_S = 5


@contextmanager
def progress(doing: str, noun: str) -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal, and a line now and then anywhere else."""
    if console.err.is_terminal:
        columns = (doing, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=console.err, transient=True) as bar:
            task = bar.add_task("", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    next_line_at = 0.0

    def note(done: int, total: int) -> None:
        nonlocal next_line_at
        if done == total or time.monotonic() >= next_line_at:
            next_line_at = time.monotonic() + _LINE_EVERY_S
            console.note(f"{doing}: {done:,} of {plural(total, noun)}")

    yield note
