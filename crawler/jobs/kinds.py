"""The table of job kinds. Workers, queues, `up`, `scale`, `status`, lineage and metrics read it.

`--help` imports it, so a row names its function and imports nothing.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

Activity = Literal["downloading", "decoding", "encoding"]


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    queue: str
    function: str
    """As `module:name`. It is given a `JobContext`, whose plan is a `VideoPlan` for a child."""
    max_jobs: str
    """The setting that says how many of them one worker runs at once."""
    follows: str | None = None
    """Each video that a job of this other kind delivers gets a child of this kind."""
    only_if: str | None = None
    """The field of that job's plan that has to be true."""
    activities: tuple[Activity, ...] = ()
    """Decides which settings, folders and child processes its workers need."""
    drain_s: int = 10
    """How long a stopping worker lets it go on. 0 for one that resumes where it stopped."""

    @property
    def scales(self) -> bool:
        """More workers help only where no site sets the pace. The others' jobs take turns."""
        return "downloading" not in self.activities


_ROWS = (
    Kind(
        name="crawl",
        queue="crawl",
        function="crawler.jobs.crawl.job:crawl_job",
        max_jobs="crawl_max_jobs",
        activities=("downloading",),
        drain_s=0,
    ),
    Kind(
        name="extract",
        queue="extract",
        function="crawler.jobs.extract.job:extract_job",
        max_jobs="extract_max_jobs",
        follows="crawl",
        activities=("decoding",),
    ),
    Kind(
        name="index",
        queue="index",
        function="crawler.jobs.index.job:index_job",
        max_jobs="index_max_jobs",
        follows="extract",
        only_if="index",
        activities=("encoding",),
    ),
    Kind(
        name="export",
        queue="export",
        function="crawler.jobs.export.job:export_job",
        max_jobs="extract_max_jobs",
    ),
    Kind(
        name="full",
        queue="default",
        function="crawler.jobs.full:full_job",
        max_jobs="crawl_max_jobs",
        activities=("downloading", "decoding"),
        drain_s=0,
    ),
)
KINDS = {kind.name: kind for kind in _ROWS}

if TYPE_CHECKING:
    KindName = str
    ScalingKindName = str
else:  # as choices, for flags and query parameters
    KindName = Literal[tuple(KINDS)]
    ScalingKindName = Literal[tuple(name for name, kind in KINDS.items() if kind.scales)]


def queues() -> dict[str, str]:
    """The queue of each kind."""
    return {name: kind.queue for name, kind in KINDS.items()}


def followers(name: str, plan: object) -> list[str]:
    wanted = (kind for kind in KINDS.values() if not kind.only_if or getattr(plan, kind.only_if))
    return [kind.name for kind in wanted if kind.follows == name]


def child_kinds() -> list[str]:
    """Those whose jobs are each about one video."""
    return [kind.name for kind in KINDS.values() if kind.follows]


def with_followers(name: str, plan: object) -> list[str]:
    return [name, *(each for kind in followers(name, plan) for each in with_followers(kind, plan))]
