"""Running totals of the workers' stages. They belong to no job, and so outlive all of them."""

from collections.abc import Mapping

from crawler.db.connection import Sql
from crawler.db.queue import events, workers
from crawler.models.metrics import Bucket, Reading, Total


async def add(sql: Sql, gains: Mapping[Bucket, Total]) -> None:
    """Add each gain to a row that nobody has locked, or to a new one, and so never wait."""
    await sql.run(
        """
        WITH gains AS MATERIALIZED (
            SELECT g.*, (SELECT id FROM stage_totals t
                          WHERE (t.stage, t.platform, t.up_to_ms)
                              = (g.stage, g.platform, g.up_to_ms)
                          LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) AS free_id
              FROM unnest(%(stages)s::text[], %(platforms)s::text[], %(bounds)s::float[],
                          %(times)s::bigint[], %(elapsed)s::bigint[])
                   g (stage, platform, up_to_ms, times, elapsed_ms)
        ), added AS (
            UPDATE stage_totals t
               SET times = t.times + g.times, elapsed_ms = t.elapsed_ms + g.elapsed_ms
              FROM gains g WHERE t.id = g.free_id
        )
        INSERT INTO stage_totals (stage, platform, up_to_ms, times, elapsed_ms)
        SELECT stage, platform, up_to_ms, times, elapsed_ms FROM gains WHERE free_id IS NULL
        """,
        stages=[bucket.stage for bucket in gains],
        platforms=[bucket.platform for bucket in gains],
        bounds=[float(bucket.up_to_ms) for bucket in gains],
        times=[gain.times for gain in gains.values()],
        elapsed=[gain.elapsed_ms for gain in gains.values()],
    )


async def read_totals(sql: Sql, queues: Mapping[str, str]) -> Reading:
    totals = await sql.all(
        """
        SELECT stage, platform, up_to_ms, sum(times)::bigint AS times,
               sum(elapsed_ms)::bigint AS elapsed_ms
          FROM stage_totals GROUP BY stage, platform, up_to_ms
        """
    )
    pauses = await sql.all(
        "SELECT platform, count(*) FROM pauses WHERE until > now() GROUP BY platform"
    )
    return Reading(
        totals={
            Bucket(row["stage"], row["platform"], row["up_to_ms"]): Total(
                row["times"], row["elapsed_ms"]
            )
            for row in totals
        },
        queues={name: await workers.queue_status(sql, kind) for kind, name in queues.items()},
        pauses={row["platform"]: row["count"] for row in pauses},
        events=await events.backlog(sql),
    )
