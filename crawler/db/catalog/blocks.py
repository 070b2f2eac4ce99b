"""The videos and creators that have been forgotten, and may not return."""

from crawler.db.connection import Sql, Transaction
from crawler.errors import PermanentError
from crawler.models.candidates import Candidate, first_id
from crawler.models.housekeeping import Block

FORGOTTEN = "forgotten"

# Whoever records a video shares this lock, and a new block takes it alone. So a video is either
# recorded before the block, where `forget` then finds it, or not at all.
_GATE = "hashtext('framecrawl blocks')"

HAS_ALIAS = """
    (platform, video_id) IN (SELECT * FROM unnest(%(platforms)s::text[], %(video_ids)s::text[]))
"""
_LINKING = ("feed", "web")  # these call a site's video SITE-ID


class ForgottenError(PermanentError):
    error_type = FORGOTTEN

    def __init__(self) -> None:
        super().__init__(
            "This video or its creator was removed with `framecrawl forget`; "
            "`framecrawl blocks` lists what is kept out, and lifts a block."
        )


def folded(creator: str) -> str:
    return creator.casefold().removeprefix("@")


async def is_blocked(sql: Sql, platform: str, video: Candidate) -> bool:
    return await _any_match(sql, platform, video.video_id, video)


async def require_allowed(tx: Transaction, platform: str, video: Candidate) -> None:
    """No block can be added from here to the end of the transaction."""
    await tx.run(f"SELECT pg_advisory_xact_lock_shared({_GATE})")
    if await is_blocked(tx, platform, video):
        raise ForgottenError


async def require_id_allowed(sql: Sql, platform: str, video_id: str) -> None:
    await sql.run(f"SELECT pg_advisory_xact_lock_shared({_GATE})")
    if await _any_match(sql, platform, video_id, None):
        raise ForgottenError


async def _any_match(sql: Sql, platform: str, video_id: str, video: Candidate | None) -> bool:
    platforms, video_ids = aliases_of(platform, video_id)
    # A bare URL names no creator, but a row that `forget` has yet to reach does.
    # A later video at a blocked address may be fetched where its content can then be compared.
    row = await sql.one(
        f"""
        SELECT creator, host, EXISTS (SELECT FROM blocks WHERE {HAS_ALIAS}) OR EXISTS (
               SELECT FROM blocks b WHERE address = %(address)s AND NOT (%(is_later)s AND EXISTS (
                      SELECT FROM video_keys
                       WHERE (platform, video_id, kind) = (b.platform, b.video_id, 'content')))
               ) AS blocked
          FROM (SELECT FROM blocks LIMIT 1) any_block
          LEFT JOIN videos ON platform = %(platform)s AND video_id = %(video_id)s
        """,
        platform=platform,
        video_id=video_id,
        platforms=platforms,
        video_ids=video_ids,
        address=video and video.address,
        is_later=video_id != first_id(video_id),
    )
    if row is None or row["blocked"]:
        return row is not None
    named = [(row["creator"], row["host"]), *([(video.creator, video.host)] if video else [])]
    return await sql.any(
        """
        SELECT 1 FROM unnest(%(names)s::text[], %(hosts)s::text[]) AS named (name, place), blocks
         WHERE platform = %(platform)s AND video_id IS NULL
           AND creator IN (name, name || '@' || place) AND coalesce(host = place, true)
        """,
        platform=platform,
        names=[name and folded(name) for name, _ in named],
        hosts=[host for _, host in named],
    )


async def add(tx: Transaction, block: Block, address: str | None) -> Block:
    await tx.run(f"SELECT pg_advisory_xact_lock({_GATE})")
    key = "video_id)" if block.video_id else "creator, coalesce(host, '')) WHERE video_id IS NULL"
    row = await tx.row(
        f"""
        INSERT INTO blocks (platform, video_id, creator, host, address)
        VALUES (%(platform)s, %(video_id)s, %(creator)s, %(host)s, %(address)s)
        ON CONFLICT (platform, {key} DO UPDATE
           SET creator = excluded.creator, host = excluded.host,
               address = coalesce(excluded.address, blocks.address)
        RETURNING *
        """,
        address=address,
        **dict(block),
    )
    return Block(**row)


async def add_videos_of(tx: Transaction, creator: Block, video_refs: list[int]) -> None:
    """Keep a creator's videos out even where they are offered with no name."""
    await tx.run(
        """
        INSERT INTO blocks (platform, video_id, creator, host, address)
        SELECT platform, video_id, %(creator)s, %(host)s, address
          FROM videos WHERE id = ANY(%(refs)s)
        ON CONFLICT DO NOTHING
        """,
        creator=creator.creator,
        host=creator.host,
        refs=video_refs,
    )


async def listed(sql: Sql) -> list[Block]:
    return await sql.into(
        Block,
        "SELECT * FROM blocks WHERE video_id IS NULL OR creator IS NULL ORDER BY created_at DESC",
    )


async def creators(sql: Sql, platform: str) -> list[tuple[str, str | None]]:
    """The name and host of each blocked creator."""
    statement = "SELECT * FROM blocks WHERE platform = %(platform)s AND video_id IS NULL"
    return [(row["creator"], row["host"]) for row in await sql.all(statement, platform=platform)]


async def at_address(sql: Sql, address: str) -> list[tuple[str, str]]:
    rows = await sql.all("SELECT * FROM blocks WHERE address = %(address)s", address=address)
    return [(row["platform"], row["video_id"]) for row in rows]


async def lift(sql: Sql, block: Block) -> list[Block]:
    """A video is lifted under all the names that were blocked with it, but not from its creator."""
    platforms, video_ids = aliases_of(block.platform, block.video_id or "")
    rows = await sql.all(
        f"""
        DELETE FROM blocks
         WHERE platform = %(platform)s AND creator = %(creator)s
               AND host IS NOT DISTINCT FROM %(host)s
            OR creator IS NULL AND ({HAS_ALIAS} OR (address, created_at) IN (
               SELECT address, created_at FROM blocks WHERE {HAS_ALIAS}))
        RETURNING *
        """,
        platforms=platforms,
        video_ids=video_ids,
        **dict(block),
    )
    return [Block(**row) for row in rows if not (row["video_id"] and row["creator"])]


def aliases_of(platform: str, video_id: str) -> tuple[list[str], list[str]]:
    """Platforms, and the video's id on each."""
    linked_id = video_id if platform in _LINKING else f"{platform}-{video_id}"
    site, _, own_id = linked_id.partition("-")
    return [platform, site, *_LINKING], [video_id, own_id, linked_id, linked_id]
