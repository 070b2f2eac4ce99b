"""A renewal extracts a collection again. Each video moves to its new set once that is ready."""

from collections.abc import AsyncIterator
from typing import Any

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.queue.jobs import WAKE_UP_COLUMNS, WakeUp, new_job_id
from crawler.models.plans import VideoPlan

_PAGE = 500
_SETS_OF_C = """
    SELECT extraction_id FROM collection_extractions
     WHERE collection = c.collection AND video_ref = c.video_ref"""
_IS_INDEXED = f"EXISTS (SELECT FROM still_vectors WHERE extraction_id = ANY(array({_SETS_OF_C})))"


async def begin(
    tx: Transaction, name: str, recipe: dict[str, Any] | None
) -> AsyncIterator[list[Row]]:
    """Ask for a recipe, or else for each video's own again, and yield the videos in pages.

    Each has its `recipe`, its lists of `ranges`, and whether it `is_indexed` or `is_pruned`.
    """
    after = 0
    while refs := await tx.column(
        f"""
        SELECT id FROM videos WHERE id = ANY(array(
               SELECT video_ref FROM collection_videos
                WHERE collection = %(name)s AND video_ref > %(after)s
                ORDER BY video_ref LIMIT {_PAGE}))
         ORDER BY id FOR KEY SHARE
        """,
        name=name,
        after=after,
    ):
        after = refs[-1]
        await _keep_sets(tx, refs)
        yield await tx.all(
            f"""
            WITH asked AS (
                UPDATE collection_videos c
                   SET renewal = coalesce(%(recipe)s::jsonb, renewal, keyframes, (
                       SELECT options - 'ranges' FROM extractions
                        WHERE id = (SELECT max(id) FROM unnest(kept) id)), '{{}}')
                 WHERE collection = %(name)s AND video_ref = ANY(%(refs)s)
                RETURNING video_ref, renewal AS recipe, to_jsonb(ranges) AS ranges,
                          {_IS_INDEXED} AS is_indexed
            )
            SELECT asked.*, path IS NULL AND platform <> 'local' AS is_pruned
              FROM asked, LATERAL (SELECT * FROM videos WHERE id = video_ref LIMIT 1) v
             ORDER BY video_ref
            """,
            name=name,
            refs=refs,
            recipe=recipe,
        )


async def _keep_sets(tx: Transaction, refs: list[int]) -> None:
    """In every collection that has these videos, or each would take the newest set."""
    await tx.run(
        "SELECT FROM collection_videos WHERE video_ref = ANY(%(refs)s) "
        "ORDER BY video_ref, collection FOR NO KEY UPDATE",
        refs=refs,
    )
    await tx.run(
        f"UPDATE collection_videos c SET kept = array({_SETS_OF_C}) "
        "WHERE video_ref = ANY(%(refs)s)",
        refs=refs,
    )


async def has_indexed_stills(sql: Sql, name: str) -> bool:
    return await sql.any(
        f"SELECT FROM collection_videos c WHERE collection = %(name)s AND {_IS_INDEXED} LIMIT 1",
        name=name,
    )


async def add_children(
    tx: Transaction, root_id: str, plans: list[tuple[int, VideoPlan]]
) -> list[WakeUp]:
    """In one statement, since each video of a list has a plan of its own."""
    children = [
        {"id": new_job_id("extract"), "ref": ref, "recipe": plan.recipe}
        | {"plan": plan.model_dump(mode="json")}
        for ref, plan in plans
    ]
    rows = await tx.all(
        f"""
        INSERT INTO crawl_jobs (job_id, job_type, requested_type, parent_job_id, label, plan,
                                recipe, video_ref, metadata)
        SELECT child.id, 'extract', 'extract', %(root_id)s,
               (SELECT coalesce(title, video_id) FROM videos WHERE id = ref), plan, recipe, ref,
               (SELECT metadata FROM crawl_jobs WHERE job_id = %(root_id)s)
          FROM jsonb_to_recordset(%(all)s::jsonb -> 'children')
               AS child (id text, ref bigint, recipe jsonb, plan jsonb)
        RETURNING {WAKE_UP_COLUMNS}
        """,
        root_id=root_id,
        all={"children": children},
    )
    return [WakeUp.of(row) for row in rows]


async def complete_root(tx: Transaction, root_id: str, name: str) -> None:
    """The root has no work. It lists its children's videos and their rows, as a crawl does."""
    await tx.run(
        """
        WITH items AS (
            INSERT INTO crawl_items (job_id, platform, video_id, candidate, state, video_ref,
                                     is_new)
            SELECT %(root_id)s, platform, video_id,
                   jsonb_build_object('video_id', video_id, 'url', url), 'done', id, false
              FROM videos WHERE id IN (
                   SELECT video_ref FROM crawl_jobs WHERE parent_job_id = %(root_id)s) ORDER BY id
            RETURNING platform
        ), platforms AS (
            INSERT INTO crawl_platforms (job_id, platform, status, started_at, ended_at)
            SELECT DISTINCT %(root_id)s, platform, 'succeeded', now(), now() FROM items
        )
        INSERT INTO list_rows
        SELECT video_ref, %(root_id)s, NULL, start_s, end_s, extra FROM list_rows
         WHERE collection = %(name)s
        """,
        root_id=root_id,
        name=name,
    )
    await tx.run(
        """
        UPDATE crawl_jobs
           SET status = 'completed', started_at = now(), finished_at = now(), child_job_id = (
               SELECT job_id FROM crawl_jobs WHERE parent_job_id = %(root_id)s
                ORDER BY serial LIMIT 1)
         WHERE job_id = %(root_id)s
        """,
        root_id=root_id,
    )


async def videos_by_ranges(sql: Sql, root_id: str) -> list[Row]:
    """Each list of `ranges` that a renewal extracted, with its `refs`. Other jobs have none."""
    return await sql.all(
        """
        SELECT coalesce(plan #> '{keyframes,ranges}', '[]') AS ranges,
               array_agg(video_ref ORDER BY serial) AS refs
          FROM crawl_jobs WHERE parent_job_id = %(root_id)s AND plan ->> 'renews' IS NOT NULL
         GROUP BY 1 ORDER BY min(serial)
        """,
        root_id=root_id,
    )


async def move_to(tx: Transaction, name: str, extraction_id: int) -> None:
    """Give a collection this set, unless it has asked for another recipe meanwhile."""
    await tx.run(
        """
        UPDATE collection_videos c
           SET kept = e.id || array(
               SELECT id FROM extractions WHERE id = ANY(c.kept)
                  AND options -> 'ranges' IS DISTINCT FROM e.options -> 'ranges'),
               ranges = CASE WHEN renewal ? 'ranges' THEN ARRAY[renewal -> 'ranges'] ELSE ranges END
          FROM extractions e
         WHERE e.id = %(id)s AND (c.collection, c.video_ref) = (%(name)s, e.video_ref)
           AND renewal IN (e.options, e.options - 'ranges')
        """,
        name=name,
        id=extraction_id,
    )
