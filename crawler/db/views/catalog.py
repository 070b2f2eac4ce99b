"""Paged, filtered lists of what is held. The newest comes first."""

from collections.abc import Collection, Iterable
from typing import Any

from crawler.db.catalog.copies import FRAME_GROUP, VIDEO_GROUP
from crawler.db.catalog.still_query import StillQuery, Where
from crawler.db.connection import Row, Sql
from crawler.db.paging import parse_cursor
from crawler.models.licenses import license_matches

_LATEST_SIGHTINGS = 100
# A still's key orders it by its extraction, newest first, and then by its place in that.
_POSITIONS = 2**24


def _all(conditions: Iterable[str | None]) -> str:
    return " AND ".join(f"({condition})" for condition in conditions if condition) or "true"


def _having(stills: str, wheres: Collection[Where]) -> str:
    """That one of these stills passes the filters on stills, if there are any."""
    if not any(where.still for where in wheres):
        return "true"
    return f"EXISTS (SELECT FROM {stills} AND {_all(where.still for where in wheres)})"


async def _parameters(sql: Sql, query: StillQuery) -> dict[str, Any]:
    """The limit has one row to spare, which tells that there is a next page."""
    held = await sql.all("SELECT DISTINCT license FROM videos") if query.licenses else []
    licenses = [
        row["license"]
        for row in held
        if any(license_matches(row["license"], name) for name in query.licenses)
    ]
    return dict(query) | {"licenses": licenses, "limit": query.limit and query.limit + 1}


async def videos(sql: Sql, query: StillQuery) -> list[Row]:
    wheres = query.conditions().values()
    its_stills = f"""
        extractions e JOIN frames f ON f.extraction_id = e.id
        WHERE e.video_ref = v.id AND {_all(where.extraction for where in wheres)}"""
    return await sql.all(
        f"""
        WITH page AS (
            SELECT * FROM videos v
             WHERE {_all(where.video for where in wheres)}
               AND {_having(its_stills, wheres)} AND id < %(before)s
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
        **await _parameters(sql, query),
        before=parse_cursor(query.cursor).get("videos") or 2**62,
        latest=_LATEST_SIGHTINGS,
    )


async def shots(sql: Sql, extraction_id: int | None) -> list[Row]:
    return await sql.all(
        "SELECT start_s, end_s FROM shots WHERE extraction_id = %(id)s ORDER BY shot",
        id=extraction_id,
    )


_STILL_COLUMNS = f"""
    f.*, frame_id(e.key, f.position) AS frame_id, e.extractor_version,
    s.start_s AS shot_start_s, s.end_s AS shot_end_s,
    v.platform, v.video_id, v.title, v.creator, v.license, v.url, {FRAME_GROUP} AS copy_group
"""


async def stills(sql: Sql, query: StillQuery) -> list[Row]:
    wheres, after = query.conditions().values(), parse_cursor(query.cursor).get("frames")
    extraction_id, position = divmod(after, _POSITIONS) if after else (2**62, 0)
    return await sql.all(
        f"""
        WITH chosen AS (
            SELECT e.* FROM extractions e JOIN videos v ON v.id = e.video_ref
             WHERE {_all(where.extraction or where.video for where in wheres)}
               AND {_having("frames f WHERE f.extraction_id = e.id", wheres)}
               AND e.id <= %(extraction_id)s AND keyframe_count > 0
             ORDER BY e.id DESC LIMIT %(limit)s + 1
        ), page AS (
            SELECT f.* FROM chosen e, LATERAL (
                   SELECT * FROM frames f
                    WHERE extraction_id = e.id AND {_all(where.still for where in wheres)}
                      AND position > CASE e.id WHEN %(extraction_id)s THEN %(position)s ELSE -1 END
                    ORDER BY position LIMIT %(limit)s) f
             ORDER BY e.id DESC, f.position LIMIT %(limit)s
        )
        SELECT {_STILL_COLUMNS}, e.id * {_POSITIONS} + f.position AS key
          FROM page f JOIN chosen e ON e.id = f.extraction_id
          JOIN videos v ON v.id = e.video_ref JOIN shots s USING (extraction_id, shot)
         ORDER BY e.id DESC, f.position
        """,
        **await _parameters(sql, query),
        extraction_id=extraction_id,
        position=position,
    )


async def still(sql: Sql, key: str, position: int) -> Row | None:
    return await sql.one(
        f"""
        SELECT {_STILL_COLUMNS}
          FROM frames f JOIN shots s USING (extraction_id, shot)
          JOIN extractions e ON e.id = f.extraction_id JOIN videos v ON v.id = e.video_ref
         WHERE e.key = %(key)s AND f.position = %(position)s
        """,
        key=key,
        position=position,
    )
