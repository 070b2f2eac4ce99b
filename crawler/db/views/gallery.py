"""Stills as the gallery shows them: in any order, with their totals, sets, copies and verdicts."""

from typing import Any, Literal

from crawler.db.catalog.still_query import StillFilters, all_of
from crawler.db.connection import Database, Row, Sql
from crawler.db.views.catalog import STILL_KEY, Place, extractions_of, parameters

Sort = Literal["newest", "oldest", "sharpest", "softest", "darkest", "text_cards"]

MOST_BY_LOOKS = 5000
# The score to go by, if any, and whether the highest comes first. Each score has an index.
_ORDERS: dict[Sort, tuple[str | None, bool]] = {
    "newest": (None, True),
    "oldest": (None, False),
    "sharpest": ("sharpness", True),
    "softest": ("sharpness", False),
    "darkest": ("brightness", False),
    "text_cards": ("text_card", True),
}

# `other`, of `other_set`, shows what `f` does. Another set of the same video holds no copies.
_COPIES = """
    frame_copies own JOIN frame_copies other USING (copy_group)
    JOIN extractions other_set ON other_set.id = other.extraction_id
    WHERE (own.extraction_id, own.position) = (f.extraction_id, f.position)
      AND (other_set.video_ref <> e.video_ref
           OR other.extraction_id = f.extraction_id AND other.position <> f.position)
"""


def _matching(filters: StillFilters, order: str | None) -> str:
    """The tables `e` and `f`. `order` is that of the sets; without it, a score's index may lead.

    An offset makes the planner finish a subquery by itself. Left alone, it hopes to meet a job's
    sets early among all others, which takes minutes when they come last.
    """
    is_picked = filters.job_id or filters.query or filters.video_id or filters.set_id
    checks = filters.checks()
    if spread := checks.get("max_per_video"):
        checks["max_per_video"] = f"(SELECT {spread})"  # or it is taken for too rare for an index
    return f"""
        (SELECT e.* FROM {extractions_of(filters)}
         {f"ORDER BY {order or 'e.id'} OFFSET 0" if is_picked else ""}) e, LATERAL (
        SELECT * FROM frames f WHERE f.extraction_id = e.id AND {all_of(checks.values())}
        {"OFFSET 0" if is_picked or (order and spread) else ""}) f"""


def _ordering(sort: Sort, *, backwards: bool) -> tuple[str, str]:
    """What to order by, and the condition of coming after the anchor."""
    score, descends = _ORDERS[sort]
    way, past = ("DESC", "<") if descends != backwards else ("ASC", ">")
    if score is None:  # each set stays in time order
        within, later = ("DESC", "<") if backwards else ("ASC", ">")
        return (
            f"e.id {way}, f.position {within}",
            f"e.id {past}= %(set)s AND (e.id <> %(set)s OR f.position {later} %(position)s)",
        )
    anchor = f"SELECT {score} FROM frames WHERE (extraction_id, position) = (%(set)s, %(position)s)"
    return (
        f"f.{score} {way}, f.extraction_id {way}, f.position {way}",
        f"(f.{score}, f.extraction_id, f.position) {past} (({anchor}), %(set)s, %(position)s)",
    )


async def _read(db: Database, filters: StillFilters, statement: str, **values: Any) -> list[Row]:
    """Planned afresh: the plan for a collection of ten videos does not suit one of thousands."""
    async with db.transaction() as tx:
        await tx.run("SET LOCAL plan_cache_mode = force_custom_plan")
        return await tx.all(statement, **await parameters(tx, filters), **values)


async def walk(
    db: Database,
    filters: StillFilters,
    sort: Sort,
    *,
    anchor: Place | None,
    limit: int,
    backwards: bool = False,
) -> list[Row]:
    """The stills after an anchor, or before it, nearest first. It need not pass the filters."""
    order, is_past = _ordering(sort, backwards=backwards)
    order_of_sets = None if _ORDERS[sort][0] else order.partition(",")[0]
    return await _read(
        db,
        filters,
        f"""
        SELECT frame_id(e.key, f.position) AS frame_id, f.extraction_id, f.position, f.time_s,
               f.width, f.height, v.video_id, v.title, {STILL_KEY} AS key
          FROM (SELECT f.extraction_id, f.position FROM {_matching(filters, order_of_sets)}
                 WHERE {is_past if anchor else "true"} ORDER BY {order} LIMIT %(limit)s) page
          JOIN frames f USING (extraction_id, position)
          JOIN extractions e ON e.id = f.extraction_id JOIN videos v ON v.id = e.video_ref
         ORDER BY {order}
        """,
        set=anchor and anchor[0],
        position=anchor and anchor[1],
        limit=limit,
    )


