"""Lines up the stills that may be copies in an export, and applies what a look at them showed.

It works on the temporary tables of `exports`. Each still in the line has a `turn` and a `role`:
`exported` earlier, `wanted` now, or a `witness`, which is not exported but states a licence.
"""

from collections.abc import AsyncIterator

from crawler.db.connection import Row, Sql

_PAGE = 200


async def line_up(sql: Sql, license_ranks: dict[str, int]) -> None:
    """Group by group, with the wanted stills in the order of their right to the credit."""
    # An undated video was out by the time we fetched it, which may be before all that have a date.
    # Where dates cannot tell, the strictest licence leads, so that a freer claim gains nothing.
    await sql.run(
        """
        CREATE TEMP TABLE export_copies AS
        WITH groups AS MATERIALIZED (
            SELECT copy_group, array_agg(DISTINCT license) AS licenses,
                   min(published_at) AS earliest
              FROM export_frames JOIN frame_copies USING (extraction_id, position)
              JOIN export_videos USING (extraction_id)
             WHERE left_out IS NULL GROUP BY copy_group
        ), members AS (
            SELECT extraction_id, position, frame_id(e.key, position) AS frame_id, c.copy_group,
                   f.path, f.time_s, f.content_box, f.sharpness, e.video_ref, v.license,
                   coalesce(family.copy_group, -v.id) AS family,
                   CASE WHEN earlier.time_s IS NOT NULL THEN 'exported'
                        WHEN x.is_substitute IS NOT NULL AND x.left_out IS NULL THEN 'wanted'
                        WHEN g.licenses <> ARRAY[v.license] THEN 'witness' END AS role,
                   coalesce(v.published_at, CASE WHEN v.retrieved_at < g.earliest
                                                 THEN g.earliest - interval '1 s' END) AS out_since
              FROM groups g JOIN frame_copies c USING (copy_group)
              JOIN frames f USING (extraction_id, position)
              LEFT JOIN export_frames x USING (extraction_id, position)
              LEFT JOIN export_earlier earlier USING (extraction_id, position)
              JOIN extractions e ON e.id = extraction_id JOIN videos v ON v.id = e.video_ref
              LEFT JOIN video_copies family ON family.video_ref = v.id
        )
        SELECT *, NULL::bigint AS first_turn, row_number() OVER (
               ORDER BY copy_group, role <> 'exported', role <> 'wanted', out_since NULLS LAST,
                        (%(ranks)s ->> license)::integer DESC,
                        content_box[3] * content_box[4] DESC, sharpness DESC,
                        extraction_id, position) AS turn
          FROM (SELECT *, count(*) OVER (PARTITION BY copy_group) AS size
                  FROM members WHERE role IS NOT NULL) counted
         WHERE size > 1
        """,
        ranks=license_ranks,
    )
    await sql.run(
        "ALTER TABLE export_copies ADD PRIMARY KEY (turn), ADD UNIQUE (extraction_id, position)"
    )
    await sql.run("ANALYZE export_copies")


async def pages(sql: Sql) -> AsyncIterator[list[Row]]:
    statement = f"SELECT * FROM export_copies WHERE turn > %(after)s ORDER BY turn LIMIT {_PAGE}"
    after = 0
    while rows := await sql.all(statement, after=after):
        after = rows[-1]["turn"]
        yield rows


async def note(sql: Sql, first_turns: dict[int, int]) -> None:
    """For each turn, that of the first still to show its picture, which may be itself."""
    await sql.run(
        """
        UPDATE export_copies c SET first_turn = seen.first_turn
          FROM unnest(%(turns)s::bigint[], %(firsts)s::bigint[]) seen (turn, first_turn)
         WHERE c.turn = seen.turn AND c.turn = ANY(%(turns)s::bigint[])
        """,
        turns=list(first_turns),
        firsts=list(first_turns.values()),
    )


_REPEATS = """
    export_copies copy JOIN export_copies first
    ON first.turn = copy.first_turn AND copy.turn <> first.turn AND copy.role = 'wanted'"""


async def settle(sql: Sql, *, keep_duplicates: bool) -> None:
    await sql.run("CREATE INDEX ON export_copies (first_turn)")
    await sql.run("ANALYZE export_copies")
    await sql.run(
        f"""
        UPDATE export_frames x
           SET duplicate_of = CASE WHEN %(keep)s THEN first.frame_id END,
               left_out = CASE WHEN first.role = 'exported' THEN 'already_exported'
                               WHEN NOT %(keep)s THEN 'duplicate' END
          FROM {_REPEATS}
         WHERE (x.extraction_id, x.position) = (copy.extraction_id, copy.position)
        """,
        keep=keep_duplicates,
    )
    await _gather_claims(sql)
    await _remember(sql)


async def _gather_claims(sql: Sql) -> None:
    """The other licences of each still's copies.

    A copy of the whole video speaks for every still, once one of them has been confirmed.
    """
    await sql.run(
        """
        CREATE TEMP TABLE export_claims AS
        SELECT extraction_id, position, other.license FROM export_copies own
          JOIN (SELECT DISTINCT first_turn, license FROM export_copies) other USING (first_turn)
         WHERE other.license <> own.license
         UNION
        SELECT extraction_id, position, license FROM export_frames JOIN (
               SELECT DISTINCT extraction_id, other.license FROM export_copies own
                 JOIN (SELECT DISTINCT first_turn, family, license FROM export_copies) other
                      USING (first_turn, family)
                WHERE other.license <> own.license) whole USING (extraction_id)
        """
    )
    await sql.run("CREATE INDEX ON export_claims (extraction_id, position)")
    await sql.run("ANALYZE export_claims")


async def _remember(sql: Sql) -> None:
    """So that a weekly export looks only at the week's stills."""
    # Stills that are being deleted or made again are passed over, and looked at next time.
    await sql.run(
        f"""
        INSERT INTO confirmed_copies
        SELECT a.extraction_id, a.position, b.extraction_id, b.position FROM {_REPEATS}
          JOIN frames a ON (a.extraction_id, a.position) = (copy.extraction_id, copy.position)
          JOIN frames b ON (b.extraction_id, b.position) = (first.extraction_id, first.position)
         ORDER BY 1, 2, 3, 4 FOR KEY SHARE OF a, b SKIP LOCKED
        ON CONFLICT DO NOTHING
        """
    )
