"""Creating, cancelling and reopening jobs."""

import secrets
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from crawler.db.connection import Row, Sql, Transaction
from crawler.errors import NotFoundError
from crawler.models.plans import CrawlPlan, ExportPlan, VideoPlan
from crawler.models.requests import JobRequest, stored_request
from crawler.util.text import printable


@dataclass(frozen=True)
class WakeUp:
    """What the queue has to be told about a pending job."""

    job_id: str
    attempt: int
    job_type: str
    run_after: datetime
    urgent: bool

    @classmethod
    def of(cls, row: Row) -> "WakeUp":
        return cls(**{field.name: row[field.name] for field in fields(cls)})


WAKE_UP_COLUMNS = "job_id, attempt, job_type, run_after, urgent"
ROOT = "coalesce(grandparents[1], parent_job_id, job_id)"


def beneath(job_id: str) -> str:
    """The condition for the jobs at any depth under the one that an SQL expression names."""
    return f"(parent_job_id = {job_id} OR grandparents @> ARRAY[{job_id}::text])"


def new_job_id(job_type: str) -> str:
    return f"{job_type}-{secrets.token_hex(6)}"


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no job '{printable(job_id[:200])}'; `framecrawl jobs` lists them."
    )


async def find(sql: Sql, job_id: str, *, lock: bool = False) -> Row | None:
    if "\x00" in job_id or job_id.encode(errors="replace").decode() != job_id:
        return None
    return await sql.one(
        f"""
        SELECT {WAKE_UP_COLUMNS}, status, parent_job_id, video_ref, {ROOT} AS root_id
          FROM crawl_jobs WHERE job_id = %(job_id)s {"FOR NO KEY UPDATE" if lock else ""}
        """,
        job_id=job_id,
    )


async def get(sql: Sql, job_id: str, *, lock: bool = False) -> Row:
    if (row := await find(sql, job_id, lock=lock)) is None:
        raise no_such_job(job_id)
    return row


async def request_of(sql: Sql, job_id: str) -> JobRequest | None:
    """Apart from `find`, since progress is polled and a request may hold 100,000 URLs."""
    request = await sql.value("SELECT request FROM crawl_jobs WHERE job_id = %(id)s", id=job_id)
    return None if request is None else stored_request(request)


async def seconds_since_start(sql: Sql, job_id: str) -> float:
    statement = (
        "SELECT extract(epoch FROM now() - started_at) FROM crawl_jobs WHERE job_id = %(id)s"
    )
    return float(await sql.value(statement, id=job_id) or 0)


async def insert_root(
    sql: Sql,
    job_id: str,
    job_type: str,
    *,
    label: str,
    request: JobRequest | None,
    plan: CrawlPlan | ExportPlan | VideoPlan,
    video_ref: int | None = None,
) -> WakeUp | None:
    """Add a job with no parent, and its webhook; None when its id is taken.

    It is urgent, and so goes ahead of crawls' children, and of crawls that have had a turn.
    """
    row = await sql.one(
        f"""
        WITH job AS (
            INSERT INTO crawl_jobs (job_id, job_type, requested_type, label, request, plan,
                                    recipe, video_ref, urgent, watch, metadata)
            VALUES (%(job_id)s, %(job_type)s, %(requested_type)s, %(label)s, %(request)s, %(plan)s,
                    %(recipe)s, %(video_ref)s, true, %(watch)s, %(metadata)s)
            ON CONFLICT (job_id) DO NOTHING
            RETURNING {WAKE_UP_COLUMNS}
        ), webhook AS (
            INSERT INTO outbox (job_id, url)
            SELECT job_id, %(webhook)s::text FROM job WHERE %(webhook)s::text IS NOT NULL
        )
        SELECT * FROM job
        """,
        watch=plan.watch.name if isinstance(plan, CrawlPlan) and plan.watch else None,
        webhook=request and request.webhook,
        metadata=request.metadata if request else {},
        job_id=job_id,
        job_type=job_type,
        requested_type=request.job_type if request else job_type,
        label=label,
        request=request,
        plan=plan,
        recipe=plan.recipe,
        video_ref=video_ref,
    )
    return WakeUp.of(row) if row else None


