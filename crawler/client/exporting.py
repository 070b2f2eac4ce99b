"""The client's way to write a dataset."""

import os
from collections.abc import Callable
from typing import Any

from crawler.client.base import Connected
from crawler.db.catalog.still_query import StillFilters
from crawler.models.exports import Export, ExportFormat


class Exporting(Connected):
    async def export(
        self,
        /,
        out: str | os.PathLike[str],
        *,
        format: ExportFormat = "imagefolder",  # noqa: A002 - named as in the command
        splits: str | None = None,
        keep_duplicates: bool = False,
        since_last: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
        **filters: Any,
    ) -> Export:
        """Write the stills of a `collection` or `job_id` to a new folder, unless none is left.

        The filters are those of `frames`. `splits` is spelled like "80/10/10". `on_progress` is
        told the stills done, and their total.
        """
        from crawler.catalog.export.run import Exporter

        store, wanted = self._storage.frames, StillFilters.parse(filters)
        exporter = Exporter(store, wanted, format, splits, keep_duplicates, since_last, on_progress)
        return await exporter.run(await self._database(), out)
