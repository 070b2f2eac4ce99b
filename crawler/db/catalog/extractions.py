"""Shots and frames, stored once per video and recipe."""

from dataclasses import dataclass

from crawler.db.catalog import verdicts
from crawler.db.connection import Row, Sql, Transaction
from crawler.models.keyframes import Extraction, KeyframeOptions, Still


@dataclass(frozen=True)
class StoredExtraction:
    id: int
    paths: list[str]


async def find(sql: Sql, video_ref: int, recipe: str) -> StoredExtraction | None:
    row = await sql.one(
        """
        SELECT id, array(SELECT path FROM frames WHERE extraction_id = e.id) AS paths
          FROM extractions e WHERE video_ref = %(video_ref)s AND recipe = %(recipe)s
        """,
        video_ref=video_ref,
        recipe=recipe,
    )
    return StoredExtraction(**row) if row else None


async def paths_of(sql: Sql, extraction_id: int) -> list[str]:
    return await sql.column(
        "SELECT path FROM frames WHERE extraction_id = %(id)s", id=extraction_id
    )


async def sample_of_stills(sql: Sql, video_ref: int, *, most: int) -> list[Row]:
    """Stills spread over the video's fullest extraction: time_s, path, and its duration_s."""
    return await sql.all(
        """
        SELECT time_s, path, duration_s
          FROM (SELECT * FROM extractions WHERE video_ref = %(video_ref)s
                 ORDER BY keyframe_count DESC, id DESC LIMIT 1) e
          JOIN frames ON extraction_id = e.id
         WHERE position %% (1 + keyframe_count / %(most)s) = 0 ORDER BY position
        """,
        video_ref=video_ref,
        most=most,
    )


async def record(
    tx: Transaction,
    video_ref: int,
    extraction: Extraction,
    *,
    recipe: str,
    version: str,
    options: KeyframeOptions,
    folder: str,
    size_bytes: int,
) -> StoredExtraction:
    """Store an extraction whose paths are relative, replacing one whose files went missing."""
    # First, since whatever else changes a video's stills also begins by locking it.
    await tx.run(
        """
        UPDATE videos
           SET duration_s = coalesce(duration_s, %(duration_s)s), partial = partial OR %(partial)s,
               width = coalesce(width, %(width)s), height = coalesce(height, %(height)s)
         WHERE id = %(ref)s
        """,
        ref=video_ref,
        **extraction.model_dump(include={"duration_s", "partial", "width", "height"}),
    )
    extraction_id = await tx.value(
        """
        INSERT INTO extractions (video_ref, recipe, options, extractor_version, folder,
                                 duration_s, partial, notes, keyframe_count, size_bytes)
        VALUES (%(video_ref)s, %(recipe)s, %(options)s, %(version)s, %(folder)s,
                %(duration_s)s, %(partial)s, %(notes)s, %(count)s, %(size_bytes)s)
        ON CONFLICT (video_ref, recipe) DO UPDATE
           SET duration_s = excluded.duration_s, partial = excluded.partial,
               keyframe_count = excluded.keyframe_count, size_bytes = excluded.size_bytes,
               notes = excluded.notes, created_at = now(), assessed_with = NULL
        RETURNING id
        """,
        video_ref=video_ref,
        recipe=recipe,
        options=options.recipe,
        version=version,
        folder=folder,
        size_bytes=size_bytes,
        duration_s=extraction.duration_s,
        partial=extraction.partial,
        notes=extraction.notes,
        count=len(extraction.keyframes),
    )
    await tx.run("DELETE FROM shots WHERE extraction_id = %(id)s", id=extraction_id)
    await tx.run_for_each(
        "INSERT INTO shots VALUES (%(id)s, %(shot)s, %(start_s)s, %(end_s)s)",
        ({"id": extraction_id, "shot": n, **dict(s)} for n, s in enumerate(extraction.shots)),
    )
    columns = ["extraction_id", "position", *Still.model_fields]
    await tx.run_for_each(
        f"""
        INSERT INTO frames ({", ".join(columns)})
        VALUES ({", ".join(f"%({column})s" for column in columns)})
        """,
        (
            {"extraction_id": extraction_id, "position": n, **frame.model_dump(mode="json")}
            for n, frame in enumerate(extraction.keyframes)
        ),
    )
    await verdicts.restore(tx, extraction_id)
    return StoredExtraction(extraction_id, [frame.path for frame in extraction.keyframes])


async def link_to_job(tx: Transaction, job_id: str, extraction_id: int) -> None:
    await tx.run(
        "UPDATE crawl_jobs SET extraction_id = %(extraction_id)s WHERE job_id = %(job_id)s",
        job_id=job_id,
        extraction_id=extraction_id,
    )
