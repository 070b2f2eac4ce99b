"""Chooses an export's stills in temporary tables, and reads them back a page at a time.

Every function needs the same connection, from `Database.session`. The tables go when it does, so
an export that dies leaves nothing, and none holds a snapshot or row lock while it copies files.
"""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Literal

from crawler.db.catalog.list_rows import extra_of
from crawler.db.catalog.still_query import StillFilters, all_of
from crawler.db.connection import Row, Sql

_PAGE = 500
_IS_GATHERED = "EXISTS (SELECT FROM export_videos WHERE extraction_id = e.id)"

_EXTRACTIONS_OF = {
    "all": """
        SELECT DISTINCT ON (video_ref) id FROM extractions
         WHERE keyframe_count > 0 ORDER BY video_ref, id DESC""",
    "set": "SELECT id FROM extractions WHERE key = %(name)s",
    "collection": "SELECT extraction_id FROM collection_extractions WHERE collection = %(name)s",
    "job": """
        SELECT DISTINCT ON (e.video_ref) e.id
          FROM job_extractions j JOIN extractions e ON e.id = j.extraction_id
          LEFT JOIN (SELECT recipe - 'ranges' - 'subtitles' AS options,
                            nullif(plan #> '{keyframes,ranges}', '[]') AS ranges
                       FROM crawl_jobs WHERE job_id = %(name)s AND requested_type <> 'crawl') own
                 ON true,
               LATERAL (SELECT jsonb_agg(jsonb_build_array(start_s, end_s) ORDER BY start_s, end_s)
                               AS ranges
                          FROM list_rows WHERE job_id = %(name)s AND video_ref = e.video_ref) listed
         WHERE j.job_id = %(name)s
         ORDER BY e.video_ref, (e.options - 'ranges' = own.options) IS TRUE DESC,
               coalesce(e.options -> 'ranges' = listed.ranges, false)
               OR e.options -> 'ranges' IS NOT DISTINCT FROM own.ranges DESC, e.id DESC""",
}


@dataclass(frozen=True)
class Scope:
    kind: Literal["all", "set", "collection", "job"]
    name: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}"


async def take_turn(sql: Sql, scope: Scope) -> None:
    """Wait for the others that took a turn, or both would find the same stills new."""
    await sql.run("SELECT pg_advisory_lock(hashtextextended(%(key)s, 0))", key=f"export {scope}")


async def gather_videos(sql: Sql, scope: Scope) -> list[str]:
    """Take one extraction for each video and list of ranges; return the licences among them."""
    await sql.run(
        f"""
        CREATE TEMP TABLE export_videos AS
        SELECT v.*, e.id AS extraction_id, e.key, e.extractor_version, e.video_ref,
               e.options -> 'ranges' AS ranges, e.duration_s AS length_s,
               coalesce(c.copy_group, -v.id) AS family,
               e.id IN (SELECT extraction_id FROM unmarked_extractions) AS unmarked
          FROM extractions e JOIN videos v ON v.id = e.video_ref
          LEFT JOIN video_copies c USING (video_ref)
         WHERE e.id IN ({_EXTRACTIONS_OF[scope.kind]})
        """,
        name=scope.name,
    )
    await sql.run("ALTER TABLE export_videos ADD PRIMARY KEY (extraction_id), ADD side integer")
    await sql.run("ALTER TABLE export_videos ADD astray boolean NOT NULL DEFAULT false")
    await sql.run("ANALYZE export_videos")
    return [row["license"] for row in await sql.all("SELECT DISTINCT license FROM export_videos")]


async def unassessed(sql: Sql) -> list[int]:
    return await sql.column(
        """
        SELECT e.id FROM export_videos JOIN extractions e ON e.id = extraction_id
         WHERE assessed_with IS NULL
        """
    )


