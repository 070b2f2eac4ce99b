"""Adding, firing and steering watches. Whoever fires one holds its row, so no two can at once."""

from crawler.catalog.browsing import match_of
from crawler.catalog.search.pictures import with_stored_picture
from crawler.db.connection import Database, Row, Sql, Transaction
from crawler.db.crawls import watches
from crawler.db.queue import jobs
from crawler.db.queue.jobs import WakeUp
from crawler.db.search import matches
from crawler.db.views import reports
from crawler.errors import ConflictError, InvalidInputError
from crawler.models.plans import WatchScope, crawl_label, plan_crawl, resolved_cap, stored_type
from crawler.models.requests import JobRequest, UrlRow, parse_request, stored_request
from crawler.models.results import JobOverview, Submission, Watch
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.util.credentials import without_credentials
from crawler.util.text import one_line
from crawler.util.urls import host_of

_LONGEST_NAME = 200
_LATEST_MATCHES = 20


async def fire(tx: Transaction, watch: Row) -> WakeUp:
    request = stored_request(watch["request"])
    plan = plan_crawl(request, cap_setting=None, now=watch["now"])
    plan.watch = WatchScope(
        name=watch["name"],
        collection=request.collection or watch["name"],
        since=watch["created_at"],
        extracts=request.job_type == "full",
    )
    job_type, label, wake_up = stored_type(request), crawl_label(plan), None
    while wake_up is None:
        job_id = jobs.new_job_id(job_type)
        wake_up = await jobs.insert_root(
            tx, job_id, job_type, label=label, request=request, plan=plan
        )
    return wake_up


async def fire_if_due(db: Database, name: str) -> WakeUp | None:
    """A watch whose last firing goes on stays due, and so fires once when that has finished."""
    async with db.transaction() as tx:
        watch = await watches.lock_if_due(tx, name)
        if watch is None or await watches.unfinished_firing(tx, name):
            return None
        await watches.advance(tx, name)
        return await fire(tx, watch)


async def add(
    db: Database, settings: Settings, storage: Storage, name: str, request: JobRequest, every_s: int
) -> tuple[Watch, list[WakeUp]]:
    name, wake_ups = _checked(name), []
    repeated = _repeatable(await with_stored_picture(db, request), name, settings)
    async with db.transaction() as tx:
        created = await watches.insert(tx, name, repeated, every_s)
        row = await watches.lock(tx, name)
        if created:
            await watches.advance(tx, name)
            wake_ups.append(await fire(tx, row))
        elif (stored_request(row["request"]), row["every_s"]) != (repeated, every_s):
            raise ConflictError(
                f"Watch '{name}' exists with other options; remove it first, "
                "which keeps its collection, or use another name."
            )
        (watch,) = await read(tx, storage, name)
    return watch.model_copy(update={"created": created}), wake_ups


async def fire_now(db: Database, name: str) -> tuple[Submission, list[WakeUp]]:
    name = _checked(name)
    async with db.transaction() as tx:
        row = await watches.lock(tx, name)
        if unfinished := await watches.unfinished_firing(tx, name):
            return Submission(created=False, **unfinished), []
        await watches.advance(tx, name)  # if it is due, this is that firing
        wake_up = await fire(tx, row)
    return Submission(job_id=wake_up.job_id, job_type=wake_up.job_type, status="pending"), [wake_up]


async def remove(db: Database, storage: Storage, name: str) -> Watch:
    name = _checked(name)
    async with db.transaction() as tx:
        await watches.lock(tx, name)
        (watch,) = await read(tx, storage, name)
        await watches.delete(tx, name)
    return watch.model_copy(update={"next_run_at": None})


async def set_paused(db: Database, storage: Storage, name: str, *, paused: bool) -> Watch:
    name = _checked(name)
    async with db.transaction() as tx:
        await watches.lock(tx, name)
        await watches.set_paused(tx, name, paused=paused)
        return (await read(tx, storage, name))[0]


def _checked(name: str) -> str:
    if not 1 <= len(name := one_line(name)) <= _LONGEST_NAME:
        raise InvalidInputError(f"A watch's name should have 1 to {_LONGEST_NAME} characters.")
    return name


def _repeatable(request: JobRequest, name: str, settings: Settings) -> JobRequest:
    """The request with its defaults resolved, so that every worker fires the same one."""
    if request.source:
        raise InvalidInputError("A watch repeats a crawl; give it queries or URLs, not a source.")
    if request.job_id:
        raise InvalidInputError("Each firing of a watch gets its own id; leave the job id out.")
    resolved: dict[str, object] = {
        "collection": request.collection or name,
        "num_videos": resolved_cap(request, settings.num_videos),
    }
    if settings.index_stills and request.index is None and request.job_type != "crawl":
        resolved["index"] = True
    return parse_request({"order": "newest"} | request.model_dump(exclude_unset=True) | resolved)


async def read(sql: Sql, storage: Storage, name: str | None = None) -> list[Watch]:
    rows = await watches.listed(sql, name)
    firings = await reports.overviews(sql, [r["last_job_id"] for r in rows if r["last_job_id"]])
    jobs = {job["job_id"]: JobOverview(**job) for job in firings}
    for row in (row for row in rows if row["request"].get("match")):
        latest = await matches.of_watch(sql, row, latest=_LATEST_MATCHES)
        row["matches"] = [match_of(match, storage) for match in latest]
    return [_watch(row, jobs.get(row["last_job_id"])) for row in rows]


def _shown(entry: str | UrlRow) -> str | UrlRow:
    if isinstance(entry, str):
        return without_credentials(entry)
    return entry.model_copy(update={"url": without_credentials(entry.url)})


def _watch(row: Row, last_job: JobOverview | None) -> Watch:
    request = stored_request(row.pop("request"))
    request = request.model_copy(update={"urls": [*map(_shown, request.urls)]})
    return Watch(
        **row,
        label=crawl_label(plan_crawl(request, cap_setting=None, now=row["created_at"])),
        collection=request.collection or row["name"],
        next_run_at=None if row["paused"] else row["due_at"],
        request=request.model_dump(mode="json", exclude_defaults=True, exclude={"webhook"}),
        webhook_host=request.webhook and host_of(request.webhook),
        last_job=last_job,
    )
