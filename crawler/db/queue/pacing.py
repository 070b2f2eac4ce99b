"""Politeness that all workers share: turns on a host, the hour's downloads, and pauses."""

from crawler.db.connection import Row, Sql, Transaction
from crawler.models.status import Pause

LONGEST_PAUSE_S = 3600
# What a pause can cover besides one host. No host name has a space.
WHOLE_PLATFORM = ""
DOWNLOADS = "new downloads"


async def book_turn(sql: Sql, host: str, gap_s: float) -> float:
    """Book the next turn on `host`, followed by `gap_s` of quiet; return the wait for it."""
    wait_s = await sql.value(
        """
        INSERT INTO host_turns VALUES (%(host)s, now() + make_interval(secs => %(gap_s)s))
        ON CONFLICT (host) DO UPDATE
           SET free_at = greatest(host_turns.free_at, clock_timestamp())
                         + make_interval(secs => %(gap_s)s)
        RETURNING extract(epoch FROM free_at - clock_timestamp())::float - %(gap_s)s
        """,
        host=host,
        gap_s=gap_s,
    )
    return max(0.0, float(wait_s))


async def next_turn_in_s(sql: Sql, host: str) -> float:
    statement = "SELECT extract(epoch FROM free_at - now()) FROM host_turns WHERE host = %(host)s"
    return float(await sql.value(statement, host=host) or 0)


async def count_download(tx: Transaction, platform: str, limit: int, *, reason: str) -> bool:
    """Count one download, unless `limit` began in the last hour: then pause until one has aged."""
    await tx.run("SELECT pg_advisory_xact_lock(hashtext('hour:' || %(name)s))", name=platform)
    is_counted = await tx.value(
        """
        WITH oldest AS (
            SELECT started_at + interval '1 hour' AS until FROM recent_downloads
             WHERE platform = %(platform)s AND started_at > now() - interval '1 hour'
             ORDER BY started_at DESC OFFSET %(limit)s - 1 LIMIT 1
        ), paused AS (
            INSERT INTO pauses SELECT %(platform)s, %(scope)s, until, 0, %(reason)s FROM oldest
            ON CONFLICT (platform, host)
            DO UPDATE SET until = excluded.until, reason = excluded.reason
        )
        INSERT INTO recent_downloads SELECT %(platform)s WHERE NOT EXISTS (SELECT FROM oldest)
        RETURNING true
        """,
        platform=platform,
        limit=limit,
        scope=DOWNLOADS,
        reason=reason,
    )
    return bool(is_counted)


async def pause(sql: Sql, platform: str, host: str, *, base_s: float, reason: str) -> float:
    """Pause for `base_s`, doubled for each pause that did not help; return the time left.

    Refusals that arrive during a pause were already under way, and add no strike.
    """
    remaining_s = await sql.value(
        """
        INSERT INTO pauses AS p
        VALUES (%(platform)s, %(host)s, now() + make_interval(secs => %(base_s)s), 1, %(reason)s)
        ON CONFLICT (platform, host) DO UPDATE
           SET reason = excluded.reason,
               strikes = p.strikes + (p.until <= now())::integer,
               until = greatest(excluded.until, CASE WHEN p.until > now() THEN p.until ELSE
                   now() + make_interval(
                       secs => least(%(base_s)s * 2 ^ least(p.strikes, 20), %(longest_s)s)) END)
        RETURNING extract(epoch FROM until - now())::float
        """,
        platform=platform,
        host=host,
        base_s=float(base_s),
        longest_s=LONGEST_PAUSE_S,
        reason=reason,
    )
    return float(remaining_s)


async def current_pause(sql: Sql, platform: str, host: str) -> Row | None:
    return await sql.one(
        """
        SELECT reason, extract(epoch FROM until - now())::float AS remaining_s FROM pauses
         WHERE platform = %(platform)s AND host = %(host)s AND until > now()
        """,
        platform=platform,
        host=host,
    )


async def forget_strikes(sql: Sql, platform: str, host: str) -> None:
    await sql.run(
        "DELETE FROM pauses WHERE platform = %(platform)s AND host = %(host)s AND until <= now()",
        platform=platform,
        host=host,
    )


async def lift(sql: Sql, platform: str, host: str) -> None:
    statement = "DELETE FROM pauses WHERE platform = %(platform)s AND host = %(host)s"
    await sql.run(statement, platform=platform, host=host)


async def all_pauses(sql: Sql) -> list[Pause]:
    return await sql.into(
        Pause,
        """
        SELECT platform, nullif(host, '') AS host, until, reason FROM pauses
         WHERE until > now() ORDER BY platform, host LIMIT 1000
        """,
    )


async def delete_stale(sql: Sql) -> None:
    await sql.run("DELETE FROM host_turns WHERE free_at < now() - interval '1 minute'")
    await sql.run("DELETE FROM recent_downloads WHERE started_at < now() - interval '1 hour'")
    await sql.run("DELETE FROM robots_files WHERE expires_at < now()")
    await sql.run("DELETE FROM pauses WHERE until < now() - interval '1 day'")
