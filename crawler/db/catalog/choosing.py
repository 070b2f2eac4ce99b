"""The conditions behind `about`, `clean`, `distinct` and `max_per_video`, on `frames f`.

Those that choose among stills take the condition that their rivals have to pass, so the next best
stands in for a still that is rejected or filtered out.
"""

IS_ABOUT = """EXISTS (
    SELECT FROM phrase_matches m
     WHERE phrase_id = (SELECT id FROM phrases WHERE phrase = %(about)s)
       AND (m.extraction_id, m.position) = (f.extraction_id, f.position))"""

FLAWLESS = {
    flaw: f"f.flaw IS DISTINCT FROM '{flaw}'" for flaw in ("blank", "title_card", "blurred")
}

_KEY = "f.extraction_id * 16777216 + f.position"


def best_of_its_look(passing: str) -> str:
    return f"""f.look IS NULL OR f.position = (
        SELECT f.position
          FROM (SELECT f.extraction_id, f.look) own JOIN frames f USING (extraction_id, look)
         WHERE {passing} ORDER BY standing LIMIT 1)"""


def among_spread(passing: str) -> str:
    """The still nearest the middle of each equal share of the video's time.

    For shares that are empty, the loneliest stills follow, and of equally lonely ones every 2^k-th.
    It names only `e`, so a query that reads one set at a time works it out once for each.
    """
    rivals = f"""
        SELECT {_KEY} AS key, f.time_s, f.flaw IS NOT NULL AS is_flawed
          FROM extractions e JOIN videos v ON v.id = e.video_ref
          JOIN frames f ON f.extraction_id = e.id
         WHERE e.video_ref = own.ref AND {passing}"""
    timed = f"""
        SELECT key, is_flawed, row_number() OVER in_time AS n,
               %(max_per_video)s * (time_s - min(time_s) OVER ())
               / (max(time_s) OVER () - min(time_s) OVER () + 0.001) AS share,
               least(time_s - lag(time_s) OVER in_time, lead(time_s) OVER in_time - time_s) AS gap_s
          FROM (SELECT e.video_ref AS ref) own, LATERAL ({rivals}) rivals
        WINDOW in_time AS (ORDER BY time_s, key)"""
    return f"""{_KEY} = ANY(array(
        SELECT key FROM ({timed}) timed
         ORDER BY row_number() OVER (PARTITION BY floor(share)
                                     ORDER BY is_flawed, abs(share - floor(share) - 0.5), n) > 1,
                  is_flawed, round(ln(gap_s + 0.001)) DESC, n & -n DESC, n
         LIMIT %(max_per_video)s))"""
