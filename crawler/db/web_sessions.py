"""Browsers' sessions, which every server on this database shares."""

from crawler.db.connection import Sql


async def start(sql: Sql, digest: str, *, lasting_s: int) -> None:
    await sql.run(
        """
        WITH expired AS (DELETE FROM web_sessions WHERE expires_at <= now())
        INSERT INTO web_sessions VALUES (%(digest)s, now() + make_interval(secs => %(lasting_s)s))
        """,
        digest=digest,
        lasting_s=lasting_s,
    )


async def is_open(sql: Sql, digest: str) -> bool:
    statement = "SELECT true FROM web_sessions WHERE digest = %(digest)s AND expires_at > now()"
    return bool(await sql.value(statement, digest=digest))


async def end(sql: Sql, digest: str) -> None:
    await sql.run("DELETE FROM web_sessions WHERE digest = %(digest)s", digest=digest)
