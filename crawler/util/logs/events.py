"""JSON log lines, and the timed stages that they describe."""

import logging
import os
import sys
import time
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from crawler.util.logs.files import PATH_VARIABLE, keep_current
from crawler.util.text import redact

_EVENTS = "framecrawl_events"  # not beneath the client's logger, whose warnings are for people

log: structlog.stdlib.BoundLogger = structlog.wrap_logger(logging.getLogger(_EVENTS))
# Outside a worker, as in a dry run, the lines go nowhere.
logging.getLogger(_EVENTS).addHandler(logging.NullHandler())
logging.getLogger(_EVENTS).propagate = False


def configure_logging(level: str) -> None:
    """Write framecrawl's lines, and libraries' warnings, to standard error as JSON."""
    common: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.format_exc_info,
        _without_secrets,
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *common,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler(sys.stderr)
    if path := os.environ.get(PATH_VARIABLE):
        handler.addFilter(partial(_in_current_file, Path(path)))
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=common, processor=structlog.processors.JSONRenderer()
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("framecrawl", _EVENTS):
        logging.getLogger(name).setLevel(level)
        logging.getLogger(name).propagate = True
    logging.getLogger("arq").handlers.clear()  # the `arq` command adds a plain-text one


def _in_current_file(path: Path, _record: logging.LogRecord) -> bool:
    keep_current(path, 2, 1)
    return True


class Stage:
    """A span of work in one job. Its lines share a start time and `fields`."""

    def __init__(self, job_id: str, platform: str | None = None, **fields: Any) -> None:
        self._fields = {"job_id": job_id, "platform": platform, **fields}
        self._started_at = datetime.now(UTC)
        self._started = time.monotonic()

    def start(self, name: str, level: int = logging.INFO, **fields: Any) -> None:
        self._emit(name, level, ended_at=None, elapsed_ms=None, **fields)

    def end(self, name: str, level: int = logging.INFO, **fields: Any) -> int:
        """Return the line's `elapsed_ms`, whether or not its level is logged."""
        elapsed_ms = round((time.monotonic() - self._started) * 1000)
        self._emit(name, level, ended_at=_iso(datetime.now(UTC)), elapsed_ms=elapsed_ms, **fields)
        return elapsed_ms

    def _emit(self, name: str, level: int, **fields: Any) -> None:
        log.log(level, name, stage=name, started_at=_iso(self._started_at), **self._fields | fields)


def _iso(moment: datetime) -> str:
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def _without_secrets(_logger: Any, _method: str, line: EventDict) -> EventDict:
    for key in ("event", "error", "exception"):
        if isinstance(line.get(key), str):
            line[key] = redact(line[key])
    return line
