"""Submits a request and sees it through, with workers of its own where there are none."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from crawler.catalog.export.destination import Destination
from crawler.cli.flows.serving import require_services
from crawler.cli.flows.waiting import announce, follow
from crawler.cli.views import console, jobs
from crawler.client.asynchronous import AsyncClient
from crawler.client.wording import webhook_state
from crawler.db.catalog import renewals
from crawler.db.queue import events
from crawler.errors import ServiceUnavailableError
from crawler.jobs.kinds import KINDS, with_followers
from crawler.local.fleet import Fleet, default_extract_workers
from crawler.models.plans import StillPlan, still_plan, stored_type
from crawler.models.requests import parse_request
from crawler.models.results import Submission
from crawler.util.concurrency import carry_on_after_cancel, task_group

_MESSAGE_PATIENCE_S = 25
_CHECK_S = 2


async def run_to_the_end(
    client: AsyncClient, requests: Iterator[dict[str, Any]], extract_workers: int | None
) -> tuple[list[str], int]:
    """Return the ids of the jobs that the request made, and the exit code."""
    request = parse_request(fields := next(requests))
    plan = StillPlan(**still_plan(request, index_setting=client.settings.index_stills))
    first = request.job_type if request.source else stored_type(request)
    await require_services(client)
    if request.source and (name := request.source.collection) and request.index is None:
        plan.index |= await renewals.has_indexed_stills(await client.connections.database(), name)
    kinds = [first] if request.job_type == "crawl" else with_followers(first, plan)
    async with Fleet(client.settings, console.note) as fleet:
        submitting = (
            client.submit_all(fields)
            if request.source
            else client.submit_each(chain([fields], requests))
        )
        job_ids = announce(await submitting)
        code = await _see_through(client, fleet, job_ids, kinds, extract_workers)
        if request.webhook:
            await _await_first_try_at_webhooks(client, job_ids[0])
    return job_ids, code


async def fetch_one(client: AsyncClient, url: str, subtitles: str, out: Path) -> str | None:
    """Return the video at a URL as PLATFORM:ID, or else say why there is none."""
    Destination(out).require_empty()
    request = {"job_type": "crawl", "urls": [url], "num_videos": 1, "subtitles": subtitles}
    for audio in (False, True):  # asking for its sound brings a pruned file back
        (job_id,), _ = await run_to_the_end(client, iter([request | {"audio": audio}]), None)
        if not (job := await client.job(job_id)).videos:
            console.show(jobs.outcome([job]), to=console.err)
            return None
        if job.videos[0].filepaths:
            break
    if job.searches:
        console.note("This URL lists several videos; the digest is of the first.")
    return f"{job.videos[0].platform}:{job.videos[0].video_id}"


async def index_to_the_end(
    client: AsyncClient, submissions: list[Submission], as_json: bool
) -> int:
    job_ids = [submission.job_id for submission in submissions]
    workers = min(default_extract_workers(), len(job_ids))
    async with Fleet(client.settings, console.note) as fleet:
        code = await _see_through(client, fleet, job_ids, ["index"], workers)
    finished = [await client.job(job_id) for job_id in job_ids]
    console.result(finished, as_json, jobs.indexed(finished))
    return code


async def _see_through(
    client: AsyncClient,
    fleet: Fleet,
    job_ids: list[str],
    kinds: list[str],
    workers: int | None,
) -> int:
    count = workers or default_extract_workers()
    needed = {name: count if KINDS[name].scales else 1 for name in kinds}
    try:
        async with task_group() as group:
            cover = group.create_task(_keep_covered(client, fleet, needed))
            code = await follow(client, job_ids)
            if client.settings.event_stream:
                await _await_events(client, job_ids)
            cover.cancel()
    except asyncio.CancelledError:
        carry_on_after_cancel()
        console.note("Cancelling…")
        for job_id in job_ids:
            await client.cancel(job_id)
        return 1
    return code


async def _keep_covered(client: AsyncClient, fleet: Fleet, needed: dict[str, int]) -> None:
    """Start workers for queues that have none, for as long as another command's can leave."""
    told: set[str] = set()
    while True:
        with contextlib.suppress(ServiceUnavailableError):
            alive = (await client.status()).workers
            for kind in (KINDS[name] for name in needed if not fleet.pids(name)):
                if not (other := next((w for w in alive if w.queue == kind.queue), None)):
                    fleet.resize(kind.name, needed[kind.name])
                    continue
                for name, here in client.settings.for_workers(kind.activities).items():
                    if (theirs := other.settings.get(name, here)) != here and name not in told:
                        told.add(name)
                        console.note(
                            f"The running workers use {name}={theirs or '(unset)'}, "
                            f"not {here or '(unset)'}; restart them to change it."
                        )
        await asyncio.sleep(_CHECK_S)


async def _await_events(client: AsyncClient, job_ids: list[str]) -> None:
    """The workers that send them may be about to stop with this command."""
    db, deadline = await client.connections.database(), time.monotonic() + _MESSAGE_PATIENCE_S
    while await events.has_unsent(db, job_ids):
        if time.monotonic() > deadline:
            console.note("Some events are still in the outbox. They need a running worker.")
            return
        await asyncio.sleep(0.2)


async def _await_first_try_at_webhooks(client: AsyncClient, job_id: str) -> None:
    """The workers that send them may be about to stop with this command."""
    deadline = time.monotonic() + _MESSAGE_PATIENCE_S
    while True:
        webhooks = (await client.lineage(job_id)).webhooks[-1:]
        unsent = [webhook for webhook in webhooks if webhook.status != "delivered"]
        if all(webhook.error for webhook in unsent) or time.monotonic() > deadline:
            break
        await asyncio.sleep(0.5)
    for webhook in unsent:
        later = "" if webhook.status == "failed" else " That needs a running worker."
        console.note(f"The webhook at {webhook.host} {webhook_state(webhook)}{later}")
