"""This machine: its disks, and what yt-dlp needs."""

import shlex
import stat
from datetime import date
from importlib.metadata import version
from pathlib import Path

from crawler.errors import FramecrawlError
from crawler.models.status import Check
from crawler.platforms.ytdlp_private import deno_info
from crawler.settings import Settings
from crawler.storage.layout import Storage
from crawler.storage.store import Store

# Sites change every few weeks, and yt-dlp follows within days.
_STALE_AFTER_DAYS = 60
_YTDLP = "yt-dlp[default,curl-cffi,deno]"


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
    release = version("yt-dlp")
    age_days = max(0, (today - date(*map(int, release.split(".")[:3]))).days)
    detail = f"{release}, {age_days} days old"
    status = "warning" if age_days > _STALE_AFTER_DAYS else "ok"
    remedy = f"When a site stops working, upgrade: {_upgrade_command()}"
    return Check(name="yt-dlp", status=status, detail=detail, remedy=remedy)


def _upgrade_command() -> str:
    checkout = Path(__file__).parents[3]
    if (checkout / "uv.lock").is_file():
        return f"run `uv lock --upgrade-package yt-dlp` in {checkout}, and restart the workers."
    return f"run `pip install --upgrade '{_YTDLP}'`, and restart the workers."


def javascript_runtime() -> Check:
    deno = deno_info()
    if deno and deno.supported:
        return Check(name="JavaScript", status="ok", detail=f"Deno {deno.version}")
    return Check(
        name="JavaScript",
        status="warning",
        detail=f"Deno {deno.version} is too old" if deno else "Deno does not run here",
        remedy=f"YouTube hides formats without it: run `pip install --upgrade '{_YTDLP}'`.",
    )
