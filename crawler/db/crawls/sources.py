"""A crawl's sources: each query on each platform, and each URL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter

from crawler.db.connection import Sql, Transaction
from crawler.db.queue.leases import error_columns
from crawler.errors import FramecrawlError
from crawler.models.candidates import Candidate
from crawler.models.plans import Target
from crawler.models.rows import ListRow

SourceKind = Literal["query", "listing", "video"]
_ROWS = TypeAdapter(list[ListRow])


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
    tx: Transaction,
    job_id: str,
    wanted: int,
    entries: Iterable[tuple[str | None, SourceKind, Target]],
) -> None:
    """Add sources, given as (platform, kind, target)."""
    platforms, kinds, targets = zip(*entries, strict=True)
    await tx.run(
        """
        INSERT INTO crawl_sources (job_id, wanted, platform, kind, target, rows)
        SELECT %(job_id)s, CASE kind WHEN 'video' THEN 1 ELSE %(wanted)s END, platform, kind,
               target, nullif(rows, '[]')::jsonb
          FROM unnest(%(platforms)s::text[], %(kinds)s::text[], %(targets)s::text[],
                      %(rows)s::text[]) AS entry (platform, kind, target, rows)
        """,
        job_id=job_id,
        wanted=wanted,
        platforms=list(platforms),
        kinds=list(kinds),
        targets=[target.text for target in targets],
        rows=[_ROWS.dump_json(target.rows, exclude_defaults=True).decode() for target in targets],
    )


async def rows_leading_to(sql: Sql, item_id: int) -> dict[int, list[ListRow]]:
    """By source. One that is a bare URL or query stands for the whole video."""
    found = await sql.all(
        """
        SELECT id, coalesce(rows, '[{}]') AS rows FROM crawl_matches,
               LATERAL (SELECT * FROM crawl_sources WHERE id = source_id LIMIT 1) source
         WHERE item_id = %(id)s
        """,
        id=item_id,
    )
    return {source["id"]: _ROWS.validate_python(source["rows"]) for source in found}


async def have_rows(sql: Sql, job_id: str) -> bool:
    statement = "SELECT FROM crawl_sources WHERE job_id = %(id)s AND rows IS NOT NULL LIMIT 1"
    return await sql.any(statement, id=job_id)


async def note_error(tx: Transaction, source_id: int, error: FramecrawlError) -> None:
    """A failure of some of its rows. The source itself goes on."""
    await tx.run(
        "UPDATE crawl_sources SET error_type = %(error_type)s, error = %(error)s WHERE id = %(id)s",
        id=source_id,
        **error_columns(error),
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
