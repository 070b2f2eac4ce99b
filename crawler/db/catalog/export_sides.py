"""The stored draws that put videos on the sides of a split, for the tables of `exports`.

`bounds` are where the sides begin. Each function needs a transaction that has called `take_stored`.
"""

from crawler.db.connection import Row, Sql


async def take_stored(tx: Sql, bounds: list[float]) -> None:
    """Give a side to each video that has a draw, or a copy with one."""
    await tx.run("SELECT pg_advisory_xact_lock(hashtextextended('split draws', 0))")
    # A newcomer takes the draw of a copy, for choice of one in this export.
    await tx.run(
        """
        WITH inherited AS (
            SELECT DISTINCT ON (copy_group) copy_group AS family, draw
              FROM split_draws JOIN video_copies USING (video_ref)
              LEFT JOIN export_videos x USING (video_ref)
             ORDER BY copy_group, x.extraction_id IS NULL, drawn_at, video_ref
        )
        INSERT INTO split_draws (video_ref, draw, drawn_at)
        SELECT video_ref, draw, statement_timestamp()
          FROM export_videos JOIN videos v ON v.id = video_ref JOIN inherited USING (family)
         WHERE NOT unmarked
        ON CONFLICT DO NOTHING
        """
    )
    # Copies that were drawn apart can neither move nor share a dataset: the first one stays.
    await tx.run(
        """
        UPDATE export_videos x SET side = drawn.side, astray = drawn.side <> drawn.first_side
          FROM (SELECT extraction_id, b.side, first_value(b.side)
                       OVER (PARTITION BY family ORDER BY drawn_at, video_ref) AS first_side
                  FROM export_videos JOIN split_draws USING (video_ref),
                       width_bucket(draw, %(bounds)s::float8[]) b (side)) drawn
         WHERE x.extraction_id = drawn.extraction_id
        """,
        bounds=bounds,
    )


async def undrawn(tx: Sql) -> list[Row]:
    """Each family of copies that has no side, and a still that is wanted or may stand in."""
    return await tx.all(
        """
        SELECT family, min(md5(platform || ':' || video_id)) AS name,
               count(*) FILTER (WHERE left_out IS NULL) AS stills
          FROM export_videos x JOIN export_frames USING (extraction_id)
         WHERE x.side IS NULL AND coalesce(left_out, 'duplicate') = 'duplicate' GROUP BY family
        """
    )


async def loads(tx: Sql) -> dict[int, Row]:
    """By side: the stills that are `held` for this export, and those that an `earlier` one had."""
    rows = await tx.all(
        """
        SELECT x.side, count(*) FILTER (WHERE left_out IS NULL) AS held,
               count(earlier.position) AS earlier
          FROM export_videos x JOIN export_frames USING (extraction_id)
          LEFT JOIN export_earlier earlier USING (extraction_id, position)
         WHERE x.side IS NOT NULL GROUP BY x.side
        """
    )
    return {row["side"]: row for row in rows}


async def store(tx: Sql, draws: dict[int, float], bounds: list[float]) -> None:
    """Keep these families' draws, and give every still the side of its video."""
    await tx.run(
        """
        INSERT INTO split_draws (video_ref, draw, drawn_at)
        SELECT video_ref, draw, statement_timestamp()
          FROM unnest(%(families)s::bigint[], %(draws)s::float8[]) drawn (family, draw)
          JOIN export_videos USING (family) JOIN videos v ON v.id = video_ref WHERE NOT unmarked
        ON CONFLICT DO NOTHING
        """,
        families=list(draws),
        draws=list(draws.values()),
    )
    await take_stored(tx, bounds)
    # One has no side by now only if it has been forgotten meanwhile.
    await tx.run(
        """
        UPDATE export_frames f
           SET side = x.side, left_out = CASE WHEN x.side IS NULL THEN 'missing'
                                              WHEN x.astray THEN 'split_conflict' ELSE left_out END
          FROM export_videos x
         WHERE x.extraction_id = f.extraction_id AND f.side IS NULL
           AND coalesce(left_out, 'duplicate') = 'duplicate'
        """
    )
