"""Encodes each still once for each model, a batch at a time."""

from base64 import b64decode
from itertools import groupby
from operator import itemgetter

from crawler.catalog.assessing.sets import assess
from crawler.db.catalog import renewals, videos
from crawler.db.connection import Row
from crawler.db.queue import holds, leases
from crawler.db.search import vectors
from crawler.errors import NotNowError, PermanentError
from crawler.jobs.index.indexer import ask, contents_of, in_batches
from crawler.jobs.index.matching import record_matches
from crawler.jobs.running.context import JobContext
from crawler.jobs.running.disk_space import waiting_for_storage
from crawler.jobs.running.storing import repeat_through_outages
from crawler.models.plans import VideoPlan
from crawler.util.logs.events import Stage
from crawler.util.text import plural
from crawler.vision.models import MODELS


async def index_job(job: JobContext) -> None:
    plan = VideoPlan(**job.lease.plan)
    assert job.lease.video_ref is not None  # it is submitted with both
    assert plan.extraction_id is not None
    await index_stills(job, job.lease.video_ref, plan.extraction_id, plan)
    if plan.renews:
        async with job.fenced() as tx:
            await renewals.move_to(tx, plan.renews, plan.extraction_id)


async def index_stills(job: JobContext, ref: int, extraction_id: int, plan: VideoPlan) -> None:
    """Raises `NotNowError` while another job is encoding the same stills."""
    video = await videos.get(job.db, ref)
    stage = Stage(
        job.job_id, video.platform, video_id=video.video_id, parent_job_id=job.lease.parent_job_id
    )
    async with holds.try_hold(job.db, job.lease, f"vectors:{extraction_id}") as mine:
        if not mine:
            raise NotNowError("Another job is indexing the same stills.", delay_s=0.5)
        stills = await vectors.stills_of(job.db, extraction_id, list(MODELS))
        lacking = [still for still in stills if still["lacks"]]
        stage.start("index.start", keyframe_count=len(stills))
        async with waiting_for_storage(job, video.platform):
            encoded = await _encode(job, extraction_id, lacking)
            store = job.resources.storage.frames  # vectors tell look-alikes better
            await repeat_through_outages(lambda: assess(job.db, store, extraction_id))
            if plan.match:
                await record_matches(job, extraction_id, stills, plan.match)
    took_ms = stage.end("index.done", keyframe_count=len(stills), encoded=encoded)
    if encoded:
        job.resources.meter.count("index.done", video.platform, took_ms)
        await job.resources.meter.save()
    if encoded < len(lacking):
        raise PermanentError(
            f"The files of {plural(len(lacking) - encoded, 'still')} are gone or damaged; delete "
            "what is left of them, extract the video again, and then index it.",
            error_type="file_not_found",
        )


async def _encode(job: JobContext, extraction_id: int, stills: list[Row]) -> int:
    """Return how many could be read."""
    encoded = 0
    for models, alike in groupby(stills, itemgetter("lacks")):
        for batch in in_batches(list(alike)):
            order = {"stills": await contents_of(job, batch), "models": models}
            reply = await ask(job, "encode", order)
            if not (positions := [batch[n]["position"] for n in reply["read"]]):
                continue
            async with job.fenced() as tx:
                for model, packed in reply["vectors"].items():
                    await vectors.record(tx, extraction_id, model, positions, b64decode(packed))
                await leases.forgive_tries(tx, job.lease)
            encoded += len(positions)
    return encoded
