"""Keeps a picture to search by."""

import asyncio
import hashlib
import io
from pathlib import Path

from crawler.db.connection import Sql
from crawler.db.search import pictures
from crawler.models.requests import JobRequest, MatchRequest
from crawler.storage.user_files import require_readable
from crawler.vision.models import SIDE


async def store(sql: Sql, image: Path | bytes) -> str:
    """Return its id. It is kept at the size that is searched, and without its metadata."""
    picture_id, content = await asyncio.to_thread(_shrunk, image)
    await pictures.store(sql, picture_id, content)
    return picture_id


async def with_stored_picture(sql: Sql, request: JobRequest) -> JobRequest:
    """Its rows then hold an id, and a watch does not depend on the user's file."""
    if not (match := request.match):
        return request
    picture_id = match.picture_id if match.image is None else await store(sql, match.image)
    if picture_id:
        await pictures.mark_used(sql, picture_id)
    return request.model_copy(
        update={"match": MatchRequest(text=match.text, picture_id=picture_id)}
    )


def _shrunk(image: Path | bytes) -> tuple[str, bytes]:
    from crawler.vision.pictures import read_picture  # most requests have no use for Pillow

    source = image if isinstance(image, bytes) else require_readable(image, "a picture")
    picture = read_picture(source, side=SIDE)
    picture.info.clear()
    picture.save(content := io.BytesIO(), "PNG")
    return hashlib.sha256(picture.tobytes()).hexdigest()[:32], content.getvalue()
