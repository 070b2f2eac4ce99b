"""Follows jobs to their end, for `run` and `--wait`."""

import asyncio
import contextlib

from crawler.cli.running import exit_code
from crawler.cli.views import console, jobs
from crawler.cli.views.progress import progress_display
from crawler.client.asynchronous import AsyncClient
from crawler.errors import ServiceUnavailableError
from crawler.models.results import Submission
from crawler.models.status import ExtractProgress, Progress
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


async def follow(client: AsyncClient, job_ids: list[str]) -> int:
    """Show progress until every tree has finished, and return the exit code."""
    finished: list[Progress] = []
    earlier = ExtractProgress(total=len(job_ids), done=0, failed=0, running=0, keyframe_count=0)
    with progress_display() as show:
        for job_id in job_ids:
            async for progress in client.follow(job_id):
                so_far = _added(earlier, progress.extraction) if len(job_ids) > 1 else None
                show(progress.model_copy(update={"extraction": so_far or progress.extraction}))
            finished.append(progress)
            earlier = so_far or earlier
    return exit_code(finished)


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


async def see_through(client: AsyncClient, job_id: str, *, whole: bool, as_json: bool) -> int:
    """Follow one job, print its outcome, and return the exit code."""
    code = await follow_or_detach(client, [job_id])
    job = await client.job(job_id, whole=whole)
    console.result(job, as_json, jobs.outcome([job]))
    return code


def _added(earlier: ExtractProgress, current: ExtractProgress) -> ExtractProgress:
    sums = {name: count + getattr(current, name) for name, count in earlier}
    return ExtractProgress(**sums | {"total": earlier.total})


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
