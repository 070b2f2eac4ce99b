"""The ranges and columns that lists give videos."""

from crawler.db.connection import Sql, Transaction
from crawler.db.queue.jobs import ROOT
from crawler.models.keyframes import in_order
from crawler.util.times import WHOLE, Range


def extra_of(video_ref: str, time_s: str) -> str:
    """The SQL for a still's `extra`. It takes the parameters `collection` and `job_id`."""
    tree = f"(SELECT {ROOT} FROM crawl_jobs WHERE job_id = %(job_id)s)"
    return f"""CASE WHEN EXISTS (SELECT FROM list_rows WHERE video_ref = {video_ref} OFFSET 0)
                    THEN extra_at({video_ref}, {time_s}, %(collection)s::text, {tree})
                    ELSE '{{}}' END"""


async def record(
    tx: Transaction, job_id: str, video_ref: int, rows: dict[Range, dict[str, str]]
) -> None:
    place = {"job_id": job_id, "ref": video_ref}
    await tx.run("DELETE FROM list_rows WHERE (job_id, video_ref) = (%(job_id)s, %(ref)s)", **place)
    await tx.run_for_each(
        "INSERT INTO list_rows VALUES (%(ref)s, %(job_id)s, NULL, %(start)s, %(end)s, %(extra)s)",
        (place | {"start": a, "end": b, "extra": extra} for (a, b), extra in rows.items()),
    )


async def spans(sql: Sql, job_id: str, video_refs: list[int]) -> dict[int, list[Range]]:
    """Of the videos that have rows in this job."""
    found: dict[int, list[Range]] = {}
    for row in await sql.all(
        """
        SELECT video_ref, start_s, end_s FROM list_rows
         WHERE job_id = %(job_id)s AND video_ref = ANY(%(refs)s)
        """,
        job_id=job_id,
        refs=video_refs,
    ):
        found.setdefault(row["video_ref"], []).append((row["start_s"], row["end_s"]))
    return found


def ranges_for(listed: list[Range], otherwise: list[Range]) -> list[Range]:
    """A row with no range of its own takes those of the request."""
    own = [span for span in listed if span != WHOLE]
    return in_order(own + (otherwise or [WHOLE]) * (not own or WHOLE in listed))


async def file_under(sql: Sql, collection: str | None, job_id: str, video_refs: list[int]) -> None:
    """A later list changes the columns that it has, of the ranges that it has."""
    if collection:
        await sql.run(
            """
            INSERT INTO list_rows AS filed
            SELECT video_ref, NULL, %(collection)s, start_s, end_s, extra FROM list_rows
             WHERE job_id = %(job_id)s AND video_ref = ANY(%(refs)s) ORDER BY 1, 4, 5
            ON CONFLICT (video_ref, collection, start_s, end_s)
            DO UPDATE SET extra = filed.extra || excluded.extra
            """,
            collection=collection,
            job_id=job_id,
            refs=video_refs,
        )
