"""The copies of robots.txt that all workers share."""

from crawler.db.connection import Sql
from crawler.models.robots import RobotsTxt

_KEPT_S = 86_400  # the longest that RFC 9309 allows
_UNREADABLE_KEPT_S = 300
_CLAIM_S = 5


async def find(sql: Sql, origin: str) -> RobotsTxt | None:
    row = await sql.one(
        """
        SELECT * FROM robots_files
         WHERE origin = %(origin)s AND delay_s IS NOT NULL AND expires_at > now()
        """,
        origin=origin,
    )
    return RobotsTxt(**row) if row else None


async def claim(sql: Sql, origin: str) -> bool:
    """Take on reading a file that is not known, unless someone else has just done so."""
    return await sql.any(
        """
        INSERT INTO robots_files AS r (origin, expires_at)
        VALUES (%(origin)s, now() + make_interval(secs => %(claim_s)s))
        ON CONFLICT (origin) DO UPDATE SET delay_s = NULL, expires_at = excluded.expires_at
         WHERE r.expires_at <= now()
        RETURNING origin
        """,
        origin=origin,
        claim_s=_CLAIM_S,
    )


async def keep(sql: Sql, file: RobotsTxt) -> None:
    await sql.run(
        """
        INSERT INTO robots_files (origin, rules, delay_s, expires_at)
        VALUES (%(origin)s, %(rules)s, %(delay_s)s, now() + make_interval(secs => %(kept_s)s))
        ON CONFLICT (origin) DO UPDATE
           SET rules = excluded.rules, delay_s = excluded.delay_s, expires_at = excluded.expires_at
        """,
        **dict(file),
        kept_s=_UNREADABLE_KEPT_S if file.rules is None else _KEPT_S,
    )
