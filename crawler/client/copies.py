"""Copy detection: where a picture came from."""

import os
from pathlib import Path

from crawler.client.base import Connected
from crawler.db.paging import checked_limit
from crawler.models.copies import MatchList
from crawler.storage.user_files import require_readable


class CopyDetection(Connected):
    async def similar(self, image: str | os.PathLike[str] | bytes, *, limit: int = 20) -> MatchList:
        """The videos and moments that a JPEG, PNG or WebP came from, best first.

        `image` is a path, or a file's content. This finds copies of a frame, not objects.
        """
        from crawler.catalog.copies.similar import sources_of  # OpenCV is slow to import

        source = image if isinstance(image, bytes) else require_readable(Path(image), "a picture")
        matches = await sources_of(await self._database(), source, limit=checked_limit(limit))
        return MatchList(matches=matches)
