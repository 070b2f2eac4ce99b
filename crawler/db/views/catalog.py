"""Paged, filtered lists of what is held. The newest comes first."""

from typing import Any

from crawler.db.catalog.copies import FRAME_GROUP, VIDEO_GROUP
from crawler.db.catalog.cues import SPEECH
from crawler.db.catalog.list_rows import extra_of
from crawler.db.catalog.still_query import StillFilters, StillQuery, all_of
from crawler.db.connection import Row, Sql
from crawler.db.paging import parse_cursor
from crawler.models.licenses import license_matches

_LATEST_SIGHTINGS = 100
# A still's key orders it by its extraction, newest first, and then by its place in that.
_POSITIONS = 2**24
STILL_KEY = f"e.id * {_POSITIONS} + f.position"

Place = tuple[int, int]
"""An extraction's id, and a position in it."""


def place_at(cursor: str | None) -> Place | None:
    """That of the last still on the previous page."""
    key = parse_cursor(cursor).get("frames")
    return divmod(key, _POSITIONS) if key else None


async def parameters(sql: Sql, query: StillFilters) -> dict[str, Any]:
    held = await sql.all("SELECT DISTINCT license FROM videos") if query.licenses else []
    licenses = [
        row["license"]
        for row in held
        if any(license_matches(row["license"], name) for name in query.licenses)
    ]
    used = {name: getattr(query, name) for name in ("collection", "job_id", *query.conditions())}
    return used | {"licenses": licenses}


async def videos(sql: Sql, query: StillQuery) -> list[Row]:
    wheres = query.conditions().values()
    # Thinning leaves a still of every video, and rejecting all of them does not unlist it.
    unthinned = query.model_copy(update={"distinct": False, "max_per_video": None})
    has_any = (
        unthinned.checks().keys() - {"rejected"}
        and f"""EXISTS (
        SELECT FROM extractions e JOIN frames f ON f.extraction_id = e.id
         WHERE e.video_ref = v.id AND {all_of(where.extraction for where in wheres)}
           AND {unthinned.passing()})"""
    )
    return await sql.all(
        f"""
        WITH page AS (
            SELECT * FROM videos v
             WHERE {all_of(where.video for where in wheres)}
               AND {has_any or "true"} AND id < %(before)s
             ORDER BY id DESC LIMIT %(limit)s
        )
        SELECT v.*, v.id AS key, e.id AS extraction_id, v.notes || e.notes AS notes,
               {VIDEO_GROUP} AS copy_group,
               coalesce(e.keyframe_count, 0) AS keyframe_count,
               frame_id(e.key, e.keyframe_count / 2) AS cover_frame_id,
               array(SELECT to_json(s) FROM (
                     SELECT job_id, job_pruned, query, found_in FROM sightings
                      WHERE video_ref = v.id
                      ORDER BY seen_at DESC, job_id, query, found_in LIMIT %(latest)s) s
               ) AS sightings
          FROM page v LEFT JOIN LATERAL (
               SELECT * FROM extractions WHERE video_ref = v.id AND keyframe_count > 0
                ORDER BY id DESC LIMIT 1) e ON true
         ORDER BY v.id DESC
        """,
        **await parameters(sql, query),
        limit=query.limit and query.limit + 1,  # the spare row tells that there is a next page
        before=parse_cursor(query.cursor).get("videos") or 2**62,
        latest=_LATEST_SIGHTINGS,
    )


async def shots(sql: Sql, extraction_id: int | None) -> list[Row]:
    return await sql.all(
        "SELECT start_s, end_s FROM shots WHERE extraction_id = %(id)s ORDER BY shot",
        id=extraction_id,
    )


