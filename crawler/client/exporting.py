"""The client's way to write a dataset."""

import os
from collections.abc import Callable, Sequence
from typing import get_args

from pydantic import ValidationError

from crawler.client.base import Connected
from crawler.db.catalog import collections
from crawler.db.catalog.exports import Scope
from crawler.db.queue import jobs
from crawler.errors import InvalidInputError
from crawler.models.exports import Export, ExportFilters, ExportFormat
from crawler.util.text import first_problem, one_line


class Exporting(Connected):
    async def export(
        self,
        out: str | os.PathLike[str],
        *,
        collection: str | None = None,
        job_id: str | None = None,
        format: ExportFormat = "imagefolder",  # noqa: A002 - named as in the command
        splits: str | None = None,
        licenses: Sequence[str] = (),
        min_side: int = 0,
        min_sharpness: float = 0,
        text_cards: bool = True,
        keep_duplicates: bool = False,
        since_last: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> Export:
        """Write the stills of a collection or a job to a new folder, unless none is left to write.

        `splits` is spelled like "80/10/10". `on_progress` is told the frames done, and their total.
        """
        from crawler.catalog.export.run import Exporter
        from crawler.catalog.export.splits import parse_split

        if format not in (formats := get_args(ExportFormat)):
            raise InvalidInputError(f"There is no such format; choose from {', '.join(formats)}.")
        sides = {} if splits is None else parse_split(splits)
        try:
            filters = ExportFilters(
                licenses=licenses,
                min_side=min_side,
                min_sharpness=min_sharpness,
                text_cards=text_cards,
                keep_duplicates=keep_duplicates,
                since_last=since_last,
            )
        except ValidationError as error:
            raise InvalidInputError("Invalid {}: {}.".format(*first_problem(error))) from None
        scope = await self._scope(collection, job_id)
        report = on_progress or (lambda done, total: None)
        exporter = Exporter(self._storage.frames, scope, format, filters, sides, report)
        return await exporter.run(await self._database(), out)

    async def _scope(self, collection: str | None, job_id: str | None) -> Scope:
        if collection is not None and job_id is None:
            await collections.require(await self._database(), name := one_line(collection))
            return Scope("collection", name)
        if job_id is not None and collection is None:
            await jobs.get(await self._database(), job_id)
            return Scope("job", job_id)
        raise InvalidInputError("Say what to export: either a collection or a job.")
