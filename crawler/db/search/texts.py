"""Finds videos by the words of their titles, descriptions and keywords."""

from enum import IntEnum

from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Database, Row, Sql
from crawler.db.search.folding import UNSPACED, folded
from crawler.db.views.catalog import extractions_of, parameters, passing_stills

_AT_ONCE = 1000


class Fit(IntEnum):
    PART_OF_TITLE = 1
    DESCRIPTION = 2
    TITLE = 3


async def fold_new(db: Database) -> None:
    while await db.any("SELECT FROM video_texts WHERE title IS NULL LIMIT 1"):
        async with db.transaction() as tx:
            rows = await tx.all(
                """
                SELECT v.id, v.title,
                       concat_ws(' ', v.description, array_to_string(keywords, ' ')) AS description
                  FROM video_texts t JOIN videos v ON v.id = video_ref
                 WHERE t.title IS NULL ORDER BY video_ref LIMIT %(limit)s FOR UPDATE OF t
                """,
                limit=_AT_ONCE,
            )
            await tx.run(
                """
                UPDATE video_texts SET title = given.title, description = given.description,
                       words = setweight(to_tsvector('english', given.title), 'A')
                               || to_tsvector('english', given.description)
                  FROM unnest(%(ids)s::bigint[], %(titles)s::text[], %(descriptions)s::text[])
                       AS given (id, title, description)
                 WHERE video_ref = id
                """,
                ids=[row["id"] for row in rows],
                titles=[folded(row["title"] or "") for row in rows],
                descriptions=[folded(row["description"]) for row in rows],
            )


async def matching(sql: Sql, text: str, filters: StillFilters, *, limit: int) -> list[Row]:
    """The best videos, each with its `fit` and the still nearest to its middle."""
    if not (words := folded(text)):
        return []
    return await sql.all(
        f"""
        WITH found AS (
            SELECT video_ref,
                   CASE WHEN ts_filter(words, '{{a}}') @@ query THEN {Fit.TITLE}
                        WHEN %(unspaced)s AND title LIKE ALL(%(parts)s) THEN {Fit.TITLE}
                        WHEN words @@ query THEN {Fit.DESCRIPTION}
                        WHEN title LIKE ALL(%(parts)s) THEN {Fit.PART_OF_TITLE}
                        ELSE {Fit.DESCRIPTION} END AS fit
              FROM video_texts, plainto_tsquery('english', %(words)s) AS query
             WHERE words @@ query OR title LIKE ALL(%(parts)s)
                OR %(unspaced)s AND description LIKE ALL(%(parts)s)
             ORDER BY fit DESC, title = %(words)s DESC, video_ref DESC
        )
        SELECT fit, cover.* FROM found, LATERAL (
               SELECT f.extraction_id, f.position
                 FROM (SELECT e.* FROM {extractions_of(filters)} AND v.id = found.video_ref) e
                 CROSS JOIN LATERAL {passing_stills(filters)} f
                ORDER BY e.id DESC, abs(position - keyframe_count / 2), position LIMIT 1) cover
         LIMIT %(limit)s
        """,
        **await parameters(sql, filters),
        words=words,
        parts=[f"%{word}%" for word in words.split()],
        unspaced=bool(UNSPACED.search(words)),
        limit=limit,
    )
