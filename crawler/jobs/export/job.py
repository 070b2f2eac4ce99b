"""Writes an export, and keeps it as a zip where every server can read it."""

import asyncio
import os
import secrets
import threading
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from crawler.catalog.export.run import Exporter
from crawler.db.catalog import export_jobs
from crawler.db.connection import Transaction
from crawler.errors import InvalidInputError, NotNowError, PermanentError, ServiceUnavailableError
from crawler.jobs.export.submitting import KIND, exporter_of
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import scratch_folder, waiting_for_storage
from crawler.jobs.running.storing import commit_files
from crawler.models.catalog import Export
from crawler.models.plans import ExportPlan
from crawler.util.concurrency import in_stoppable_thread, task_group

_PROGRESS_EVERY_S = 0.5


async def export_job(job: JobContext) -> None:
    plan, storage = ExportPlan(**job.lease.plan), job.resources.storage
    if (row := await export_jobs.find(job.db, job.job_id)) and row["result"]:
        return  # an attempt died between its work and its record
    async with waiting_for_storage(job, KIND), scratch_folder(job, storage.frames, KIND) as scratch:
        exporter = exporter_of(plan, storage)
        with exporter.clipping(storage, job.settings, wanted=plan.options["clips"]):
            result = await _write(job, exporter, scratch / "set")
        # It is read over HTTP, where the paths of a worker are of no use.
        names = [path.rpartition("/")[2] for path in result.missing]
        result = result.model_copy(update={"out": None, "missing": names})
        file, path, size = scratch / "set.zip", None, 0
        if result.keyframe_count:
            size = await in_stoppable_thread(partial(_move_into_zip, scratch / "set", file))
            path = f".exports/{secrets.token_hex(12)}.zip"

        async def record(tx: Transaction) -> None:
            if not await export_jobs.are_held(tx, exporter.video_refs):
                raise NotNowError("One of its videos was forgotten meanwhile.", delay_s=0.1)
            await export_jobs.finish(tx, job.job_id, result, exporter.video_refs, path, size)

        if path:
            await commit_files(job, KIND, "frames", file, path, record)
        else:
            async with job.fenced() as tx:
                await record(tx)


async def _write(job: JobContext, exporter: Exporter, folder: Path) -> Export:
    progress: list[int | None] = [0, None]

    async def show() -> None:
        async with job.fenced() as tx:
            await export_jobs.show_progress(tx, job.job_id, progress[0] or 0, progress[1])

    async def keep_showing() -> None:
        while True:
            await asyncio.sleep(_PROGRESS_EVERY_S)
            with suppress(ServiceUnavailableError):
                await show()

    def note(done: int, total: int) -> None:
        progress[:] = done, total

    exporter.on_progress = note
    await show()
    try:
        async with task_group() as group:
            showing = group.create_task(keep_showing())
            if exporter.filters.about:
                from crawler.catalog.search.searcher import Searcher  # numpy, and then a model

                await Searcher(job.settings, job.resources.storage).prepare_about(
                    job.db, exporter.filters
                )
            result = await exporter.run(job.db, folder)
            showing.cancel()
    except InvalidInputError as error:
        if isinstance(error.__context__, OSError):  # a full disk is waited for
            raise error.__context__ from None
        raise PermanentError(str(error), error_type=error.error_type) from None
    return result


def _move_into_zip(folder: Path, file: Path, stop: threading.Event) -> int:
    """Pictures do not compress. Each file goes once it is in, so the disk holds them only once."""
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for parent, _, names in os.walk(folder):
            for member in (Path(parent, name) for name in sorted(names)):
                if stop.is_set():
                    return 0
                archive.write(member, member.relative_to(folder))
                member.unlink()
    return file.stat().st_size
