"""The videos and stills that are held, and their files."""

import asyncio
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from crawler.catalog import browsing, stored_files
from crawler.models.catalog import CollectionList, Digest, Frame, FrameList, VideoDetail, VideoList
from crawler.models.curation import Change, Curated, Curation
from crawler.web.api import files
from crawler.web.api.thumbnails import thumbnail_of
from crawler.web.failures import documented
from crawler.web.routing import Client, Db, Segment, Wanted, read_body

_LARGEST_CHANGE_MB = 4
_digesting = asyncio.Semaphore(2)  # each decodes a whole video
router = APIRouter(prefix="/api", tags=["videos and frames"], responses=documented(404, 422))


@router.get("/collections")
async def list_collections(client: Client) -> CollectionList:
    """Every name that videos are filed under, with counts and sizes."""
    return await client.collections()


@router.get("/videos")
async def list_videos(client: Client, query: Wanted) -> VideoList:
    """The newest videos that match every filter given."""
    return await client.videos(**dict(query))


@router.get("/videos/{platform}/{video_id}")
async def get_video(client: Client, platform: Segment, video_id: Segment) -> VideoDetail:
    """One video, with its shots and the jobs that found it."""
    return await client.video(platform, video_id)


@router.get("/videos/{platform}/{video_id}/file", response_class=Response, responses=files.RANGED)
@router.head("/videos/{platform}/{video_id}/file", include_in_schema=False)
async def get_video_file(
    client: Client, db: Db, request: Request, platform: Segment, video_id: Segment
) -> Response:
    video = await browsing.video_row(db, platform, video_id)
    file = await asyncio.to_thread(stored_files.of_video, client.connections.storage, video)
    return await files.reply_with(files.titled(file, video), request)


@router.get("/videos/{platform}/{video_id}/digest")
async def get_video_digest(
    client: Client,
    platform: Segment,
    video_id: Segment,
    frames: Annotated[int, Query(ge=1, le=64)] = 16,
) -> Digest:
    """Stills and speech for a language model. Each `path` is a `data:` URL of a JPEG."""
    async with _digesting:
        with TemporaryDirectory() as folder:
            name = f"{platform}:{video_id}"
            made = await client.digest(video=name, out=folder, frames=frames, max_side=1024)
            for still in made.stills:
                content = await asyncio.to_thread(Path(still.path).read_bytes)
                still.path = f"data:image/jpeg;base64,{b64encode(content).decode()}"
    return made.model_copy(update={"out": None})


@router.get("/frames")
async def list_frames(client: Client, query: Wanted) -> FrameList:
    """The stills that match every filter given: newest extraction first, each in time order."""
    return await client.frames(**dict(query))


@router.get("/frames/{frame_id}")
async def get_frame(client: Client, frame_id: Segment) -> Frame:
    return await client.frame(frame_id)


def _taking(model: type[Change]) -> dict[str, Any]:
    """Routes read the body themselves, to limit its size and to take what `curl -d` sends."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


@router.patch("/frames", openapi_extra=_taking(Curation))
async def change_frames(client: Client, request: Request) -> Curated:
    """Reject, restore or tag many stills, and their copies. One unknown id changes nothing."""
    curation = Curation.parse(await read_body(request, limit_mb=_LARGEST_CHANGE_MB))
    return await client.curate(*curation.frame_ids, **curation.model_dump(exclude={"frame_ids"}))


@router.patch("/frames/{frame_id}", openapi_extra=_taking(Change))
async def change_frame(client: Client, request: Request, frame_id: Segment) -> Frame:
    """Reject, restore or tag a still, and its copies."""
    change = Change.parse(await read_body(request, limit_mb=_LARGEST_CHANGE_MB))
    await client.curate(frame_id, **dict(change))
    return await client.frame(frame_id)


@router.get("/frames/{frame_id}/file", response_class=Response, responses=files.RANGED)
@router.head("/frames/{frame_id}/file", include_in_schema=False)
async def get_frame_file(client: Client, db: Db, request: Request, frame_id: Segment) -> Response:
    still = await browsing.still_row(db, frame_id)
    file = await asyncio.to_thread(stored_files.of_still, client.connections.storage, still)
    return await files.reply_with(files.titled(file, still, still["time_s"]), request)


@router.get(
    "/frames/{frame_id}/thumbnail",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
async def get_frame_thumbnail(client: Client, db: Db, frame_id: Segment) -> Response:
    """A JPEG of at most 480 pixels a side."""
    still = await browsing.still_row(db, frame_id)
    file = await asyncio.to_thread(stored_files.of_still, client.connections.storage, still)
    thumbnail = await thumbnail_of(file, max(still["width"], still["height"]))
    # An id stands for one video, one set of options and one extractor, so its picture is fixed.
    headers = {"Cache-Control": "private, max-age=604800, immutable"}
    return Response(thumbnail, media_type="image/jpeg", headers=headers)