async def choose_stills(
    sql: Sql, scope: Scope, filters: StillFilters, licenses: list[str], *, since_last: bool
) -> None:
    """Apply the filters, with the ids of the wanted licences. `export_copies` sees to copies."""
    checks = {
        where.left_out or name: condition
        for name, where in filters.conditions().items()
        if name.removesuffix("_id") != scope.kind  # which `gather_videos` has applied
        and (condition := where.extraction or where.video)
    }
    sets = all_of([_IS_GATHERED, *checks.values()])
    checks |= filters.checks(sets)
    refusals = " ".join(f"WHEN ({test}) IS NOT TRUE THEN '{why}'" for why, test in checks.items())
    await sql.run(
        """
        CREATE TEMP TABLE export_earlier AS
        SELECT extraction_id, position, e.video_ref, f.time_s
          FROM exported_frames JOIN frames f USING (extraction_id, position)
          JOIN extractions e ON e.id = extraction_id
         WHERE scope = %(scope)s AND %(since_last)s
        """,
        scope=str(scope),
        since_last=since_last,
    )
    await sql.run("ANALYZE export_earlier")
    # A picture is known by its moment, which other options may also choose, and by its copies.
    await sql.run(
        f"""
        CREATE TEMP TABLE export_frames AS
        SELECT extraction_id, position, false AS is_substitute, NULL::text AS duplicate_of,
               v.side, {extra_of("v.id", "f.time_s")} AS extra,
               CASE WHEN by_moment.time_s IS NOT NULL OR by_copy.found THEN 'already_exported'
                    WHEN v.unmarked THEN 'not_compared'
                    WHEN f.refusal IS NOT NULL THEN f.refusal
                    WHEN v.astray THEN 'split_conflict' END AS left_out
          FROM export_videos v JOIN extractions e ON e.id = v.extraction_id CROSS JOIN LATERAL (
               SELECT position, time_s, CASE WHEN false THEN '' {refusals} END AS refusal
                 FROM frames f WHERE extraction_id = e.id OFFSET 0) f  -- a set at a time
          LEFT JOIN (SELECT DISTINCT c.extraction_id, c.position, true AS found
                       FROM confirmed_copies c JOIN export_earlier e
                         ON (e.extraction_id, e.position) = (of_extraction_id, of_position)
                    ) by_copy USING (extraction_id, position)
          LEFT JOIN (SELECT DISTINCT video_ref, time_s FROM export_earlier) by_moment
                 ON (by_moment.video_ref, by_moment.time_s) = (v.video_ref, f.time_s)
        """,
        **dict(filters) | {"licenses": licenses},
    )
    await sql.run("ALTER TABLE export_frames ADD PRIMARY KEY (extraction_id, position)")
    await sql.run("ANALYZE export_frames")
    if filters.about:
        await sql.run(
            """
            UPDATE export_frames x SET left_out = 'not_indexed'
             WHERE left_out = 'not_about' AND NOT EXISTS (
                   SELECT FROM still_vectors, unnest(positions) AS position
                    WHERE (extraction_id, position) = (x.extraction_id, x.position))
            """
        )


async def extra_names(sql: Sql) -> list[str]:
    return await sql.column(
        """
        SELECT DISTINCT jsonb_object_keys(extra) COLLATE "C" FROM export_frames
         WHERE coalesce(left_out, 'duplicate') = 'duplicate' ORDER BY 1
        """
    )


async def values_of(sql: Sql, column: str, *, limit: int) -> list[str]:
    return await sql.column(
        """
        SELECT DISTINCT extra ->> %(column)s FROM export_frames
         WHERE left_out IS NULL AND extra ? %(column)s ORDER BY 1 LIMIT %(limit)s
        """,
        column=column,
        limit=limit,
    )


async def take_sides(sql: Sql, column: str, sides: dict[str, int | None]) -> None:
    """By the values of a list's column. One that maps to None names several sides."""
    await sql.run(
        """
        UPDATE export_frames SET side = (%(sides)s ->> (extra ->> %(column)s))::integer,
               left_out = CASE WHEN NOT extra ? %(column)s THEN 'no_side'
                               WHEN %(sides)s ->> (extra ->> %(column)s) IS NULL
                               THEN 'split_conflict' END
         WHERE left_out IS NULL
        """,
        column=column,
        sides=sides,
    )


async def videos_of(sql: Sql, extraction_ids: list[int]) -> list[Row]:
    statement = "SELECT * FROM export_videos WHERE extraction_id = ANY(%(ids)s)"
    return await sql.all(statement, ids=extraction_ids)


async def video_refs(sql: Sql) -> list[int]:
    """Of the videos that gave a still."""
    return await sql.column(
        """
        SELECT DISTINCT video_ref FROM export_videos WHERE extraction_id IN (
               SELECT extraction_id FROM export_frames WHERE left_out IS NULL)
        """
    )


async def videos_with_newer_stills(sql: Sql) -> int:
    statement = """
        SELECT count(DISTINCT video_ref) FROM export_videos x JOIN extractions e USING (video_ref)
         WHERE e.id > x.extraction_id AND e.options -> 'ranges' IS NOT DISTINCT FROM x.ranges
    """
    return int(await sql.value(statement))


async def counts(sql: Sql) -> dict[str | None, int]:
    """Stills by the reason for leaving them out; those that go in are under None."""
    rows = await sql.all("SELECT left_out, count(*) FROM export_frames GROUP BY 1 ORDER BY 1")
    return {row["left_out"]: row["count"] for row in rows}


