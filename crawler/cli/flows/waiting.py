"""Follows jobs to their end, for `run` and `--wait`."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from crawler.cli.views import console, jobs, preview
from crawler.cli.views.progress import progress_display
from crawler.client.asynchronous import AsyncClient
from crawler.errors import ServiceUnavailableError
from crawler.jobs.kinds import child_kinds
from crawler.models.results import Submission
from crawler.models.status import Progress
from crawler.util.concurrency import task_group

_WARN_AFTER_S = 3


def announce(submissions: list[Submission]) -> list[str]:
    """Say which jobs are about to be followed, and return their ids."""
    for line in jobs.awaited(submissions):
        console.note(line)
    return [submission.job_id for submission in submissions]


async def warn_if_unattended(client: AsyncClient, as_json: bool) -> None:
    if not as_json:
        status = await client.status()
        for warning in status.warnings:
            if warning != status.queue_error:  # submitting has said so
                console.note(warning)


async def dry_run(client: AsyncClient, request: dict[str, Any], as_json: bool) -> int:
    found = await client.preview(request)
    console.result(found, as_json, preview.listing(found))
    if not found.failures:
        return 0
    return 3 if found.videos or found.searches else 1


async def follow(client: AsyncClient, job_ids: list[str]) -> int:
    """Show progress until every tree has finished, and return the exit code."""
    finished: list[Progress] = []
    sums: dict[str, Counter[str]] = {"extraction": Counter(), "indexing": Counter()}
    with progress_display() as show:
        for job_id in job_ids:
            async for progress in client.follow(job_id):
                lanes = {name: _added(sums[name], getattr(progress, name)) for name in sums}
                if len(job_ids) > 1 and progress.job_type in child_kinds():  # one video each
                    own = "indexing" if progress.job_type == "index" else "extraction"
                    lanes[own].total = len(job_ids)
                show(progress.model_copy(update=lanes))
            finished.append(progress)
            for name, counts in sums.items():
                counts.update({k: n for k, n in getattr(progress, name) if isinstance(n, int)})
    return _exit_code(finished)


async def follow_or_detach(client: AsyncClient, job_ids: list[str]) -> int:
    """Like `follow`, for jobs that other processes' workers run."""
    try:
        async with task_group() as group:
            warnings = group.create_task(_pass_on_warnings(client))
            code = await follow(client, job_ids)
            warnings.cancel()
    except asyncio.CancelledError:
        console.note(f"Detached; the work goes on. {jobs.overview_hint(job_ids)}")
        raise
    return code


async def see_all_through(
    client: AsyncClient, job_ids: list[str], *, whole: bool, as_json: bool
) -> int:
    code = await follow_or_detach(client, job_ids)
    finished = [await client.job(job_id, whole=whole) for job_id in job_ids]
    console.result(finished, as_json, jobs.outcome(finished))
    return code


async def see_through(client: AsyncClient, job_id: str, *, whole: bool, as_json: bool) -> int:
    """Follow one job, print its outcome, and return the exit code."""
    code = await follow_or_detach(client, [job_id])
    await show_outcome(client, [job_id], whole=whole, as_json=as_json)
    return code


async def show_outcome(
    client: AsyncClient, job_ids: list[str], *, whole: bool, as_json: bool
) -> None:
    """The parts of a long list are shown as a list, each without its videos and children."""
    finished = []
    for job_id in job_ids:
        job = await client.job(job_id, whole=whole)
        if is_part := len(job_ids) > 1 and job.summary is not None:
            job.videos, job.children, job.next = [], [], {}
        finished.append(job)
    console.result(finished if is_part else finished[0], as_json, jobs.outcome(finished))


def _exit_code(trees: Sequence[Progress]) -> int:
    """0 done; 1 the root did not complete, or every extraction failed; 3 any other failure."""
    extractions = sum(tree.extraction.total for tree in trees)
    failed_extractions = sum(tree.extraction.failed for tree in trees)
    if all(tree.status != "completed" for tree in trees) or 0 < extractions == failed_extractions:
        return 1
    failed = failed_extractions or any(p.failed for tree in trees for p in tree.platforms)
    return 3 if failed or any(tree.tree_status != "completed" for tree in trees) else 0


def _added(earlier: Counter[str], current: Any) -> Any:
    return current.model_copy(update={k: n + getattr(current, k) for k, n in earlier.items()})


async def _pass_on_warnings(client: AsyncClient) -> None:
    """Say why nothing is happening, once for as long as that lasts."""
    warned = False
    while True:
        await asyncio.sleep(_WARN_AFTER_S)
        with contextlib.suppress(ServiceUnavailableError):
            warnings = (await client.status()).warnings
            if not warned:
                for warning in warnings:
                    console.note(warning)
            warned = bool(warnings)
