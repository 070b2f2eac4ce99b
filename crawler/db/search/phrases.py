"""The stills that show a phrase, kept for a day so that `about` is a plain condition."""

from crawler.db.connection import Row, Sql


async def use(sql: Sql, phrase: str) -> Row:
    """Its `id`, and the `batches` of vectors that have been scored, as big-endian integers."""
    row = await sql.row(
        """
        INSERT INTO phrases (phrase) VALUES (%(phrase)s)
        ON CONFLICT (phrase) DO UPDATE SET used_at = now() RETURNING id, batches
        """,
        phrase=phrase,
    )
    await sql.run("DELETE FROM phrases WHERE used_at < now() - interval '1 day'")
    return row


async def record(
    sql: Sql, phrase_id: int, batches: bytes, extraction_ids: list[int], positions: list[int]
) -> None:
    """Add the matches among some more batches."""
    await sql.run(
        """
        WITH scored AS (UPDATE phrases SET batches = batches || %(batches)s WHERE id = %(id)s)
        INSERT INTO phrase_matches
        SELECT %(id)s, extraction_id, position
          FROM unnest(%(ids)s::bigint[], %(positions)s::integer[]) found (extraction_id, position)
          JOIN frames f USING (extraction_id, position) ORDER BY 2, 3 FOR KEY SHARE OF f
        ON CONFLICT DO NOTHING
        """,
        id=phrase_id,
        batches=batches,
        ids=extraction_ids,
        positions=positions,
    )
