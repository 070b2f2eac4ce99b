"""Fingerprints, the search among them, and the groups of copies."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from crawler.db.connection import Database, Row, Sql

_THIRD_BITS = 21
_THIRDS = ("{} & 2097151", "{} >> 21 & 2097151", "{} >> 42")
# Only the newest of a crowded bucket are read, which bounds the cost of every search.
_BUCKET_DEPTH = 48
_FARTHEST_BITS = 14

FRAME_GROUP = """(
    SELECT c.copy_group FROM frame_copies c
     WHERE (c.extraction_id, c.position) = (f.extraction_id, f.position)
       AND (SELECT true FROM frame_copies WHERE copy_group = c.copy_group OFFSET 1 LIMIT 1))"""
VIDEO_GROUP = """(
    SELECT c.copy_group FROM video_copies c WHERE c.video_ref = v.id
       AND (SELECT true FROM video_copies WHERE copy_group = c.copy_group OFFSET 1 LIMIT 1))"""
"""The group of frame `f` or video `v`; null also when the rest of it has been forgotten."""


async def await_marking(sql: Sql, extraction_id: int, prints: bytes) -> None:
    await sql.run(
        """
        INSERT INTO unmarked_extractions VALUES (%(id)s, %(prints)b)
        ON CONFLICT (extraction_id) DO UPDATE SET prints = excluded.prints
        """,
        id=extraction_id,
        prints=prints,
    )


async def unmarked_prints(sql: Sql, extraction_id: int) -> bytes | None:
    prints: bytes | None = await sql.value(
        "SELECT prints FROM unmarked_extractions WHERE extraction_id = %(id)s", id=extraction_id
    )
    return prints


async def finish_marking(sql: Sql, extraction_id: int) -> None:
    await sql.run("DELETE FROM unmarked_extractions WHERE extraction_id = %(id)s", id=extraction_id)


async def store_prints(
    db: Database, extraction_id: int, times_s: list[float], hashes: list[int], pictures: bytes
) -> None:
    """Make all of an extraction's prints searchable at once. A negative hash is none.

    `pictures` holds one after the other.
    """
    async with db.transaction() as tx:
        if not await tx.value(
            "SELECT true FROM extractions WHERE id = %(id)s FOR NO KEY UPDATE", id=extraction_id
        ):
            return
        await tx.run("DELETE FROM fingerprints WHERE extraction_id = %(id)s", id=extraction_id)
        await tx.run(
            """
            INSERT INTO fingerprints
            SELECT %(id)s, n - 1, time_s,
                   CASE WHEN hash >= 0 AND n = min(n) OVER (PARTITION BY hash) THEN hash END,
                   substr(%(pictures)b, (n::integer - 1) * %(size)s + 1, %(size)s)
              FROM unnest(%(times_s)b::real[], %(hashes)b::bigint[])
                   WITH ORDINALITY p (time_s, hash, n)
             ORDER BY n
            """,
            id=extraction_id,
            times_s=times_s,
            hashes=hashes,
            pictures=pictures,
            size=len(pictures) // len(hashes),
        )


async def near(
    sql: Sql, hashes: list[int], *, flips: int, limit: int, other_than: int = 0
) -> list[Row]:
    """For each hash (`probe` is its place), the nearest prints, two at most of an extraction.

    A print is found if a third of its hash is within `flips` bits of the same third of the probe.
    """
    buckets = " UNION ALL ".join(
        f"""(SELECT extraction_id, position, hash FROM fingerprints
              WHERE ({third.format("hash")}) = ({third.format("wanted")}) # mask
                AND hash IS NOT NULL AND extraction_id <> %(other_than)s
              ORDER BY extraction_id DESC LIMIT {_BUCKET_DEPTH})"""
        for third in _THIRDS
    )
    return await sql.all(
        f"""
        SELECT n - 1 AS probe, nearest.extraction_id, p.time_s, p.picture
          FROM unnest(%(hashes)s::bigint[]) WITH ORDINALITY probes (wanted, n), LATERAL (
               SELECT * FROM (
                   SELECT *, row_number() OVER (PARTITION BY extraction_id ORDER BY bits) AS place
                     FROM (SELECT DISTINCT extraction_id, position,
                                  bit_count((hash # wanted)::bit(64)) AS bits
                             FROM unnest(%(masks)s::bigint[]) mask, LATERAL ({buckets}) bucket
                            WHERE bit_count((hash # wanted)::bit(64)) <= {_FARTHEST_BITS}) found
               ) ranked WHERE place <= 2 ORDER BY bits, extraction_id DESC LIMIT %(limit)s
               ) nearest, LATERAL (
               SELECT time_s, picture FROM fingerprints
                WHERE (extraction_id, position) = (nearest.extraction_id, nearest.position) LIMIT 1
               ) p
        """,
        hashes=hashes,
        masks=[
            sum(1 << bit for bit in bits)
            for count in range(flips + 1)
            for bits in combinations(range(_THIRD_BITS), count)
        ],
        limit=limit,
        other_than=other_than,
    )


async def footage(sql: Sql, extraction_id: int) -> Row | None:
    """An extraction's prints and stills, each in order of time; None unless it has prints."""
    return await sql.one(
        """
        SELECT video_ref, duration_s, p.*, array(
               SELECT ARRAY[time_s, start_s, end_s, text_card]
                 FROM frames JOIN shots USING (extraction_id, shot)
                WHERE extraction_id = e.id ORDER BY position) AS stills
          FROM extractions e, LATERAL (
               SELECT array_agg(time_s ORDER BY position) AS times_s,
                      string_agg(picture, '' ORDER BY position) AS pictures
                 FROM fingerprints WHERE extraction_id = e.id) p
         WHERE id = %(id)s AND pictures IS NOT NULL
        """,
        id=extraction_id,
    )


async def siblings(sql: Sql, extraction_id: int) -> list[int]:
    """The other extractions of the same video."""
    return await sql.column(
        """
        SELECT other.id FROM extractions own JOIN extractions other USING (video_ref)
         WHERE own.id = %(id)s AND other.id <> own.id
        """,
        id=extraction_id,
    )


async def join_videos(db: Database, first_ref: int, second_ref: int) -> None:
    await _join(db, "video_copies", "video_ref", "videos", "id", [((first_ref,), (second_ref,))])


async def join_frames(
    db: Database, first_id: int, second_id: int, positions: Iterable[tuple[int, int]]
) -> None:
    pairs = [((first_id, first), (second_id, second)) for first, second in positions]
    key = "extraction_id, position"
    await _join(db, "frame_copies", key, "frames", key, pairs)


_Member = tuple[int, ...]


async def _join(
    db: Database,
    table: str,
    key: str,
    parent: str,
    parent_key: str,
    pairs: Sequence[tuple[_Member, _Member]],
) -> None:
    """Put both members of each pair, and the groups that they are in, into one group."""
    if not pairs:
        return
    members = sorted({member for pair in pairs for member in pair})
    columns = {f"key{n}": list(column) for n, column in enumerate(zip(*members, strict=True))}
    listed = f"unnest({', '.join(f'%({name})s::bigint[]' for name in columns)})"
    async with db.transaction() as tx:
        # Whatever is being deleted meanwhile is left out.
        await tx.run(
            f"SELECT FROM {parent} WHERE ({parent_key}) IN (SELECT * FROM {listed}) FOR KEY SHARE",
            **columns,
        )
        await tx.run("SELECT pg_advisory_xact_lock(hashtext('framecrawl copy groups'))")
        await tx.run(
            f"""
            INSERT INTO {table} SELECT {parent_key}, nextval('copy_groups') FROM {parent}
             WHERE ({parent_key}) IN (SELECT * FROM {listed}) ON CONFLICT DO NOTHING
            """,
            **columns,
        )
        rows = await tx.all(
            f"""
            SELECT ARRAY[{key}]::bigint[] AS member, copy_group FROM {table}
             WHERE ({key}) IN (SELECT * FROM {listed})
            """,
            **columns,
        )
        group_of = {tuple(row["member"]): row["copy_group"] for row in rows}
        moves = _merged((group_of[a], group_of[b]) for a, b in pairs if {a, b} <= group_of.keys())
        await tx.run(
            f"""
            UPDATE {table} SET copy_group = kept
              FROM unnest(%(dropped)s::bigint[], %(kept)s::bigint[]) moves (dropped, kept)
             WHERE copy_group = dropped
            """,
            dropped=list(moves),
            kept=list(moves.values()),
        )


def _merged(links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each group that gives way, the oldest group that it is linked to."""
    parents: dict[int, int] = {}

    def root(group: int) -> int:
        while group in parents:
            group = parents[group]
        return group

    for link in links:
        older, newer = sorted(map(root, link))
        if older != newer:
            parents[newer] = older
    return {group: root(group) for group in parents}


async def moments(sql: Sql, extraction_ids: list[int], times_s: list[float]) -> list[Row]:
    """The video of each moment (`place` is its place), and the still that is nearest to it."""
    return await sql.all(
        """
        SELECT n - 1 AS place, v.platform, v.video_id, v.title, v.url, (
               SELECT frame_id(e.key, position) FROM frames JOIN shots s USING (extraction_id, shot)
                WHERE extraction_id = e.id
                ORDER BY at_s + 0.001 BETWEEN s.start_s AND s.end_s DESC, abs(time_s - at_s) LIMIT 1
               ) AS frame_id
          FROM unnest(%(ids)s::bigint[], %(times_s)s::float8[]) WITH ORDINALITY m (id, at_s, n)
          JOIN extractions e USING (id) JOIN videos v ON v.id = e.video_ref ORDER BY n
        """,
        ids=extraction_ids,
        times_s=times_s,
    )


async def videos_in_group(sql: Sql, copy_group: int | None, *, limit: int) -> list[Row]:
    return await sql.all(
        """
        SELECT NULL AS frame_id, platform, video_id, title, license, count(*) OVER () AS group_size
          FROM video_copies JOIN videos ON id = video_ref
         WHERE copy_group = %(group)s ORDER BY id LIMIT %(limit)s
        """,
        group=copy_group,
        limit=limit,
    )
