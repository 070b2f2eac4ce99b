"""The subtitles that are held."""

from crawler.db.connection import Sql, Transaction
from crawler.db.search.folding import folded
from crawler.models.speech import NOTE, Cue, Subtitles, held_as

SPEECH = "speech_at({video}.id, {video}.subtitles[1], f.time_s, {shot}.start_s, {shot}.end_s)"


async def record(tx: Transaction, ref: int, wanted: list[str], found: Subtitles) -> None:
    """Add tracks, and make the first that is `wanted` the video's speech."""
    video = await tx.one("SELECT * FROM videos WHERE id = %(ref)s FOR NO KEY UPDATE", ref=ref)
    if video is None:
        return
    for language, track in found.tracks.items():
        await _replace(tx, ref, language, track)
    held, original = [*video["subtitles"], *found.tracks], found.original
    original = original or video["original_subtitles"]
    await tx.run(
        """
        UPDATE videos SET subtitles = %(held)s, original_subtitles = %(original)s, notes = %(notes)s
         WHERE id = %(ref)s
        """,
        ref=ref,
        held=[*dict.fromkeys(filter(None, held_as(wanted, held, original) + held))],
        original=original,
        notes=[note for note in video["notes"] if not note.startswith(NOTE)] + found.notes,
    )


async def _replace(tx: Transaction, ref: int, language: str, track: list[Cue]) -> None:
    place = {"ref": ref, "language": language}
    await tx.run("DELETE FROM cues WHERE (video_ref, language) = (%(ref)s, %(language)s)", **place)
    starts, ends, texts = map(list, zip(*track, strict=True))
    await tx.run(
        """
        INSERT INTO cues
        SELECT %(ref)s, %(language)s, start_s, position, end_s, text, own || ' ' || following,
               setweight(to_tsvector('english', own), 'A')
               || setweight(to_tsvector('english', following), 'B')
          FROM (SELECT *, CASE WHEN lead(start_s) OVER (ORDER BY position) < end_s + 2
                               THEN lead(own) OVER (ORDER BY position) ELSE '' END AS following
                  FROM unnest(%(starts)s::float8[], %(ends)s::float8[], %(texts)s::text[],
                              %(folded)s::text[])
                       WITH ORDINALITY AS cue (start_s, end_s, text, own, position)) cues
        """,
        **place,
        starts=starts,
        ends=ends,
        texts=texts,
        folded=[*map(folded, texts)],
    )


async def spoken(sql: Sql, platform: str, video_id: str, *, limit: int | None = None) -> list[Cue]:
    return await sql.into(
        Cue,
        """
        SELECT start_s, end_s, text FROM cues
         WHERE (video_ref, language) = (
               SELECT id, subtitles[1] FROM videos
                WHERE platform = %(platform)s AND video_id = %(video_id)s)
         ORDER BY start_s, position LIMIT %(limit)s
        """,
        platform=platform,
        video_id=video_id,
        limit=limit,
    )
