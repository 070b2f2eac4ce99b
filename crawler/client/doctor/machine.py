"""This machine: its disks, and the age of its yt-dlp."""

import shlex
import stat
from datetime import date
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from crawler.errors import FramecrawlError
from crawler.models.status import Check
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.store import Store

# Sites change every few weeks, and yt-dlp follows within days.
_STALE_AFTER_DAYS = 60


def disks(settings: Settings) -> list[Check]:
    checks = [_disk(name, store, settings) for name, store in Storage(settings).stores.items()]
    return checks + _privacy(settings.data_dir)


def _privacy(data_dir: Path) -> list[Check]:
    try:
        mode = stat.S_IMODE(data_dir.stat().st_mode)
    except OSError:
        return []
    if not mode & 0o077:
        return []
    detail = f"{data_dir} is open to other accounts (mode {mode:o})"
    remedy = f"Close it: chmod 700 {shlex.quote(str(data_dir))}"
    return [Check(name="DATA_DIR", status="warning", detail=detail, remedy=remedy)]


def _disk(name: str, store: Store, settings: Settings) -> Check:
    try:
        store.prepare()
        free_mb = store.free_mb()
    except FramecrawlError as error:
        return Check(name=name, status="failed", detail=str(error))
    free = f"{free_mb / 1000:,.1f} GB" if free_mb >= 1000 else f"{free_mb:,.0f} MB"
    detail = f"{free} free in {store.root}"
    if store.is_remote:
        detail = f"{store.address('')}, with {detail}"
    if free_mb >= 2 * settings.min_free_disk_mb:
        return Check(name=name, status="ok", detail=detail)
    return Check(
        name=name,
        status="warning" if free_mb >= settings.min_free_disk_mb else "failed",
        detail=detail,
        remedy=f"Downloads pause under {settings.min_free_disk_mb:,.0f} MB; free some space.",
    )


def ytdlp_age(today: date) -> Check:
    remedy = "When a site stops working, run `framecrawl update`."
    try:
        release = version("yt-dlp")
    except PackageNotFoundError:
        remedy = "Run `framecrawl update`."
        return Check(name="yt-dlp", status="failed", detail="not installed", remedy=remedy)
    age_days = max(0, (today - date(*map(int, release.split(".")[:3]))).days)
    status = "warning" if age_days > _STALE_AFTER_DAYS else "ok"
    detail = f"{release}, {age_days} days old"
    return Check(name="yt-dlp", status=status, detail=detail, remedy=remedy)
