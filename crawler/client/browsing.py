"""The client's view of what is held: videos and stills, by filter or by id."""

import re

from crawler.client.base import Connected
from crawler.db.catalog import collections, videos
from crawler.db.connection import Row
from crawler.db.queue import jobs
from crawler.db.views import catalog
from crawler.db.views.catalog import Selection
from crawler.errors import InvalidInputError, NotFoundError
from crawler.jobs.reading import checked_limit, paged, parse_cursor, video_files
from crawler.models.catalog import (
    CatalogVideo,
    Collection,
    CollectionList,
    Frame,
    FrameList,
    VideoDetail,
    VideoList,
)
from crawler.models.keyframes import Shot
from crawler.platforms.moments import moment_url
from crawler.util.text import one_line

_FRAME_ID = re.compile(r"([0-9a-f]{16})-([0-9]{5}|[1-9][0-9]{5,7})")


class Browsing(Connected):
    async def collections(self) -> CollectionList:
        """Every name that videos are filed under, with counts and sizes."""
        rows = await collections.totals(await self._database())
        return CollectionList(collections=[Collection(**row) for row in rows])

    async def videos(
        self,
        *,
        job_id: str | None = None,
        platform: str | None = None,
        query: str | None = None,
        collection: str | None = None,
        limit: int | None = 100,
        cursor: str | None = None,
    ) -> VideoList:
        """The newest videos that match every filter given."""
        rows = await catalog.videos(
            await self._database(),
            await self._selection(
                job_id=job_id, platform=platform, query=query, collection=collection
            ),
            before=parse_cursor(cursor).get("videos"),
            limit=None if limit is None else checked_limit(limit) + 1,
        )
        rows, following = paged(rows, "videos", limit)
        return VideoList(
            videos=[CatalogVideo(**r, filepaths=video_files(r, self._storage)) for r in rows],
            next={"videos": following} if following else {},
        )

    async def video(self, platform: str, video_id: str) -> VideoDetail:
        """One video, with its shots and the jobs that found it."""
        row = await self._video_row(platform, video_id)
        shots = await catalog.shots(await self._database(), row["extraction_id"])
        files = video_files(row, self._storage)
        return VideoDetail(**row, filepaths=files, shots=[Shot(**shot) for shot in shots])

    async def frames(
        self,
        *,
        job_id: str | None = None,
        platform: str | None = None,
        video_id: str | None = None,
        query: str | None = None,
        collection: str | None = None,
        limit: int | None = 100,
        cursor: str | None = None,
    ) -> FrameList:
        """The stills that match every filter given: newest extraction first, each in time order."""
        rows = await catalog.frames(
            await self._database(),
            await self._selection(
                job_id=job_id,
                platform=platform,
                video_id=video_id,
                query=query,
                collection=collection,
            ),
            after=parse_cursor(cursor).get("frames"),
            limit=None if limit is None else checked_limit(limit) + 1,
        )
        rows, following = paged(rows, "frames", limit)
        return FrameList(
            frames=[self._frame_of(row) for row in rows],
            next={"frames": following} if following else {},
        )

    async def frame(self, frame_id: str) -> Frame:
        return self._frame_of(await self._frame_row(frame_id))

    async def _selection(
        self,
        *,
        job_id: str | None = None,
        platform: str | None = None,
        video_id: str | None = None,
        query: str | None = None,
        collection: str | None = None,
    ) -> Selection:
        """Filters, spelled as requests store them."""
        if video_id is not None and platform is None:
            raise InvalidInputError("A video_id is unique only on its platform; give that too.")
        if job_id is not None:
            await jobs.get(await self._database(), job_id)
        return Selection(
            job_id=job_id,
            platform=platform and one_line(platform).lower(),
            video_id=video_id and one_line(video_id),
            query=query and one_line(query),
            collection=collection and one_line(collection),
        )

    async def _video_row(self, platform: str, video_id: str) -> Row:
        selection = await self._selection(platform=platform, video_id=video_id)
        for row in await catalog.videos(await self._database(), selection, before=None, limit=1):
            return row
        raise videos.not_held(platform, video_id)

    async def _frame_row(self, frame_id: str) -> Row:
        db, parts = await self._database(), _FRAME_ID.fullmatch(frame_id)
        if parts and (row := await catalog.frame(db, parts[1], int(parts[2]))):
            return row
        raise NotFoundError(
            f"There is no frame '{one_line(frame_id, 80)}'; take a frame_id from a job."
        )

    def _frame_of(self, row: Row) -> Frame:
        path = self._storage.frames.address(row["path"])
        return Frame(**row | {"path": path, "url": moment_url(row["url"], row["time_s"])})
