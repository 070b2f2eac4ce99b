"""Finds and deletes every trace of some videos."""

from crawler.db.catalog import pending_files
from crawler.db.catalog.blocks import FORGOTTEN, HAS_ALIAS, aliases_of, folded
from crawler.db.connection import Row, Sql, Transaction
from crawler.db.queue import endings
from crawler.models.candidates import Candidate
from crawler.models.housekeeping import Block
from crawler.util.credentials import unsigned

_NAMES = "id, platform, video_id, title, address"
_AT_URL = "address = %(address)s OR %(url)s IN (url, origin ->> 'media_url')"
_ON_HOST = "coalesce(host = %(host)s, true)"


async def videos_at(sql: Sql, url: str) -> list[Row]:
    return await sql.all(
        f"SELECT {_NAMES} FROM videos WHERE {_AT_URL} ORDER BY id", url=url, address=unsigned(url)
    )


async def video_and_twins(sql: Sql, platform: str, video_id: str, address: str | None) -> list[Row]:
    """A video on every platform that lists it, and whatever came from `address`.

    An address can hold one file after another, so there a twin must also have the same bytes.
    """
    platforms, video_ids = aliases_of(platform, video_id)
    return await sql.all(
        f"""
        WITH named AS (SELECT * FROM videos WHERE {HAS_ALIAS})
        SELECT {_NAMES} FROM videos WHERE id = ANY(array(
               SELECT id FROM named
                UNION SELECT id FROM videos WHERE address = %(address)s
                UNION SELECT v.id FROM named n JOIN videos v USING (address)
                       WHERE coalesce(v.content_hash = n.content_hash, v.size_bytes = n.size_bytes)
                          OR v.platform <> n.platform AND NOT v.origin ? 'direct'))
         ORDER BY id
        """,
        platforms=platforms,
        video_ids=video_ids,
        address=address,
    )


async def creators(sql: Sql, platform: str) -> list[tuple[str, str | None]]:
    """Each name as it is spelled, with its host."""
    rows = await sql.all(
        "SELECT DISTINCT creator, host FROM videos WHERE platform = %(platform)s",
        platform=platform,
    )
    return [(row["creator"], row["host"]) for row in rows if row["creator"]]


async def videos_by(sql: Sql, creator: Block) -> list[Row]:
    """Names are folded here, since the database's idea of letter case depends on its locale."""
    names = await creators(sql, creator.platform)
    return await sql.all(
        f"""
        SELECT {_NAMES} FROM videos
         WHERE platform = %(platform)s AND creator = ANY(%(spellings)s) AND {_ON_HOST} ORDER BY id
        """,
        platform=creator.platform,
        host=creator.host,
        spellings=[name for name, _ in names if folded(name) == creator.creator],
    )


async def remaining_copies(sql: Sql, refs: list[int]) -> list[Row]:
    return await sql.all(
        """
        SELECT platform, video_id, title FROM videos WHERE id IN (
               SELECT copy.video_ref FROM video_copies own JOIN video_copies copy USING (copy_group)
                WHERE own.video_ref = ANY(%(refs)s) EXCEPT SELECT unnest(%(refs)s::bigint[]))
         ORDER BY id
        """,
        refs=refs,
    )


async def belongings(sql: Sql, refs: list[int]) -> Row:
    """The paths on each store, and how many keyframes and jobs."""
    return await sql.row(
        """
        SELECT array(SELECT path FROM videos WHERE id = ANY(%(refs)s) AND path IS NOT NULL)
               AS videos,
               coalesce(array_agg(folder), '{}') AS frames,
               coalesce(sum(keyframe_count), 0) AS keyframes,
               (SELECT count(*) FROM crawl_jobs
                 WHERE video_ref = ANY(%(refs)s) AND job_type = 'extract') AS jobs
          FROM extractions WHERE video_ref = ANY(%(refs)s)
        """,
        refs=refs,
    )


async def lock(tx: Transaction, refs: list[int]) -> None:
    """In the order in which workers and cancels lock: root, child, video."""
    await tx.run(
        """
        SELECT FROM crawl_jobs WHERE job_id = ANY(array(
               SELECT job_id FROM crawl_items WHERE video_ref = ANY(%(refs)s)
                UNION SELECT job_id FROM crawl_jobs WHERE video_ref = ANY(%(refs)s)))
         ORDER BY serial FOR NO KEY UPDATE
        """,
        refs=refs,
    )
    await tx.run("SELECT FROM videos WHERE id = ANY(%(refs)s) ORDER BY id FOR UPDATE", refs=refs)


async def erase(tx: Transaction, refs: list[int]) -> Row:
    """Delete the rows of locked videos, condemn their files, and return their `belongings`."""
    owned = await belongings(tx, refs)
    await endings.strike_videos(tx, refs)
    await tx.run(
        """
        UPDATE crawl_jobs parent SET child_job_id = (
               SELECT job_id FROM crawl_jobs
                WHERE parent_job_id = parent.job_id AND video_ref <> ALL(%(refs)s)
                ORDER BY serial LIMIT 1)
         WHERE child_job_id IN (SELECT job_id FROM crawl_jobs WHERE video_ref = ANY(%(refs)s))
        """,
        refs=refs,
    )
    # Jobs and items go before extractions, from which their tallies are counted.
    deleted = await tx.all(
        "DELETE FROM crawl_jobs WHERE video_ref = ANY(%(refs)s) RETURNING job_id", refs=refs
    )
    await pending_files.orphan(tx, [row["job_id"] for row in deleted])
    await tx.run(f"{_BLANK_ITEMS} WHERE video_ref = ANY(%(refs)s)", refs=refs)
    await tx.run("DELETE FROM extractions WHERE video_ref = ANY(%(refs)s)", refs=refs)
    await tx.run("DELETE FROM videos WHERE id = ANY(%(refs)s)", refs=refs)
    for store in ("videos", "frames"):
        await pending_files.condemn(tx, store, owned[store])
    return owned


_BARE = "jsonb_build_object('video_id', video_id, 'url', candidate -> 'url')"
_BLANK_ITEMS = f"""
    UPDATE crawl_items
       SET state = 'skipped', skip_reason = '{FORGOTTEN}', candidate = {_BARE}, video_ref = NULL,
           extraction_id = NULL, is_new = NULL, error_type = NULL, error = NULL
"""


async def blank_offers(sql: Sql, block: Block) -> None:
    """Blank the items that list a blocked video or this block's creator, but never got it."""
    offers = await sql.all(
        """
        SELECT id, candidate AS video FROM crawl_items
         WHERE %(creator)s::text IS NOT NULL AND platform = %(platform)s
           AND state <> 'done' AND candidate ->> 'creator' IS NOT NULL
        """,
        **dict(block),
    )
    theirs = [
        offer["id"]
        for offer in offers
        if folded(offer["video"]["creator"]) == block.creator
        and block.host in (None, Candidate(**offer["video"]).host)
    ]
    await sql.run(
        f"""
        {_BLANK_ITEMS}
         WHERE state <> 'done' AND (candidate <> {_BARE} OR error_type <> '{FORGOTTEN}')
           AND ((platform, video_id) IN (SELECT platform, video_id FROM blocks)
                OR id = ANY(%(theirs)s::bigint[]))
        """,
        theirs=theirs,
    )


async def blank_item(tx: Transaction, item_id: int) -> None:
    await tx.run(f"{_BLANK_ITEMS} WHERE id = %(id)s", id=item_id)
