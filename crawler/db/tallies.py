"""Reads the counts that the schema's triggers keep, so that no report scans a large crawl."""


def tallied(job_id: str, *, platform: str | None = None, **columns: str) -> str:
    """A one-row subquery. Each column is the sum of the tallies that it names, between spaces.

    `job_id` and `platform` are SQL expressions. Without a platform, all of them are added up.
    """
    sums = ", ".join(
        f"coalesce(sum(amount) FILTER (WHERE name = ANY('{{{','.join(names.split())}}}')), 0)"
        f"::bigint AS {column}"
        for column, names in columns.items()
    )
    on_platform = f"AND tallies.platform = {platform}" if platform else ""
    return f"(SELECT {sums} FROM tallies WHERE tallies.job_id = {job_id} {on_platform})"


def descendants(*statuses: str) -> str:
    """The names of the tallies that count jobs at any depth beneath one."""
    return " ".join(f"children_{status} grandchildren_{status}" for status in statuses)
