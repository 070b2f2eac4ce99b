"""What else a video is known by: an address, an entry of a feed or page, or its content."""

from collections.abc import Sequence
from typing import Literal

from crawler.db.connection import Sql

KeyKind = Literal["address", "entry", "content"]

_BY_KEY = """
    unnest(%(keys)s::text[]) WITH ORDINALITY wanted (key, place),
    LATERAL (SELECT * FROM video_keys WHERE digest = key_digest(key) OFFSET 0) k
"""


async def find(sql: Sql, platform: str, keys: Sequence[str]) -> str | None:
    """The id that the first known key leads to."""
    video_id: str | None = await sql.value(
        f"SELECT video_id FROM {_BY_KEY} WHERE platform = %(platform)s ORDER BY place LIMIT 1",
        platform=platform,
        keys=list(keys),
    )
    return video_id


async def lead_to_a_block(sql: Sql, keys: Sequence[str]) -> bool:
    """On any platform."""
    statement = f"SELECT EXISTS (SELECT FROM {_BY_KEY} JOIN blocks USING (platform, video_id))"
    return bool(await sql.value(statement, keys=list(keys)))


async def has_entry(sql: Sql, platform: str, video_id: str) -> bool:
    statement = """
        SELECT EXISTS (SELECT FROM video_keys
                        WHERE (platform, video_id, kind) = (%(platform)s, %(video_id)s, 'entry'))
    """
    return bool(await sql.value(statement, platform=platform, video_id=video_id))


async def take_turn(tx: Sql, platform: str, video_id: str) -> None:
    """Until the transaction ends, nobody else decides which entry gets this id."""
    await tx.run(
        "SELECT pg_advisory_xact_lock(hashtextextended(%(key)s, 0))",
        key=f"entries of {platform}:{video_id}",
    )


async def point(sql: Sql, platform: str, kind: KeyKind, keys: Sequence[str], video_id: str) -> None:
    await sql.run(
        """
        INSERT INTO video_keys
        SELECT DISTINCT key_digest(key), %(platform)s, %(kind)s, %(video_id)s
          FROM unnest(%(keys)s::text[]) key ORDER BY 1
        ON CONFLICT (digest, platform) DO UPDATE SET video_id = excluded.video_id
        """,
        platform=platform,
        kind=kind,
        keys=list(keys),
        video_id=video_id,
    )
