"""What a look at each still's file showed: its flaw, and its look-alikes."""

from collections.abc import Sequence
from typing import NamedTuple

from crawler.db.connection import Row, Sql


class Assessment(NamedTuple):
    position: int
    flaw: str | None
    look: int | None
    standing: int


async def lacking(sql: Sql, extraction_ids: list[int]) -> list[Row]:
    """The sets that have not been assessed, of the videos that these sets belong to."""
    return await sql.all(
        """
        SELECT id, keyframe_count FROM extractions
         WHERE assessed_with IS NULL
           AND video_ref IN (SELECT video_ref FROM extractions WHERE id = ANY(%(ids)s)) ORDER BY id
        """,
        ids=extraction_ids,
    )


async def due(sql: Sql, extraction_id: int, model: str) -> Row | None:
    """The set, unless it has been assessed with all the `vectors` that it has now."""
    return await sql.one(
        """
        SELECT id, video_ref, created_at, vectors FROM extractions e, LATERAL (
               SELECT coalesce(sum(stills), 0)::integer AS vectors FROM still_vectors
                WHERE extraction_id = e.id AND model = %(model)s) indexed
         WHERE id = %(id)s AND coalesce(assessed_with, -1) < vectors
        """,
        id=extraction_id,
        model=model,
    )


async def stills_of(sql: Sql, extraction_id: int) -> list[Row]:
    return await sql.all(
        """
        SELECT position, path, content_box, sharpness FROM frames
         WHERE extraction_id = %(id)s ORDER BY position
        """,
        id=extraction_id,
    )


async def record(sql: Sql, extraction: Row, found: Sequence[Assessment]) -> None:
    """Nothing is stored if the set has been made again meanwhile, or assessed with more vectors."""
    # The video is locked first, as it is by everything else that changes its stills.
    await sql.run(
        """
        WITH assessed AS (
            UPDATE extractions SET assessed_with = %(vectors)s
             WHERE video_ref = (SELECT id FROM videos WHERE id = %(video_ref)s FOR NO KEY UPDATE)
               AND (id, created_at) = (%(id)s, %(created_at)s)
               AND coalesce(assessed_with, -1) < %(vectors)s
            RETURNING id
        )
        UPDATE frames f SET flaw = found.flaw, look = found.look, standing = found.standing
          FROM unnest(%(position)s::integer[], %(flaw)s::text[], %(look)s::integer[],
                      %(standing)s::integer[]) found (position, flaw, look, standing)
         WHERE f.extraction_id = (SELECT id FROM assessed) AND f.position = found.position
           AND (f.flaw, f.look, found.look) IS DISTINCT FROM (found.flaw, NULL, NULL)
        """,
        **extraction,
        **{name: [getattr(each, name) for each in found] for name in Assessment._fields},
    )
