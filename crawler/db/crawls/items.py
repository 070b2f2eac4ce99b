"""A crawl's candidate videos, and what became of each."""

from dataclasses import dataclass
from typing import Literal

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.crawls.sources import Source
from crawler.db.queue.leases import error_columns
from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate

State = Literal["pending", "done", "failed", "skipped"]


@dataclass(frozen=True)
class Item:
    id: int
    state: State
    skip_reason: str | None
    candidate: Candidate
    video_ref: int | None


async def add_matches(
    tx: Transaction, job_id: str, source: Source, candidates: list[Candidate]
) -> None:
    """Append candidates to a source. One that another source found is linked, not repeated."""
    await tx.run_for_each(
        """
        WITH item AS (
            INSERT INTO crawl_items (job_id, platform, video_id, candidate)
            VALUES (%(job_id)s, %(platform)s, %(video_id)s, %(candidate)s)
            ON CONFLICT (job_id, platform, video_id) DO UPDATE SET state = crawl_items.state
            RETURNING id
        )
        INSERT INTO crawl_matches SELECT %(source_id)s, id, %(rank)s FROM item
        ON CONFLICT DO NOTHING
        """,
        (
            {
                "job_id": job_id,
                "platform": source.platform,
                "video_id": candidate.video_id,
                "candidate": candidate,
                "source_id": source.id,
                "rank": rank,
            }
            for rank, candidate in enumerate(candidates, source.listed)
        ),
    )


async def matches(sql: Sql, source_id: int) -> list[Row]:
    """The id, video_id and state of a source's items, best first."""
    # A plain join would scan a young table, once for each URL of a long list.
    return await sql.all(
        """
        SELECT id, video_id, state FROM crawl_matches,
               LATERAL (SELECT * FROM crawl_items WHERE id = item_id LIMIT 1) item
         WHERE source_id = %(source_id)s ORDER BY rank
        """,
        source_id=source_id,
    )


async def get(sql: Sql, item_id: int) -> Item:
    row = await sql.row(
        "SELECT id, state, skip_reason, candidate, video_ref FROM crawl_items WHERE id = %(id)s",
        id=item_id,
    )
    return Item(candidate=Candidate(**row.pop("candidate")), **row)


async def taken_by_job(sql: Sql, job_id: str, platform: str, video_id: str) -> bool:
    return await sql.any(
        """
        SELECT 1 FROM crawl_items WHERE job_id = %(job_id)s AND platform = %(platform)s
           AND video_id = %(video_id)s AND state = 'done'
        """,
        job_id=job_id,
        platform=platform,
        video_id=video_id,
    )


async def mark_started(tx: Transaction, item_id: int, candidate: Candidate) -> None:
    await tx.run(
        "UPDATE crawl_items SET candidate = %(candidate)s, started_at = now() WHERE id = %(id)s",
        id=item_id,
        candidate=candidate,
    )


async def rename(tx: Transaction, item_id: int, candidate: Candidate) -> bool:
    """Give an item the id that its download proved it to have, unless the job has that one."""
    return await tx.any(
        """
        UPDATE crawl_items i SET video_id = %(video_id)s, candidate = %(candidate)s
         WHERE id = %(id)s AND NOT EXISTS (
               SELECT FROM crawl_items WHERE id <> i.id
                  AND (job_id, platform, video_id) = (i.job_id, i.platform, %(video_id)s))
        RETURNING id
        """,
        id=item_id,
        video_id=candidate.video_id,
        candidate=candidate,
    )


async def mark_done(tx: Transaction, item_id: int, video_ref: int, *, is_new: bool) -> None:
    await tx.run(
        """
        UPDATE crawl_items SET state = 'done', video_ref = %(video_ref)s, is_new = %(is_new)s,
                               skip_reason = NULL, ended_at = now()
         WHERE id = %(id)s
        """,
        id=item_id,
        video_ref=video_ref,
        is_new=is_new,
    )


async def mark_skipped(tx: Transaction, item_id: int, reason: str) -> None:
    await tx.run(
        """
        UPDATE crawl_items SET state = 'skipped', skip_reason = %(reason)s, ended_at = now()
         WHERE id = %(id)s
        """,
        id=item_id,
        reason=reason,
    )


async def mark_failed(tx: Transaction, item_id: int, error: FramecrawlError) -> None:
    await tx.run(
        """
        UPDATE crawl_items SET state = 'failed', error_type = %(error_type)s, error = %(error)s,
                               ended_at = now()
         WHERE id = %(id)s
        """,
        id=item_id,
        **error_columns(error),
    )


async def mark_extracted(
    tx: Transaction, item_id: int, extraction_id: int | None, error: FramecrawlError | None
) -> None:
    await tx.run(
        """
        UPDATE crawl_items
           SET extraction_id = %(extraction_id)s, error_type = %(error_type)s, error = %(error)s
         WHERE id = %(id)s AND state = 'done'  -- or its video has been forgotten
        """,
        id=item_id,
        extraction_id=extraction_id,
        **error_columns(error),
    )


async def extract_again(tx: Transaction, item_id: int) -> None:
    await mark_extracted(tx, item_id, None, None)


async def not_yet_extracted(sql: Sql, job_id: str) -> list[Row]:
    """The id and video_ref of each item that an unsplit job still has to extract."""
    return await sql.all(
        """
        SELECT id, video_ref FROM crawl_items
         WHERE job_id = %(job_id)s AND state = 'done'
           AND extraction_id IS NULL AND error_type IS NULL
         ORDER BY ended_at
        """,
        job_id=job_id,
    )


async def video_refs(sql: Sql, job_id: str) -> list[int]:
    return await sql.column(
        "SELECT video_ref FROM crawl_items WHERE job_id = %(id)s AND state = 'done' ORDER BY id",
        id=job_id,
    )
