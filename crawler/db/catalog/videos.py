"""The videos that are held."""

from dataclasses import dataclass, fields
from typing import Any

from crawler.db.catalog.blocks import ForgottenError
from crawler.db.connection import Row, Sql
from crawler.errors import NotFoundError
from crawler.models.candidates import Details, Download
from crawler.models.speech import held_as
from crawler.util.credentials import without_credentials
from crawler.util.text import one_line

LOCAL = "local"
_HAVE_COLUMNS = {"description", "keywords"}


@dataclass(frozen=True)
class HeldVideo:
    ref: int
    platform: str
    video_id: str
    path: str | None
    user_path: str | None
    details: Details
    origin: dict[str, Any] | None
    """The fields of the candidate that was downloaded, and `resolution` and `audio`."""
    size_bytes: int | None
    content_hash: str | None
    side: int | None
    enlarged_to: int | None
    file_duration_s: float | None
    has_sound: bool | None
    subtitles: list[str]
    original_subtitles: str | None

    @property
    def keeps_sound(self) -> bool:
        """Whether its downloads are to have sound, if there is any."""
        return bool((self.origin or {}).get("audio") or self.has_sound)

    def lacks_subtitles(self, wanted: list[str]) -> list[str]:
        held = held_as(wanted, self.subtitles, self.original_subtitles)
        return [name for name, language in zip(wanted, held, strict=True) if language is None]

    @property
    def resolution(self) -> int:
        """The largest that it has been asked for."""
        return int((self.origin or {}).get("resolution", 0))

    @property
    def is_pruned(self) -> bool:
        return self.path is None and self.platform != LOCAL


def _held(row: Row) -> HeldVideo:
    details = Details(spdx=row["license"], **row)
    side = row["width"] and min(row["width"], row["height"])
    known: Row = row | {"ref": row["id"], "details": details, "side": side}
    return HeldVideo(**{field.name: known[field.name] for field in fields(HeldVideo)})


def not_held(platform: str, video_id: str) -> NotFoundError:
    return NotFoundError(
        f"The video {one_line(platform, 64)}:{one_line(video_id, 80)} is not held; "
        "crawl it first, or take its id from `framecrawl job ID`."
    )


async def get(sql: Sql, ref: int, *, lock: bool = False) -> HeldVideo:
    """With `lock`, it cannot be forgotten until the transaction ends."""
    statement = f"SELECT * FROM videos WHERE id = %(ref)s {'FOR KEY SHARE' if lock else ''}"
    if (row := await sql.one(statement, ref=ref)) is None:
        raise ForgottenError
    return _held(row)


async def find(sql: Sql, platform: str, video_id: str) -> HeldVideo | None:
    row = await sql.one(
        "SELECT * FROM videos WHERE platform = %(platform)s AND video_id = %(video_id)s",
        platform=platform,
        video_id=video_id,
    )
    return _held(row) if row else None


async def record_download(
    sql: Sql,
    platform: str,
    download: Download,
    path: str,
    *,
    resolution: int,
    audio: bool,
    enlarged: bool,
) -> int:
    """A video that is held already keeps its details, and takes the new file."""
    video, facts = download.video, download.facts
    origin = video.model_dump(mode="json", exclude_defaults=True, exclude=_HAVE_COLUMNS)
    derived = {
        "url": without_credentials(video.url),
        "license": video.license,
        "address": video.address,
        "host": video.host,
        "keywords": list(video.keywords or ()),
        "origin": origin | {"resolution": resolution} | ({"audio": True} if audio else {}),
        "file_duration_s": facts.duration_s,
        "enlarged_to": facts.side if enlarged else None,
    }
    ref = await sql.value(
        """
        INSERT INTO videos (platform, video_id, title, url, creator, license, license_text,
                            view_count, duration_s, published_at, address, host, origin, path,
                            size_bytes, content_hash, width, height, partial, notes, ai_opt_out,
                            description, keywords, file_duration_s, has_sound)
        VALUES (%(platform)s, %(video_id)s, %(title)s, %(url)s, %(creator)s, %(license)s,
                %(license_text)s, %(view_count)s, %(duration_s)s, %(published_at)s, %(address)s,
                %(host)s, %(origin)s, %(path)s, %(size_bytes)s, %(content_hash)s, %(width)s,
                %(height)s, %(partial)s, %(notes)s, %(ai_opt_out)s, %(description)s,
                %(keywords)s::text[], %(file_duration_s)s, %(has_sound)s)
        ON CONFLICT (platform, video_id) DO UPDATE
           SET (origin, path, size_bytes, content_hash, width, height, partial, notes)
               = (excluded.origin, excluded.path, excluded.size_bytes, excluded.content_hash,
                  excluded.width, excluded.height, excluded.partial, excluded.notes),
               file_duration_s = excluded.file_duration_s, has_sound = excluded.has_sound,
               ai_opt_out = videos.ai_opt_out OR excluded.ai_opt_out,
               enlarged_to = coalesce(%(enlarged_to)s, videos.enlarged_to), retrieved_at = now()
        RETURNING id
        """,
        platform=platform,
        path=path,
        **dict(facts) | dict(video) | derived,
    )
    return int(ref)


async def update_origin(sql: Sql, platform: str, video_id: str, **changes: Any) -> None:
    await sql.run(
        """
        UPDATE videos SET origin = origin || %(changes)s
         WHERE platform = %(platform)s AND video_id = %(video_id)s AND NOT origin @> %(changes)s
        """,
        platform=platform,
        video_id=video_id,
        changes=changes,
    )


async def describe(sql: Sql, ref: int, details: Details) -> None:
    """For a video that was stored without its description."""
    await sql.run(
        """
        UPDATE videos SET description = %(description)s, keywords = %(keywords)s::text[]
         WHERE id = %(ref)s AND description IS NULL AND keywords = '{}'
        """,
        ref=ref,
        description=details.description,
        keywords=list(details.keywords or ()),
    )


async def rename(sql: Sql, ref: int, title: str) -> None:
    await sql.run("UPDATE videos SET title = %(title)s WHERE id = %(ref)s", ref=ref, title=title)


async def note_opt_out(sql: Sql, platform: str, video_id: str) -> None:
    await sql.run(
        """
        UPDATE videos SET ai_opt_out = true
         WHERE platform = %(platform)s AND video_id = %(video_id)s AND NOT ai_opt_out
        """,
        platform=platform,
        video_id=video_id,
    )


async def record_user_file(
    sql: Sql, content_hash: str, *, user_path: str | None, copy: str | None, title: str, size: int
) -> int:
    ref = await sql.value(
        """
        INSERT INTO videos (platform, video_id, title, user_path, path, size_bytes)
        VALUES (%(platform)s, %(video_id)s, %(title)s, %(user_path)s, %(copy)s, %(size)s)
        ON CONFLICT (platform, video_id) DO UPDATE
           SET user_path = coalesce(excluded.user_path, videos.user_path),
               path = coalesce(excluded.path, videos.path)
        RETURNING id
        """,
        platform=LOCAL,
        video_id=content_hash,
        title=title,
        user_path=user_path,
        copy=copy,
        size=size,
    )
    return int(ref)
