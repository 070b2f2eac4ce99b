"""The videos and stills that are held, by filter or by id."""

import re
from functools import partial

from crawler.catalog.assessing.sets import settled
from crawler.catalog.stored_files import video_files
from crawler.db.catalog.still_query import StillFilters, StillQuery
from crawler.db.catalog.videos import not_held
from crawler.db.connection import Row, Sql
from crawler.db.paging import paged
from crawler.db.queue import jobs
from crawler.db.views import catalog
from crawler.errors import InvalidInputError, NotFoundError
from crawler.models.catalog import CatalogVideo, Frame, FrameList, VideoDetail, VideoList
from crawler.models.keyframes import Shot
from crawler.models.search import SearchMatch
from crawler.platforms.moments import moment_url
from crawler.storage.layout import Storage
from crawler.util.text import one_line

_FRAME_ID = re.compile(r"([0-9a-f]{16})-([0-9]{5}|[1-9][0-9]{5,7})")


async def check(sql: Sql, filters: StillFilters) -> None:
    if filters.video_id is not None and filters.platform is None:
        raise InvalidInputError("A video_id is unique only on its platform; give that too.")
    if filters.job_id is not None:
        await jobs.get(sql, filters.job_id)


async def videos(sql: Sql, storage: Storage, query: StillQuery) -> VideoList:
    await check(sql, query)
    found = await settled(sql, storage.frames, query, partial(catalog.videos, sql, query))
    rows, following = paged(found, "videos", query.limit)
    return VideoList(
        videos=[CatalogVideo(**row, filepaths=video_files(row, storage)) for row in rows],
        next={"videos": following} if following else {},
    )


async def video(sql: Sql, storage: Storage, platform: str, video_id: str) -> VideoDetail:
    row = await video_row(sql, platform, video_id)
    shots = [Shot(**shot) for shot in await catalog.shots(sql, row["extraction_id"])]
    return VideoDetail(**row, filepaths=video_files(row, storage), shots=shots)


async def video_row(sql: Sql, platform: str, video_id: str) -> Row:
    for row in await catalog.videos(sql, StillQuery(platform=platform, video_id=video_id)):
        return row
    raise not_held(platform, video_id)


async def stills(sql: Sql, storage: Storage, query: StillQuery) -> FrameList:
    await check(sql, query)
    found = await settled(sql, storage.frames, query, partial(catalog.stills, sql, query))
    rows, following = paged(found, "frames", query.limit)
    return FrameList(
        frames=[still_of(row, storage) for row in rows],
        next={"frames": following} if following else {},
    )


async def still_row(sql: Sql, frame_id: str) -> Row:
    if row := await catalog.still(sql, *place_of(frame_id)):
        return row
    raise no_such_still(frame_id)


def place_of(frame_id: str) -> tuple[str, int]:
    """Its extraction's key, and its position."""
    if parts := _FRAME_ID.fullmatch(frame_id):
        return parts[1], int(parts[2])
    raise no_such_still(frame_id)


def no_such_still(frame_id: str) -> NotFoundError:
    return NotFoundError(
        f"There is no frame '{one_line(frame_id, 80)}'; "
        "take a frame_id from a search, an extract job or an export."
    )


def still_of(row: Row, storage: Storage) -> Frame:
    path = storage.frames.address(row["path"])
    return Frame(**row | {"path": path, "url": moment_url(row["url"], row["time_s"])})


def match_of(row: Row, storage: Storage) -> SearchMatch:
    links = {
        "path": storage.frames.address(row["path"]),
        "url": moment_url(row["url"], row["time_s"]),
    }
    return SearchMatch(**row | links | {"score": round(row["score"], 4)})
