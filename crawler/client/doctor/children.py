"""Starts each kind of child process, as a worker would. yt-dlp is imported only there."""

from contextlib import closing
from typing import Any

from crawler.errors import FramecrawlError
from crawler.media.pool import media_pool
from crawler.models.status import Check
from crawler.settings import Settings
from crawler.util.processes.pool import ProcessPool

_TIMEOUT_S = 120


async def downloader(settings: Settings) -> list[Check]:
    """The child itself, and then the JavaScript runtime that it finds."""
    pool = ProcessPool("crawler.client.doctor.probe", settings.as_environment())
    started, found = await _start("downloader", pool, "start", None)
    if started.status != "ok":
        return [started]
    version, is_supported = found
    if is_supported:
        return [started, Check(name="JavaScript", status="ok", detail=f"Deno {version}")]
    runtime = Check(
        name="JavaScript",
        status="warning",
        detail=f"Deno {version} is too old" if version else "Deno does not run here",
        remedy="YouTube hides formats without it: run `framecrawl update`.",
    )
    return [started, runtime]


async def decoder() -> Check:
    pool = media_pool()
    return (await _start("decoder", pool, "check_options", {}))[0]


async def _start(name: str, pool: ProcessPool, task: str, order: Any) -> tuple[Check, Any]:
    try:
        with closing(pool):
            found = await pool.call(task, order, timeout_s=_TIMEOUT_S)
    except FramecrawlError as error:
        return Check(name=name, status="failed", detail=str(error)), None
    return Check(name=name, status="ok", detail="its child process starts"), found
