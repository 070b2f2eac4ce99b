"""Lays a job's work out on one time axis."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from crawler.jobs.overviews import Branch, JobSheet, Timed, TimedDownload
from crawler.models.results import UNFINISHED

_MOST_TICKS = 6
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1))
_STEPS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200)


@dataclass(frozen=True)
class Bar:
    kind: str
    status: str
    start: datetime
    end: datetime

    @property
    def duration_s(self) -> float:
        return (self.end - self.start).total_seconds()


@dataclass(frozen=True)
class Lane:
    label: str
    is_platform: bool
    bars: list[Bar]


class Timeline:
    """A lane for each platform, and under it one for each video."""

    def __init__(self, sheet: JobSheet, now: datetime) -> None:
        self._now = now
        self._job = sheet.job
        self.lanes = [lane for lane in self._lanes(sheet) if lane.bars]
        bars = [bar for lane in self.lanes for bar in lane.bars]
        self._start = min((bar.start for bar in bars), default=now)
        length_s = (max((bar.end for bar in bars), default=now) - self._start).total_seconds()
        # A whole number of steps, so that the bars of a running job seldom change their scale.
        self._step_s = next(step for step in _steps_s() if length_s < step * _MOST_TICKS)
        self.steps = int(length_s // self._step_s) + 1

    @property
    def ticks(self) -> list[str]:
        unit, size = next((u for u in _UNITS if self._step_s >= u[1]), _UNITS[-1])
        return [f"{n * self._step_s / size:g} {unit}" if n else "0" for n in range(self.steps)]

    def percent(self, moment: datetime) -> float:
        return 100 * (moment - self._start).total_seconds() / (self.steps * self._step_s)

    def _lanes(self, sheet: JobSheet) -> Iterator[Lane]:
        downloads = sorted([*sheet.branches, *sheet.loose_downloads], key=lambda d: d.key or 0)
        if not sheet.platforms:
            yield from map(self._video_lane, downloads)
        for run in sheet.platforms:
            yield Lane(run.platform, True, self._bar("platform", run.status, run))
            yield from (self._video_lane(d) for d in downloads if d.platform == run.platform)

    def _video_lane(self, video: TimedDownload) -> Lane:
        bars = self._bar("download", video.status, video)
        if isinstance(video, Branch):
            for run in video.video_jobs:
                if run.status not in ("pending", "waiting"):
                    kind = "extraction" if run.job_type == "extract" else run.job_type
                    bars += self._bar(kind, run.status, run)
            # A job that is not split records only when each extraction ended.
            if (ended := video.extracted_at) and ended >= self._job.created_at:
                bars.append(Bar("extraction", "completed", ended, ended))
        return Lane(video.title, False, bars)

    def _bar(self, kind: str, status: str, work: Timed) -> list[Bar]:
        if work.started_at is None and (kind != "download" or work.ended_at is None):
            return []
        goes_on = status in (*UNFINISHED, "waiting")
        end = self._now if goes_on or work.ended_at is None else work.ended_at
        start = work.started_at or end  # a video that was already held took no time
        return [Bar(kind, status, start, max(start, end))]


def _steps_s() -> Iterator[float]:
    yield from _STEPS_S
    yield from (86_400 * 2**doublings for doublings in count())
