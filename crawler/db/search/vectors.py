"""The vectors of stills, a batch to a row."""

from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Row, Sql, Transaction
from crawler.db.queue.jobs import ROOT
from crawler.db.views.catalog import extractions_of, parameters


async def stills_of(sql: Sql, extraction_id: int, models: list[str]) -> list[Row]:
    """Each still, with the `models` under which it `lacks` a vector."""
    return await sql.all(
        """
        WITH encoded AS (
            SELECT position, array_agg(model) AS models
              FROM still_vectors, unnest(positions) AS position
             WHERE extraction_id = %(id)s GROUP BY position
        )
        SELECT position, shot, path, width, height, rejected,
               array(SELECT unnest(%(models)s::text[]) EXCEPT SELECT unnest(models) ORDER BY 1)
               AS lacks
          FROM frames LEFT JOIN encoded USING (position)
         WHERE extraction_id = %(id)s ORDER BY position
        """,
        id=extraction_id,
        models=models,
    )


async def record(
    tx: Transaction, extraction_id: int, model: str, positions: list[int], vectors: bytes
) -> None:
    """Nothing is stored if the stills have been forgotten meanwhile."""
    await tx.run(
        """
        INSERT INTO still_vectors (extraction_id, model, positions, first, stills, vectors)
        SELECT extraction_id, %(model)s, %(positions)s, position, %(stills)s, %(vectors)s
          FROM frames WHERE (extraction_id, position) = (%(id)s, %(first)s) FOR KEY SHARE
        ON CONFLICT DO NOTHING
        """,
        id=extraction_id,
        model=model,
        positions=positions,
        first=positions[0],
        stills=len(positions),
        vectors=vectors,
    )


async def batches_of(sql: Sql, extraction_id: int, model: str) -> list[Row]:
    return await sql.all(
        "SELECT * FROM still_vectors WHERE extraction_id = %(id)s AND model = %(model)s",
        id=extraction_id,
        model=model,
    )


async def batches(sql: Sql, ids: list[int]) -> list[Row]:
    return await sql.all("SELECT * FROM still_vectors WHERE id = ANY(%(ids)s)", ids=ids)


async def searchable(sql: Sql, filters: StillFilters, model: str) -> Row:
    """The batches' `ids` as big-endian integers, and how many stills are `not_indexed`."""
    return await sql.row(
        f"""
        WITH chosen AS (SELECT e.id, keyframe_count FROM {extractions_of(filters)})
        SELECT coalesce(string_agg(int8send(s.id), ''), '') AS ids,
               coalesce((SELECT sum(keyframe_count) FROM chosen), 0) - coalesce(sum(stills), 0)
               AS not_indexed
          FROM still_vectors s JOIN chosen ON chosen.id = extraction_id WHERE model = %(model)s
        """,
        **await parameters(sql, filters),
        model=model,
    )


async def unindexed(sql: Sql, filters: StillFilters, models: list[str]) -> list[Row]:
    """Sets of stills that lack vectors, each with an extract job that made or reused it."""
    return await sql.all(
        f"""
        SELECT e.id, e.key, e.video_ref, e.options, coalesce(v.title, v.video_id) AS label,
               (SELECT job_id FROM crawl_jobs WHERE extraction_id = e.id AND status = 'completed'
                 ORDER BY %(tree)s IN (job_id, {ROOT}) DESC, serial DESC LIMIT 1) AS parent_job_id
          FROM {extractions_of(filters)}
           AND keyframe_count * %(count)s > (
               SELECT coalesce(sum(stills), 0) FROM still_vectors
                WHERE extraction_id = e.id AND model = ANY(%(models)s))
         ORDER BY e.id
        """,
        **await parameters(sql, filters),
        tree=filters.job_id or "",
        models=models,
        count=len(models),
    )
