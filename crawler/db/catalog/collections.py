"""Videos filed under names."""

from crawler.db.connection import Row, Sql
from crawler.errors import NotFoundError
from crawler.models.keyframes import KeyframeOptions
from crawler.util.text import one_line


async def add(
    sql: Sql,
    name: str | None,
    video_refs: list[int],
    keyframes: KeyframeOptions,
    *,
    extracts: bool = True,
    is_listed: bool = False,
) -> None:
    """File videos, if there is a name. The ranges of a list add to those of earlier lists."""
    if name:
        await sql.run(
            """
            INSERT INTO collection_videos AS filed (collection, video_ref, keyframes, ranges)
            SELECT %(name)s, ref, CASE WHEN %(extracts)s THEN %(recipe)s - 'ranges' END,
                   ARRAY[coalesce(%(recipe)s -> 'ranges', '[]')]
              FROM unnest(%(refs)s::bigint[]) ref
             ORDER BY ref  -- so that two jobs lock the rows in one order
            ON CONFLICT (collection, video_ref)
            DO UPDATE SET keyframes = coalesce(excluded.keyframes, filed.keyframes), ranges = CASE
               WHEN %(is_listed)s AND %(recipe)s ? 'ranges' THEN excluded.ranges
                    || array_remove(array_remove(filed.ranges, '[]'), excluded.ranges[1])
               WHEN %(extracts)s THEN excluded.ranges ELSE filed.ranges END,
               kept = CASE WHEN %(extracts)s THEN '{}' ELSE filed.kept END,
               renewal = CASE WHEN %(extracts)s THEN NULL
                              WHEN %(is_listed)s THEN filed.renewal - 'ranges'
                              ELSE filed.renewal END
            """,
            name=name,
            refs=video_refs,
            recipe=keyframes.recipe,
            extracts=extracts,
            is_listed=is_listed,
        )


async def require(sql: Sql, name: str) -> None:
    if not await sql.one(
        "SELECT 1 FROM collection_videos WHERE collection = %(name)s LIMIT 1", name=name
    ):
        raise NotFoundError(
            f"No video is filed under '{one_line(name, 80)}'; "
            "`framecrawl collections` lists the names."
        )


async def names(sql: Sql) -> list[str]:
    return await sql.column("SELECT DISTINCT collection FROM collection_videos ORDER BY 1")


async def totals(sql: Sql) -> list[Row]:
    return await sql.all(
        """
        SELECT collection AS name, videos, video_bytes, updated_at,
               coalesce(frames, 0) AS keyframe_count,
               coalesce(frame_bytes, 0) AS frame_bytes
          FROM (SELECT collection, count(*) AS videos, max(added_at) AS updated_at,
                       coalesce(sum(size_bytes) FILTER (WHERE path IS NOT NULL), 0)::bigint
                       AS video_bytes
                  FROM collection_videos c JOIN videos v ON v.id = c.video_ref GROUP BY 1) held
          LEFT JOIN (SELECT collection, sum(keyframe_count) AS frames,
                            sum(size_bytes)::bigint AS frame_bytes
                       FROM collection_extractions c JOIN extractions e ON e.id = c.extraction_id
                      GROUP BY 1) stills USING (collection)
         ORDER BY collection
        """
    )
