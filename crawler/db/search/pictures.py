"""Pictures to search by, which jobs, watches and pages name by a hash."""

from crawler.db.connection import Sql
from crawler.errors import NotFoundError


async def store(sql: Sql, picture_id: str, content: bytes) -> None:
    await sql.run("DELETE FROM pictures WHERE NOT is_used AND stored_at < now() - interval '1 day'")
    await sql.run(
        """
        INSERT INTO pictures VALUES (%(id)s, %(content)s)
        ON CONFLICT (picture_id) DO UPDATE SET stored_at = now()
        """,
        id=picture_id,
        content=content,
    )


async def get(sql: Sql, picture_id: str) -> bytes:
    statement = "SELECT content FROM pictures WHERE picture_id = %(id)s"
    if (content := await sql.value(statement, id=picture_id)) is None:
        raise NotFoundError("That picture is not kept any more; send it again.")
    return bytes(content)


async def mark_used(sql: Sql, picture_id: str) -> None:
    statement = "UPDATE pictures SET is_used = true, stored_at = now() WHERE picture_id = %(id)s"
    await sql.run(statement, id=picture_id)
    await get(sql, picture_id)


async def delete_unused(sql: Sql) -> None:
    """The wait spares one whose job is being submitted."""
    await sql.run(
        """
        DELETE FROM pictures
         WHERE stored_at < now() - interval '1 minute' AND picture_id <> ALL(array_remove(array(
               SELECT plan #>> '{match,picture_id}' FROM crawl_jobs
                UNION SELECT request #>> '{match,picture_id}' FROM watches), NULL))
        """
    )
