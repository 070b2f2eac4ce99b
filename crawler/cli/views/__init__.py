"""Results as people read them. Text from sites is never taken for markup."""

from typing import TYPE_CHECKING

from crawler.cli import imported_on_first_use

if TYPE_CHECKING:
    from . import (  # noqa: F401
        backups,
        bar,
        catalog,
        console,
        export,
        housekeeping,
        job_details,
        jobs,
        lineage,
        search,
        status,
        watches,
    )
else:
    __getattr__ = imported_on_first_use(__name__)
