"""Finds the moments at which some words are said."""

from crawler.db.catalog.still_query import StillFilters
from crawler.db.connection import Row, Sql
from crawler.db.search.folding import UNSPACED, folded
from crawler.db.views.catalog import extractions_of, parameters, passing_stills

_QUERY = "plainto_tsquery('english', %(words)s)"
_BY_WORDS = f"""words @@ {_QUERY}
    AND (ts_filter(words, '{{a}}') @@ {_QUERY} OR NOT ts_filter(words, '{{b}}') @@ {_QUERY})"""
# For scripts without spaces, and for phrases of only the commonest words, which no index holds.
_BY_LETTERS = "strpos(' ' || folded || ' ', %(phrase)s) > 0"


async def matching(
    sql: Sql, text: str, filters: StillFilters, *, limit: int, per_video: int
) -> list[Row]:
    """Cues with the nearest still of their shot, those that have the very phrase first."""
    if not (words := folded(text)):
        return []
    is_unspaced = bool(UNSPACED.search(words))
    by_letters = is_unspaced or not await sql.value(f"SELECT numnode({_QUERY})", words=words)
    is_said = _BY_LETTERS if by_letters else _BY_WORDS
    stills = passing_stills(filters, "f.shot = s.shot")
    return await sql.all(
        f"""
        SELECT said.* FROM (
               SELECT video_ref, bool_or({_BY_LETTERS}) AS is_exact FROM cues WHERE {is_said}
                GROUP BY 1 ORDER BY 2 DESC, 1 DESC) found, LATERAL (
               SELECT * FROM (
                      SELECT DISTINCT ON (extraction_id, shot) * FROM (
                             SELECT *, {_BY_LETTERS} AS is_exact FROM cues
                              WHERE video_ref = found.video_ref AND {is_said}) c, LATERAL (
                             SELECT f.extraction_id, f.shot, f.position AS still_position
                               FROM (SELECT e.* FROM {extractions_of(filters)}
                                        AND v.id = c.video_ref) e
                               JOIN shots s ON s.extraction_id = e.id
                               CROSS JOIN LATERAL {stills} f
                              WHERE s.start_s < c.end_s AND c.start_s < s.end_s
                              ORDER BY e.id DESC, abs(f.time_s - (c.start_s + c.end_s) / 2)
                              LIMIT 1) still
                       ORDER BY extraction_id, shot, is_exact DESC,
                                ts_filter(words, '{{a}}') @@ {_QUERY} DESC, start_s) each_shot
                ORDER BY is_exact DESC, start_s LIMIT %(per_video)s) said
         LIMIT %(limit)s
        """,
        **await parameters(sql, filters),
        words=words,
        phrase=words if is_unspaced else f" {words} ",
        per_video=per_video,
        limit=limit,
    )