STILL_COLUMNS = f"""
    f.*, frame_id(e.key, f.position) AS frame_id, e.extractor_version,
    s.start_s AS shot_start_s, s.end_s AS shot_end_s,
    {SPEECH.format(video="v", shot="s")} AS speech,
    v.platform, v.video_id, v.title, v.creator, v.license, v.url, {FRAME_GROUP} AS copy_group
"""
_EXTRA = f"{extra_of('v.id', 'f.time_s')} AS extra"
STILLS = """
    frames f JOIN shots s USING (extraction_id, shot)
    JOIN extractions e ON e.id = f.extraction_id JOIN videos v ON v.id = e.video_ref
"""


def extractions_of(filters: StillFilters) -> str:
    """The tables `e` and `v`, and the condition that chooses the sets of stills."""
    chosen = all_of(where.extraction or where.video for where in filters.conditions().values())
    return f"extractions e JOIN videos v ON v.id = e.video_ref WHERE {chosen}"


def passing_stills(filters: StillFilters, only: str = "true") -> str:
    """The stills of the set `e` that pass, as a subquery.

    The offset keeps it apart, so that the spread over a video is worked out once and not for each.
    """
    return f"""(
        SELECT * FROM frames f WHERE f.extraction_id = e.id AND {only} AND {filters.passing()}
        {"OFFSET 0" if filters.max_per_video else ""})"""


async def stills(sql: Sql, query: StillQuery) -> list[Row]:
    extraction_id, position = place_at(query.cursor) or (2**62, 0)
    return await sql.all(
        f"""
        WITH chosen AS (
            SELECT e.* FROM {extractions_of(query)}
               AND EXISTS {passing_stills(query)}
               AND e.id <= %(extraction_id)s AND keyframe_count > 0
             ORDER BY e.id DESC LIMIT %(limit)s + 1
        ), page AS (
            SELECT f.* FROM chosen e, LATERAL (
                   SELECT * FROM frames f
                    WHERE extraction_id = e.id AND {query.passing()}
                      AND position > CASE e.id WHEN %(extraction_id)s THEN %(position)s ELSE -1 END
                    ORDER BY position LIMIT %(limit)s) f
             ORDER BY e.id DESC, f.position LIMIT %(limit)s
        )
        SELECT {STILL_COLUMNS}, {_EXTRA}, {STILL_KEY} AS key
          FROM page f JOIN chosen e ON e.id = f.extraction_id
          JOIN videos v ON v.id = e.video_ref JOIN shots s USING (extraction_id, shot)
         ORDER BY e.id DESC, f.position
        """,
        **await parameters(sql, query),
        limit=query.limit and query.limit + 1,  # the spare row tells that there is a next page
        extraction_id=extraction_id,
        position=position,
    )


async def stills_at(sql: Sql, places: list[Place], filters: StillFilters) -> list[Row]:
    """Those that pass the filters on stills. `place` is each one's index in the list."""
    return await sql.all(
        f"""
        SELECT {STILL_COLUMNS}, place - 1 AS place
          FROM (SELECT id, array_agg(position) AS positions, array_agg(place) AS places
                  FROM unnest(%(ids)s::bigint[], %(positions)s::integer[])
                       WITH ORDINALITY AS given (id, position, place) GROUP BY id) wanted
          JOIN extractions e USING (id) JOIN videos v ON v.id = e.video_ref
         CROSS JOIN LATERAL {passing_stills(filters, "f.position = ANY(positions)")} f
          JOIN shots s USING (extraction_id, shot)
          JOIN unnest(positions, places) AS each_one (position, place) USING (position)
         ORDER BY place
        """,
        **await parameters(sql, filters),
        ids=[extraction_id for extraction_id, _ in places],
        positions=[position for _, position in places],
    )


async def still(sql: Sql, key: str, position: int) -> Row | None:
    return await sql.one(
        f"""
        SELECT {STILL_COLUMNS}, {_EXTRA} FROM {STILLS}
         WHERE e.key = %(key)s AND f.position = %(position)s
        """,
        collection=None,
        job_id=None,
        key=key,
        position=position,
    )
