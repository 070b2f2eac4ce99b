"""Live progress: bars on a terminal, and a plain line for each change elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from crawler.cli.views import console, words
from crawler.models.status import ExtractProgress, IndexProgress, PlatformProgress, Progress
from crawler.util.text import plural


@dataclass(frozen=True)
class _Lane:
    name: str
    status: str
    done: int
    total: int
    remark: str


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    if not console.err.is_terminal or console.err.is_dumb_terminal:
        yield _PlainLines().show
        return
    spinner = Spinner("dots", style="cyan")
    with Live(console=console.err, refresh_per_second=10, redirect_stdout=False) as live:
        yield lambda progress: live.update(_bars(progress, spinner))


class _PlainLines:
    def __init__(self) -> None:
        self._said: dict[str, str] = {}

    def show(self, progress: Progress) -> None:
        lines = {
            lane.name: f"{lane.name}: {lane.status}, {lane.done}/{lane.total} {lane.remark}"
            for lane in _lanes(progress)
        }
        if progress.waiting_reason:
            lines[""] = f"Waiting: {progress.waiting_reason}"
        for name, line in lines.items():
            if self._said.get(name) != line:
                self._said[name] = line
                console.note(line)


def _bars(progress: Progress, spinner: Spinner) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    lanes = _lanes(progress)
    for lane in lanes:
        grid.add_row(
            spinner if lane.status == "running" else words.mark(lane.status),
            Text(lane.name, "bold"),
            ProgressBar(max(lane.total, 1), lane.done, width=24, complete_style="cyan"),
            words.clipped(f"{lane.done}/{lane.total} {lane.remark}"),
        )
    if not lanes and not progress.finished:
        grid.add_row(spinner, Text("Waiting for a worker…", "dim"))
    return Group(grid, Text(progress.waiting_reason, "yellow")) if progress.waiting_reason else grid


def _lanes(progress: Progress) -> list[_Lane]:
    lanes = [_platform_lane(platform, progress) for platform in progress.platforms]
    work = progress.extraction
    if work.total:
        remark = f"videos, {plural(work.keyframe_count, 'still')}" + _if_any(work.failed, "failed")
        lanes.append(_Lane("extract", _status_of(work, progress), work.done, work.total, remark))
    if (index := progress.indexing).total:
        remark = (
            "videos" + _if_any(index.failed, "failed") + (f". {index.news}" if index.news else "")
        )
        lanes.append(_Lane("index", _status_of(index, progress), index.done, index.total, remark))
    return lanes


def _status_of(work: ExtractProgress | IndexProgress, progress: Progress) -> str:
    if progress.finished and work.done + work.failed == work.total:
        return "completed" if work.done else "failed"
    return progress.tree_status if progress.tree_status in ("pending", "cancelled") else "running"


def _platform_lane(platform: PlatformProgress, progress: Progress) -> _Lane:
    remark = "videos" + _if_any(platform.downloading, "downloading")
    remark += _if_any(platform.failed, "failed")
    cut_off = progress.finished and platform.status not in ("succeeded", "failed")
    status = progress.status if cut_off else platform.status
    return _Lane(platform.platform, status, platform.done, platform.expected, remark)


def _if_any(count: int, what: str) -> str:
    return f", {count} {what}" if count else ""
