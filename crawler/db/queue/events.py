"""The outbox's rows for the event stream: written, sent in order, and kept a little longer."""

from datetime import datetime

from crawler.db.connection import Row, Sql, Transaction
from crawler.db.queue.jobs import ROOT
from crawler.models.status import EventBacklog

EntryId = tuple[int, int]

_DUE = "status = 'sending' AND url = ''"
_PUBLISHER_LOCK = 0x6672616D_65766E74
_KEPT_ONCE_SENT = "interval '10 minutes'"
_KEPT_UNWANTED = "interval '7 days'"


async def switch_on(sql: Sql) -> None:
    """From now on, every process writes the events of the jobs that start or end."""
    await sql.run(
        """
        INSERT INTO event_stream SELECT WHERE NOT EXISTS (
               SELECT FROM event_stream WHERE wanted_at > now() - interval '2 seconds')
        ON CONFLICT (one) DO UPDATE SET wanted_at = now()
        """
    )


async def last_wanted(sql: Sql) -> datetime | None:
    moment: datetime | None = await sql.value("SELECT max(wanted_at) FROM event_stream")
    return moment


async def switch_off_if_unwanted(sql: Sql, *, since: datetime | None) -> None:
    """If no worker has asked for events after then. Those that are left wait a week for one."""
    await sql.run("DELETE FROM event_stream WHERE wanted_at <= %(since)s", since=since)
    if not await sql.any("SELECT 1 FROM event_stream"):
        await delete_long_sent(sql)
        await _delete(sql, f"{_DUE} AND next_try_at < now() - {_KEPT_UNWANTED}", order="id")


async def audience(sql: Sql, job_id: str) -> Row | None:
    """The root_id, the job's metadata, and the ending_id; None if the tree has no events."""
    return await sql.one(
        f"""
        SELECT root_id, j.metadata, message_id AS ending_id
          FROM (SELECT {ROOT} AS root_id, metadata FROM crawl_jobs WHERE job_id = %(job_id)s) j
          JOIN outbox o ON o.job_id = root_id
         WHERE md5(url) = md5('') AND o.metadata = '{{}}' AND status = 'waiting'
        """,
        job_id=job_id,
    )


async def add(
    sql: Sql,
    message_id: str,
    kind: str,
    body: str,
    *,
    root_id: str | None = None,
    video_ref: int | None = None,
) -> None:
    """One that is about no job is added only while events are wanted."""
    await sql.run(
        """
        INSERT INTO outbox (message_id, type, body, job_id, video_ref, url, status, next_try_at)
        SELECT %(message_id)s, %(type)s, %(body)s, %(job_id)s, %(video_ref)s, '', 'sending', now()
         WHERE %(job_id)s::text IS NOT NULL OR EXISTS (SELECT FROM event_stream)
        ON CONFLICT (message_id) DO NOTHING
        """,
        message_id=message_id,
        type=kind,
        body=body,
        job_id=root_id,
        video_ref=video_ref,
    )


async def become_publisher(tx: Transaction) -> bool:
    """True in one transaction at a time, which is what keeps events in order."""
    return bool(await tx.value("SELECT pg_try_advisory_xact_lock(%(key)s)", key=_PUBLISHER_LOCK))


async def next_due(tx: Transaction, *, limit: int, most_bytes: int) -> list[Row]:
    """There is no cursor, so an event that is committed late is still found."""
    return await tx.all(
        f"""
        SELECT id, message_id, type, body FROM (
               SELECT *, sum(octet_length(body)) OVER (ORDER BY id) - octet_length(body) AS ahead
                 FROM (SELECT * FROM outbox WHERE {_DUE} ORDER BY id LIMIT %(limit)s) due) sized
         WHERE ahead < %(most_bytes)s ORDER BY id
        """,
        limit=limit,
        most_bytes=most_bytes,
    )


async def mark_sent(tx: Transaction, stream: str, entries: dict[int, EntryId]) -> int:
    """A row that `forget` or `prune` has locked is passed over, or the two could deadlock."""
    marked = await tx.all(
        """
        UPDATE outbox SET status = 'delivered', next_try_at = NULL, sent_at = now(),
                          stream = %(stream)s, entry_id = ARRAY[
                              (%(times)s::bigint[])[array_position(%(ids)s::bigint[], id)],
                              (%(numbers)s::bigint[])[array_position(%(ids)s::bigint[], id)]]
         WHERE id = ANY(array(SELECT id FROM outbox WHERE id = ANY(%(ids)s::bigint[])
                                 FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING id
        """,
        stream=stream,
        ids=list(entries),
        times=[time for time, _ in entries.values()],
        numbers=[number for _, number in entries.values()],
    )
    return len(marked)


async def take_back_after(tx: Transaction, stream: str, last: EntryId) -> int:
    """Make due again what was sent after the last entry that the stream knows of."""
    taken = await tx.all(
        """
        UPDATE outbox SET status = 'sending', next_try_at = now(), sent_at = NULL, entry_id = NULL
         WHERE stream = %(stream)s AND entry_id > %(last)s::bigint[] RETURNING id
        """,
        stream=stream,
        last=list(last),
    )
    return len(taken)


async def delete_long_sent(sql: Sql) -> None:
    await _delete(sql, f"sent_at < now() - {_KEPT_ONCE_SENT}", order="sent_at")


async def _delete(sql: Sql, where: str, *, order: str) -> None:
    """The order is that of an index, without which the planner would scan the table."""
    await sql.run(
        f"""
        DELETE FROM outbox WHERE id = ANY(array(
               SELECT id FROM outbox WHERE {where} ORDER BY {order}
                LIMIT 1000 FOR UPDATE SKIP LOCKED))
        """
    )


async def backlog(sql: Sql) -> EventBacklog:
    row = await sql.row(
        f"""
        SELECT count(*) AS unsent,
               round(extract(epoch FROM now() - min(next_try_at)), 1)::float AS oldest_wait_s
          FROM outbox WHERE {_DUE}
        """
    )
    return EventBacklog(**row)


async def has_unsent(sql: Sql, job_ids: list[str]) -> bool:
    """Of the trees that these jobs belong to."""
    return await sql.any(
        f"""
        SELECT FROM outbox
         WHERE job_id IN (SELECT {ROOT} FROM crawl_jobs WHERE job_id = ANY(%(job_ids)s))
           AND url = '' AND status <> 'delivered' LIMIT 1
        """,
        job_ids=job_ids,
    )
