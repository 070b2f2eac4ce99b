"""The files that the rows name."""

from collections.abc import AsyncIterator

from crawler.db.connection import Row, Sql

_BATCH = 100

# A row for each video and each set of stills. The zips of exports can be made again.
_NAMED = """
    SELECT 'videos' AS store, ARRAY[path] AS paths FROM videos WHERE path IS NOT NULL
     UNION ALL
    SELECT 'frames', array(SELECT path FROM frames WHERE extraction_id = e.id ORDER BY position)
           || CASE WHEN options @> '{"sheet": true}' THEN ARRAY[folder || '/sheet.jpg'] END
      FROM extractions e WHERE keyframe_count > 0
"""


async def count(sql: Sql) -> int:
    statement = f"SELECT coalesce(sum(cardinality(paths)), 0) FROM ({_NAMED}) named"
    return int(await sql.value(statement))


async def fix_list(sql: Sql) -> None:
    """Take the list for `listed`. It outlasts the transaction."""
    await sql.run(f"DECLARE named_files NO SCROLL CURSOR WITH HOLD FOR {_NAMED}")


async def listed(sql: Sql) -> AsyncIterator[list[Row]]:
    """Batches of `store` and `paths`. It ends well only if the connection has lasted."""
    while rows := await sql.all(f"FETCH {_BATCH} FROM named_files"):
        yield rows
    await sql.run("CLOSE named_files")


async def path_outside_the_stores(sql: Sql) -> str | None:
    """A row like this would have framecrawl serve or delete a file that is not its own."""
    path: str | None = await sql.value(
        """
        SELECT path FROM (SELECT path FROM videos UNION ALL SELECT path FROM frames
                          UNION ALL SELECT folder FROM extractions
                          UNION ALL SELECT path FROM export_jobs) named
         WHERE '/' || path || '/' LIKE ANY (ARRAY['%%//%%', '%%/./%%', '%%/../%%']) LIMIT 1
        """
    )
    return path
