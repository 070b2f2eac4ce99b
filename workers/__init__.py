"""The arq workers: `arq workers.CrawlWorkerSettings`, and likewise for each kind of job."""

import sys
from typing import Any

from crawler.errors import FramecrawlError
from crawler.jobs.kinds import KINDS

_KIND_OF = {f"{name.title()}WorkerSettings": kind for name, kind in KINDS.items()}
__all__ = list(_KIND_OF)


def __getattr__(name: str) -> Any:
    """Build a settings class on first use, since that may start the embedded services."""
    if name not in _KIND_OF:
        raise AttributeError(f"module 'workers' has no attribute {name!r}")
    from workers.arq_settings import settings_class

    try:
        globals()[name] = settings_class(name, _KIND_OF[name])
    except FramecrawlError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None
    return globals()[name]
