"""Starts export jobs, and finds them and their zips."""

import asyncio
import re
from dataclasses import replace

from crawler.catalog import stored_files
from crawler.catalog.export.request import ExportRequest
from crawler.catalog.export.run import Exporter
from crawler.catalog.stored_files import StoredFile
from crawler.db.catalog import export_jobs
from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row, Sql
from crawler.db.queue import jobs
from crawler.db.queue.jobs import WakeUp
from crawler.errors import ConflictError, NotFoundError
from crawler.models.catalog import ExportJob
from crawler.models.plans import ExportPlan
from crawler.models.results import UNFINISHED
from crawler.storage.layout import Storage
from crawler.util.text import one_line, printable

KIND = "export"


async def submit(
    db: Database, storage: Storage, request: ExportRequest
) -> tuple[ExportJob, list[WakeUp]]:
    options = request.model_dump(include={"splits", "split_by", "keep_duplicates", "clips"})
    plan = ExportPlan(filters=request.filters, options=options | {"kind": request.format})
    await exporter_of(plan, storage).check(db)
    job_id = request.export_id or jobs.new_job_id(KIND)
    label = f"{request.collection or request.job_id or 'Stills'} as {request.format}"
    wake_up = await jobs.insert_root(
        db, job_id, KIND, label=one_line(label), request=None, plan=plan
    )
    row = await export_jobs.find(db, job_id)
    if row is None or row["plan"] != plan.model_dump(mode="json"):
        raise ConflictError(
            f"Job '{printable(job_id)}' exists with a different request; "
            "use another export_id, or leave it out."
        )
    return ExportJob(**row, created=bool(wake_up)), [wake_up] if wake_up else []


def exporter_of(plan: ExportPlan, storage: Storage) -> Exporter:
    options = {name: value for name, value in plan.options.items() if name != "clips"}
    return Exporter(storage.frames, StillFilters.parse(plan.filters), **options, is_job=True)


async def read(sql: Sql, export_id: str) -> ExportJob:
    return ExportJob(**await _row(sql, export_id))


async def zip_of(sql: Sql, storage: Storage, export_id: str) -> StoredFile:
    row = await _row(sql, export_id)
    if row["path"] and (
        file := await asyncio.to_thread(stored_files.stored, storage.frames, row["path"])
    ):
        name = re.sub(r"[^\w-]+", "-", row["plan"]["filters"].get("collection") or "stills")
        return replace(file, name=f"{name[:80].strip('-') or 'stills'}.zip")
    if row["status"] in UNFINISHED:
        raise NotFoundError("This export has not finished; ask again when its status is completed.")
    if not (row["result"] and row["result"]["keyframe_count"]):
        raise NotFoundError("This export wrote no stills; its `error` or `result` says why.")
    raise NotFoundError(
        f"This zip is gone: one is kept for {export_jobs.KEPT_DAYS} days, or until a video in it "
        "is forgotten. Export again."
    )


async def _row(sql: Sql, export_id: str) -> Row:
    if await jobs.find(sql, export_id) and (row := await export_jobs.find(sql, export_id)):
        return row
    raise NotFoundError(f"There is no export '{printable(export_id[:200])}'.")