async def stills_of_other_sets(sql: Sql, job_id: str) -> int:
    """Count a job's stills in the extractions that `gather_videos` passed over."""
    statement = """
        SELECT coalesce(sum(keyframe_count), 0) FROM extractions
         WHERE id IN (SELECT extraction_id FROM job_extractions WHERE job_id = %(job_id)s
                      EXCEPT SELECT extraction_id FROM export_videos)
           AND video_ref IN (SELECT video_ref FROM export_videos)
    """
    return int(await sql.value(statement, job_id=job_id))


def _described(page: str, columns: Mapping[str, str]) -> str:
    """`columns` are names, and their SQL. A still that has been deleted meanwhile has no path."""
    selected = ", ".join(f"{source} AS {name}" for name, source in columns.items())
    return f"""
        WITH page AS ({page}), provenance AS MATERIALIZED (
            SELECT x.*, coalesce(queries, '{{}}') AS queries, coalesce(jobs, '{{}}') AS jobs
              FROM export_videos x, LATERAL (
                   SELECT array_agg(DISTINCT query) FILTER (WHERE query IS NOT NULL) AS queries,
                          array_agg(DISTINCT job_id) AS jobs
                     FROM sightings WHERE video_ref = x.video_ref) seen
             WHERE extraction_id = ANY(array(SELECT DISTINCT extraction_id FROM page))
        )
        SELECT p.extraction_id, p.position, p.side, p.extra, f.path, {selected}
          FROM page p JOIN provenance v USING (extraction_id) LEFT JOIN LATERAL (
               SELECT * FROM frames JOIN shots USING (extraction_id, shot)
                WHERE (extraction_id, position) = (p.extraction_id, p.position) LIMIT 1) f ON true,
               LATERAL (SELECT array(
               SELECT license FROM export_claims
                WHERE (extraction_id, position) = (p.extraction_id, p.position) ORDER BY 1
               ) AS other_licenses) claims
         ORDER BY p.extraction_id, p.position
    """


async def still_pages(sql: Sql, columns: Mapping[str, str]) -> AsyncIterator[list[Row]]:
    statement = _described(
        f"""
        SELECT * FROM export_frames
         WHERE (extraction_id, position) > (%(extraction_id)s, %(position)s)
           AND left_out IS NULL AND NOT is_substitute
         ORDER BY extraction_id, position LIMIT {_PAGE}
        """,
        columns,
    )
    last: Row = {"extraction_id": 0, "position": 0}
    while rows := await sql.all(statement, **last):
        last = {name: rows[-1][name] for name in last}
        yield rows


async def replace_missing(sql: Sql, still: Row, columns: Mapping[str, str]) -> list[Row]:
    """Leave a still out, and return the next copy of it, if there is one."""
    await sql.run(
        """
        UPDATE export_frames SET left_out = 'missing'
         WHERE (extraction_id, position) = (%(extraction_id)s, %(position)s)
        """,
        **still,
    )
    promotion = """
        UPDATE export_frames SET left_out = NULL, is_substitute = true
         WHERE (extraction_id, position) = (
               SELECT extraction_id, position
                 FROM export_copies JOIN export_frames USING (extraction_id, position)
                WHERE left_out = 'duplicate' AND first_turn = (
                      SELECT first_turn FROM export_copies
                       WHERE (extraction_id, position) = (%(extraction_id)s, %(position)s))
                ORDER BY turn LIMIT 1)
        RETURNING *
    """
    return await sql.all(_described(promotion, columns), **still)


async def video_pages(sql: Sql) -> AsyncIterator[list[Row]]:
    """The videos that gave a still, and how many of those have copies under other licences."""
    after = 0
    while rows := await sql.all(
        f"""
        SELECT x.*, given.* FROM export_videos x, LATERAL (
               SELECT count(DISTINCT position) AS frames,
                      count(DISTINCT position) FILTER (WHERE c.license IS NOT NULL) AS conflicts,
                      array_remove(array_agg(DISTINCT c.license), NULL) AS other_licenses
                 FROM export_frames LEFT JOIN export_claims c USING (extraction_id, position)
                WHERE extraction_id = x.extraction_id AND left_out IS NULL) given
         WHERE extraction_id > %(after)s AND frames > 0 ORDER BY extraction_id LIMIT {_PAGE}
        """,
        after=after,
    ):
        after = rows[-1]["extraction_id"]
        yield rows


async def record(tx: Sql, scope: Scope) -> None:
    await tx.run(
        """
        WITH held AS (
            SELECT id FROM extractions WHERE id IN (SELECT extraction_id FROM export_videos)
             ORDER BY id FOR KEY SHARE
        )
        INSERT INTO exported_frames (scope, extraction_id, position)
        SELECT %(scope)s, extraction_id, position
          FROM export_frames JOIN held ON id = extraction_id
         WHERE left_out IS NULL ORDER BY extraction_id, position
        ON CONFLICT DO NOTHING
        """,
        scope=str(scope),
    )
