"""Rejections and tags. They belong to a moment of a video, and so to every still of that moment."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.models.curation import Change

Moment = tuple[int, float]
"""A `video_ref` and a time."""

_STILL = """
    f.extraction_id, f.position, f.path, f.time_s, f.content_box, f.phash, f.rejected, f.tags,
    e.video_ref, c.copy_group"""
_MOMENTS = "unnest(%(refs)s::bigint[], %(times_s)s::float8[]) AS moments (video_ref, time_s)"
_TAKE_VERDICTS = """
    UPDATE frames f SET rejected = d.rejected, tags = d.tags
      FROM verdicts d JOIN extractions e USING (video_ref)
     WHERE f.extraction_id = e.id AND f.time_s = d.time_s"""


async def named(sql: Sql, places: list[tuple[str, int]]) -> list[Row]:
    """By their extraction's key and their position. `place` is each one's index in the list."""
    return await sql.all(
        f"""
        SELECT {_STILL}, place - 1 AS place
          FROM unnest(%(keys)s::text[], %(positions)s::integer[])
               WITH ORDINALITY AS wanted (key, position, place)
          JOIN extractions e USING (key)
          JOIN frames f ON (f.extraction_id, f.position) = (e.id, wanted.position)
          LEFT JOIN frame_copies c ON (c.extraction_id, c.position) = (e.id, f.position)
        """,
        keys=[key for key, _ in places],
        positions=[position for _, position in places],
    )


async def in_groups(sql: Sql, copy_groups: list[int], *, only_curated: bool = False) -> list[Row]:
    return await sql.all(
        f"""
        SELECT {_STILL} FROM frame_copies c JOIN frames f USING (extraction_id, position)
          JOIN extractions e ON e.id = extraction_id
         WHERE copy_group = ANY(%(groups)s) AND (NOT %(only_curated)s OR rejected OR tags <> '{{}}')
         ORDER BY extraction_id, position
        """,
        groups=copy_groups,
        only_curated=only_curated,
    )


async def undecided_copies(sql: Sql, extraction_id: int) -> list[Row]:
    """The stills of a set that may be copies, and whose moment has no verdict."""
    return await sql.all(
        f"""
        SELECT {_STILL} FROM frame_copies c JOIN frames f USING (extraction_id, position)
          JOIN extractions e ON e.id = extraction_id
         WHERE e.id = %(id)s AND NOT EXISTS (
               SELECT FROM verdicts WHERE (video_ref, time_s) = (e.video_ref, f.time_s))
        """,
        id=extraction_id,
    )


async def apply(tx: Transaction, moments: set[Moment], change: Change) -> set[tuple[int, int]]:
    """Return the extraction and position of every still of these moments."""
    given = {"refs": [ref for ref, _ in moments], "times_s": [time_s for _, time_s in moments]}
    # A set that is being stored holds this lock too, so neither can miss the other.
    await tx.run(
        "SELECT FROM videos WHERE id = ANY(%(refs)s) ORDER BY id FOR NO KEY UPDATE",
        refs=list({ref for ref, _ in moments}),
    )
    await tx.run(
        f"""
        INSERT INTO verdicts
        SELECT video_ref, time_s, coalesce(%(rejected)s, rejected, false), array(
               SELECT DISTINCT tag COLLATE "C"
                 FROM unnest(coalesce(%(tags)s::text[], tags) || %(add_tags)s::text[]) tag
                WHERE tag <> ALL(%(remove_tags)s::text[]) ORDER BY 1)
          FROM {_MOMENTS} JOIN videos v ON v.id = video_ref
          LEFT JOIN verdicts USING (video_ref, time_s)
        ON CONFLICT (video_ref, time_s) DO UPDATE
           SET rejected = excluded.rejected, tags = excluded.tags
        """,
        **given,
        **change.model_dump(include=set(Change.model_fields)),
    )
    rows = await tx.all(
        f"""
        {_TAKE_VERDICTS} AND (d.video_ref, d.time_s) IN (SELECT * FROM {_MOMENTS})
        RETURNING extraction_id, position
        """,
        **given,
    )
    return {(row["extraction_id"], row["position"]) for row in rows}


async def restore(tx: Transaction, extraction_id: int) -> None:
    """Give new stills the verdicts on their moments. The caller has locked their video."""
    await tx.run(f"{_TAKE_VERDICTS} AND e.id = %(id)s", id=extraction_id)


async def of_its_video(sql: Sql, extraction_id: int) -> list[Row]:
    return await sql.all(
        """
        SELECT d.* FROM verdicts d JOIN extractions e USING (video_ref)
         WHERE e.id = %(id)s ORDER BY time_s
        """,
        id=extraction_id,
    )


async def with_several_sets(sql: Sql, video_refs: list[int]) -> list[int]:
    return await sql.column(
        """
        SELECT video_ref FROM extractions WHERE video_ref = ANY(%(refs)s)
         GROUP BY video_ref HAVING count(*) > 1
        """,
        refs=video_refs,
    )


async def stills_in_shots(sql: Sql, video_ref: int) -> list[Row]:
    """Of all the video's sets, in order of time, each with the bounds of its shot."""
    return await sql.all(
        """
        SELECT extraction_id, time_s, start_s, end_s
          FROM frames JOIN shots USING (extraction_id, shot)
          JOIN extractions e ON e.id = extraction_id WHERE video_ref = %(ref)s ORDER BY time_s
        """,
        ref=video_ref,
    )