async def insert_children(
    tx: Transaction,
    parent_job_id: str,
    kind: str,
    video_refs: list[int],
    plan: VideoPlan,
    *,
    named_by: JobRequest | None = None,
    metadata: dict[str, Any] | None = None,
) -> list[WakeUp]:
    """Add the children that a locked parent lacks. The first takes the id of `named_by`.

    Without `metadata` they have their parent's.
    """
    rows = await tx.all(
        f"""
        WITH lacking AS (
            SELECT *, row_number() OVER (ORDER BY place) = 1 AS is_first
              FROM unnest(%(job_ids)s::text[], %(video_refs)s::bigint[])
                   WITH ORDINALITY AS wanted (new_id, ref, place)
             WHERE %(request)s::jsonb IS NULL  -- with none to name, the conflict rule is enough
                OR ref NOT IN (SELECT video_ref FROM crawl_jobs WHERE parent_job_id = %(parent)s
                                  AND job_type = %(kind)s AND recipe = %(recipe)s
                                  AND video_ref = ANY(%(video_refs)s::bigint[]))
        ), children AS (
            INSERT INTO crawl_jobs (job_id, job_type, requested_type, parent_job_id, label,
                                    request, plan, recipe, video_ref, grandparents, metadata)
            SELECT coalesce(CASE WHEN is_first THEN %(name)s END, new_id), %(kind)s, %(kind)s,
                   %(parent)s, (SELECT coalesce(title, video_id) FROM videos WHERE id = ref),
                   CASE WHEN is_first THEN %(request)s::jsonb END, %(plan)s, %(recipe)s, ref,
                   (SELECT grandparents || parent_job_id FROM crawl_jobs
                     WHERE job_id = %(parent)s AND parent_job_id IS NOT NULL),
                   coalesce(%(metadata)s::jsonb,
                            (SELECT metadata FROM crawl_jobs WHERE job_id = %(parent)s))
              FROM lacking ORDER BY place
            ON CONFLICT DO NOTHING
            RETURNING {WAKE_UP_COLUMNS}, serial
        ), first_child AS (
            UPDATE crawl_jobs SET child_job_id = child.job_id
              FROM (SELECT job_id FROM children ORDER BY serial LIMIT 1) child
             WHERE crawl_jobs.job_id = %(parent)s AND child_job_id IS NULL
        )
        SELECT * FROM children ORDER BY serial
        """,
        job_ids=[new_job_id(kind) for _ in video_refs],
        video_refs=video_refs,
        name=named_by and named_by.job_id,
        parent=parent_job_id,
        request=named_by,
        metadata=metadata or None,
        kind=kind,
        plan=plan,
        recipe=plan.recipe,
    )
    return [WakeUp.of(row) for row in rows]


async def children_with_plan(
    sql: Sql, parent_job_id: str, kind: str, plan: VideoPlan, video_refs: list[int]
) -> list[Row]:
    return await sql.all(
        """
        SELECT job_id, job_type, status, video_ref, extraction_id FROM crawl_jobs
         WHERE parent_job_id = %(parent)s AND job_type = %(kind)s AND recipe = %(recipe)s
           AND video_ref = ANY(%(refs)s) ORDER BY serial
        """,
        refs=video_refs,
        parent=parent_job_id,
        kind=kind,
        recipe=plan.recipe,
    )


async def ask_for_index(tx: Transaction, job_ids: list[str], plan: VideoPlan) -> list[Row]:
    """Extend the plans of extract jobs, and return the jobs that have completed already."""
    rows = await tx.all(
        """
        UPDATE crawl_jobs SET plan = plan || %(more)s WHERE job_id = ANY(%(job_ids)s)
        RETURNING job_id, status, video_ref, extraction_id
        """,
        job_ids=job_ids,
        more=plan.model_dump(mode="json", include={"index", "match"}, exclude_none=True),
    )
    return [row for row in rows if row["status"] == "completed"]


async def cancel_tree(tx: Transaction, job_id: str) -> list[WakeUp]:
    """Cancel what is unfinished in a tree, and return the wake-ups that became pointless."""
    # Children are inserted under their parent's lock, so the last statement sees every one.
    await get(tx, job_id, lock=True)
    await tx.run(
        f"""
        SELECT FROM crawl_jobs WHERE {beneath("%(job_id)s")} AND status = 'running'
         ORDER BY serial FOR NO KEY UPDATE
        """,
        job_id=job_id,
    )
    rows = await tx.all(
        f"""
        WITH cancelled AS (
            UPDATE crawl_jobs
               SET status = 'cancelled', lease_until = NULL, waiting_reason = NULL,
                   finished_at = now()
             WHERE (job_id = %(job_id)s OR {beneath("%(job_id)s")})
               AND status IN ('pending', 'running')
            RETURNING {WAKE_UP_COLUMNS}
        ), attempts AS (
            UPDATE job_attempts a SET ended_at = now(), outcome = 'cancelled' FROM cancelled c
             WHERE (a.job_id, a.attempt) = (c.job_id, c.attempt)
        )
        SELECT * FROM cancelled
        """,
        job_id=job_id,
    )
    return [WakeUp.of(row) for row in rows]


async def reopen(
    tx: Transaction, job_ids: list[str], *, metadata: dict[str, Any] | None = None
) -> list[WakeUp]:
    """Make finished jobs pending again, under the same ids and with fresh tries.

    Without `metadata` they keep their own.
    """
    rows = await tx.all(
        f"""
        UPDATE crawl_jobs
           SET status = 'pending', attempt = attempt + 1, tries = 0, run_after = now(),
               finished_at = NULL, error_type = NULL, error = NULL,
               metadata = coalesce(%(metadata)s::jsonb, metadata)
         WHERE job_id = ANY(%(job_ids)s) AND finished_at IS NOT NULL
        RETURNING {WAKE_UP_COLUMNS}
        """,
        metadata=metadata or None,
        job_ids=job_ids,
    )
    return [WakeUp.of(row) for row in rows]
