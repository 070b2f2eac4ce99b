"""The client's view of what is held: videos and stills, by filter or by id."""

from typing import Any

from crawler.catalog import browsing
from crawler.client.base import Connected
from crawler.db.catalog import collections
from crawler.db.catalog.still_query import StillQuery
from crawler.models.catalog import (
    Collection,
    CollectionList,
    Frame,
    FrameList,
    VideoDetail,
    VideoList,
)


class Browsing(Connected):
    async def collections(self) -> CollectionList:
        """Every name that videos are filed under, with counts and sizes."""
        rows = await collections.totals(await self._database())
        return CollectionList(collections=[Collection(**row) for row in rows])

    async def videos(
        self, /, *, limit: int | None = 100, cursor: str | None = None, **filters: Any
    ) -> VideoList:
        """The newest videos that match every filter given. The filters are those of `frames`."""
        query = StillQuery.parse(filters | {"limit": limit, "cursor": cursor})
        return await browsing.videos(await self._database(), self._storage, query)

    async def video(self, platform: str, video_id: str) -> VideoDetail:
        """One video, with its shots and the jobs that found it."""
        return await browsing.video(await self._database(), self._storage, platform, video_id)

    async def frames(
        self, /, *, limit: int | None = 100, cursor: str | None = None, **filters: Any
    ) -> FrameList:
        """The stills that match every filter given: newest extraction first, each in time order.

        The filters, such as `job_id` and `collection`, are the fields of `StillFilters`.
        """
        query = StillQuery.parse(filters | {"limit": limit, "cursor": cursor})
        return await browsing.stills(await self._database(), self._storage, query)

    async def frame(self, frame_id: str) -> Frame:
        row = await browsing.still_row(await self._database(), frame_id)
        return browsing.still_of(row, self._storage)