async def totals(db: Database, filters: StillFilters) -> Row:
    """Going by looks is slow, so such a count has an end. Stills yet to be assessed all pass."""
    (counts,) = await _read(
        db,
        filters,
        f"""
        SELECT coalesce(sum(stills), 0)::bigint AS stills, count(*) AS videos,
               bool_or(is_unassessed) AS is_unassessed
          FROM (SELECT count(*) AS stills, bool_or(assessed_with IS NULL) AS is_unassessed FROM (
                       SELECT video_ref, assessed_with FROM {_matching(filters, "e.id")}
                       {f"LIMIT {MOST_BY_LOOKS}" if filters.needs_assessment else ""}) stills
                 GROUP BY video_ref) counted
        """,
    )
    is_unassessed = counts.pop("is_unassessed")
    if filters.needs_assessment and counts["stills"] == MOST_BY_LOOKS:
        return counts | {"bound": "lower"}
    return counts | {"bound": "upper" if filters.needs_assessment and is_unassessed else None}


async def marks(sql: Sql, frame_ids: list[str]) -> dict[str, Row]:
    """Whether each still is rejected or a copy, and its tags."""
    parts = [frame_id.partition("-") for frame_id in frame_ids]
    rows = await sql.all(
        f"""
        SELECT frame_id(e.key, f.position) AS frame_id, f.rejected, f.tags,
               EXISTS (SELECT FROM {_COPIES} OFFSET 0) AS is_copy
          FROM unnest(%(keys)s::text[], %(positions)s::integer[]) wanted (key, position)
          JOIN extractions e USING (key)
          JOIN frames f ON (f.extraction_id, f.position) = (e.id, wanted.position)
        """,
        keys=[key for key, _, _ in parts],
        positions=[int(position) for _, _, position in parts],
    )
    return {row.pop("frame_id"): row for row in rows}


async def copies_of(sql: Sql, still: Place, *, limit: int) -> list[Row]:
    """Of each other video, only those in the latest set that has any."""
    return await sql.all(
        f"""
        SELECT frame_id(key, position) AS frame_id, time_s, platform, video_id, title, license,
               count(*) OVER () + 1 AS group_size
          FROM (SELECT copy.* FROM frames f JOIN extractions e ON e.id = f.extraction_id, LATERAL (
                       SELECT other.extraction_id, other.position, other_set.key,
                              other_set.video_ref, rank() OVER (
                                  PARTITION BY other_set.video_ref ORDER BY other_set.id DESC)
                         FROM {_COPIES}) copy
                 WHERE (f.extraction_id, f.position) = (%(set)s, %(position)s) AND rank = 1) copies
          JOIN frames USING (extraction_id, position) JOIN videos ON videos.id = video_ref
         ORDER BY extraction_id, position LIMIT %(limit)s
        """,
        set=still[0],
        position=still[1],
        limit=limit,
    )


async def sets_of(sql: Sql, platform: str, video_id: str) -> list[Row]:
    """A video's sets of stills, latest first, each with the job that made it, unless pruned."""
    return await sql.all(
        """
        SELECT e.id, e.key AS set_id, e.options, e.keyframe_count, (
               SELECT job_id FROM (
                      SELECT job_id, finished_at AS at FROM crawl_jobs
                       WHERE extraction_id = e.id AND job_type = 'extract'
                       UNION ALL
                      SELECT job_id, ended_at FROM crawl_items WHERE extraction_id = e.id) users
                ORDER BY at LIMIT 1) AS job_id
          FROM extractions e JOIN videos v ON v.id = e.video_ref
         WHERE (v.platform, v.video_id) = (%(platform)s, %(video_id)s) AND e.keyframe_count > 0
         ORDER BY e.id DESC
        """,
        platform=platform,
        video_id=video_id,
    )
