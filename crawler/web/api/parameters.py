"""What every list takes."""

from typing import Annotated

from fastapi import Query

from crawler.db.paging import PAGE_SIZE

Limit = Annotated[int, Query(ge=1, le=PAGE_SIZE)]
Cursor = Annotated[str | None, Query(description="From the `next` of the previous reply")]
