"""Paged, filtered lists of what is held. The newest comes first."""

from dataclasses import asdict, dataclass

from crawler.db.catalog.copies import FRAME_GROUP, VIDEO_GROUP
from crawler.db.connection import Row, Sql

_LATEST_SIGHTINGS = 100
# A frame's key orders it by its extraction, newest first, and then by its place in that.
_POSITIONS = 2**24


@dataclass(frozen=True)
class Selection:
    """Every field that is set has to match."""

    job_id: str | None = None
    platform: str | None = None
    video_id: str | None = None
    query: str | None = None
    collection: str | None = None


_VIDEO_CONDITIONS = {
    "platform": "v.platform = %(platform)s",
    "video_id": "v.video_id = %(video_id)s",
    "job_id": "v.id IN (SELECT video_ref FROM job_videos WHERE job_id = %(job_id)s)",
    "query": "v.id IN (SELECT video_ref FROM sightings WHERE query = %(query)s)",
    "collection": """v.id IN (
        SELECT video_ref FROM collection_videos WHERE collection = %(collection)s)""",
}
_FRAME_CONDITIONS = _VIDEO_CONDITIONS | {
    "job_id": "e.id IN (SELECT extraction_id FROM job_extractions WHERE job_id = %(job_id)s)",
    # Asked video by video, so that one page of a large collection does not sort all of it.
    "collection": f"""{_VIDEO_CONDITIONS["collection"]} AND (
        SELECT extraction_id = e.id FROM collection_extractions
         WHERE collection = %(collection)s AND video_ref = v.id)""",
}


def _matching(selection: Selection, conditions: dict[str, str]) -> str:
    chosen = [conditions[name] for name, value in asdict(selection).items() if value is not None]
    return " AND ".join(chosen) or "true"


async def videos(
    sql: Sql, selection: Selection, *, before: int | None, limit: int | None
) -> list[Row]:
    return await sql.all(
        f"""
        WITH page AS (
            SELECT * FROM videos v
             WHERE {_matching(selection, _VIDEO_CONDITIONS)} AND id < %(before)s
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
        **asdict(selection),
        before=before or 2**62,
        limit=limit,
        latest=_LATEST_SIGHTINGS,
    )


async def shots(sql: Sql, extraction_id: int | None) -> list[Row]:
    return await sql.all(
        "SELECT start_s, end_s FROM shots WHERE extraction_id = %(id)s ORDER BY shot",
        id=extraction_id,
    )


_FRAME_COLUMNS = f"""
    f.*, frame_id(e.key, f.position) AS frame_id, e.extractor_version,
    s.start_s AS shot_start_s, s.end_s AS shot_end_s,
    v.platform, v.video_id, v.title, v.creator, v.license, v.url, {FRAME_GROUP} AS copy_group
"""


async def frames(
    sql: Sql, selection: Selection, *, after: int | None, limit: int | None
) -> list[Row]:
    extraction_id, position = divmod(after, _POSITIONS) if after else (2**62, 0)
    return await sql.all(
        f"""
        WITH chosen AS (
            SELECT e.* FROM extractions e JOIN videos v ON v.id = e.video_ref
             WHERE {_matching(selection, _FRAME_CONDITIONS)}
               AND e.id <= %(extraction_id)s AND keyframe_count > 0
             ORDER BY e.id DESC LIMIT %(limit)s + 1
        ), page AS (
            SELECT f.* FROM chosen e, LATERAL (
                   SELECT * FROM frames WHERE extraction_id = e.id
                      AND position > CASE e.id WHEN %(extraction_id)s THEN %(position)s ELSE -1 END
                    ORDER BY position LIMIT %(limit)s) f
             ORDER BY e.id DESC, f.position LIMIT %(limit)s
        )
        SELECT {_FRAME_COLUMNS}, e.id * {_POSITIONS} + f.position AS key
          FROM page f JOIN chosen e ON e.id = f.extraction_id
          JOIN videos v ON v.id = e.video_ref JOIN shots s USING (extraction_id, shot)
         ORDER BY e.id DESC, f.position
        """,
        **asdict(selection),
        extraction_id=extraction_id,
        position=position,
        limit=limit,
    )


async def frame(sql: Sql, key: str, position: int) -> Row | None:
    return await sql.one(
        f"""
        SELECT {_FRAME_COLUMNS}
          FROM frames f JOIN shots s USING (extraction_id, shot)
          JOIN extractions e ON e.id = f.extraction_id JOIN videos v ON v.id = e.video_ref
         WHERE e.key = %(key)s AND f.position = %(position)s
        """,
        key=key,
        position=position,
    )
