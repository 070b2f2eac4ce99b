"""A crawl's sources: each query on each platform, and each URL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from crawler.db.connection import Sql, Transaction
from crawler.db.queue.leases import error_columns
from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate

SourceKind = Literal["query", "listing", "video"]


@dataclass
class Source:
    id: int
    platform: str | None
    kind: SourceKind
    target: str
    wanted: int
    listed: int
    exhausted: bool
    route: str | None
    passed_over: dict[str, int]


async def exist(sql: Sql, job_id: str) -> bool:
    statement = "SELECT EXISTS (SELECT FROM crawl_sources WHERE job_id = %(job_id)s)"
    return bool(await sql.value(statement, job_id=job_id))


async def insert(
    tx: Transaction, job_id: str, wanted: int, entries: Iterable[tuple[str | None, SourceKind, str]]
) -> None:
    """Add sources, given as (platform, kind, target)."""
    platforms, kinds, targets = map(list, zip(*entries, strict=True))
    await tx.run(
        """
        INSERT INTO crawl_sources (job_id, wanted, platform, kind, target)
        SELECT %(job_id)s, CASE kind WHEN 'video' THEN 1 ELSE %(wanted)s END, platform, kind, target
          FROM unnest(%(platforms)s::text[], %(kinds)s::text[], %(targets)s::text[])
               AS entry (platform, kind, target)
        """,
        job_id=job_id,
        wanted=wanted,
        platforms=platforms,
        kinds=kinds,
        targets=targets,
    )


async def still_open(sql: Sql, job_id: str) -> list[Source]:
    return await sql.into(
        Source,
        """
        SELECT id, platform, kind, target, wanted, listed, exhausted, route, passed_over
          FROM crawl_sources WHERE job_id = %(job_id)s AND status = 'open' ORDER BY id
        """,
        job_id=job_id,
    )


async def save(tx: Transaction, source: Source) -> None:
    await tx.run(
        """
        UPDATE crawl_sources
           SET platform = %(platform)s, kind = %(kind)s, wanted = %(wanted)s, listed = %(listed)s,
               exhausted = %(exhausted)s, route = %(route)s, passed_over = %(passed_over)s
         WHERE id = %(id)s
        """,
        **vars(source),
    )


async def close(
    tx: Transaction, source_id: int, *, found: int, passed_over: Mapping[str, int]
) -> None:
    await tx.run(
        """
        UPDATE crawl_sources SET status = 'done', found = %(found)s, passed_over = %(passed_over)s
         WHERE id = %(id)s
        """,
        id=source_id,
        found=found,
        passed_over=dict(passed_over),
    )


async def fail(tx: Transaction, source_ids: list[int], error: FramecrawlError) -> None:
    await tx.run(
        """
        UPDATE crawl_sources s
           SET status = 'failed', error_type = %(error_type)s, error = %(error)s,
               found = least(wanted, (
                   SELECT count(*) FROM crawl_matches JOIN crawl_items i ON i.id = item_id
                    WHERE source_id = s.id AND state = 'done'))
         WHERE id = ANY(%(ids)s) AND status = 'open'
        """,
        ids=source_ids,
        **error_columns(error),
    )


async def video_once_named_by(sql: Sql, url: str) -> tuple[str, Candidate] | None:
    """The held video, with its platform, that an earlier crawl found this URL to be."""
    # Each step is a look-up by key. As joins, they would scan a young table once for each URL.
    row = await sql.one(
        """
        SELECT i.platform, i.candidate FROM crawl_sources s,
               LATERAL (SELECT item_id FROM crawl_matches WHERE source_id = s.id OFFSET 0) m,
               LATERAL (SELECT * FROM crawl_items WHERE id = m.item_id LIMIT 1) i
         WHERE s.kind = 'video' AND s.target = %(url)s AND i.state = 'done'
         UNION ALL
        SELECT v.platform, v.origin FROM past_sightings p,
               LATERAL (SELECT * FROM videos WHERE id = p.video_ref LIMIT 1) v
         WHERE p.named AND p.found_in = %(url)s AND v.origin IS NOT NULL
         LIMIT 1
        """,
        url=url,
    )
    return (row["platform"], Candidate(**row["candidate"])) if row else None
