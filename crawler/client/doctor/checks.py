"""The whole examination, and its checks of the services and the platforms."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from crawler.client.connections import Connections
from crawler.client.doctor import children, machine
from crawler.client.doctor.live import try_platforms
from crawler.db.health import require_writable
from crawler.download.cookies import check_cookie_file
from crawler.errors import FramecrawlError
from crawler.jobs import monitoring
from crawler.models.requests import parse_request
from crawler.models.status import Check, Pause, Status
from crawler.platforms.base import Platform
from crawler.platforms.registry import Registry
from crawler.settings import Settings
from crawler.util.text import one_line, plural, redact


async def examine(
    connections: Connections,
    platforms: Sequence[str],
    query: str | None,
    urls: Sequence[str],
    *,
    live: bool,
) -> list[Check]:
    names = [name for names in platforms for name in names.split(",")]
    trial = parse_request(
        {"platforms": names, "queries": [one_line(query or "") or "nature"], "urls": urls}
    )
    try:
        db = await connections.database()
        status = await monitoring.status(db, connections.queue())
        await require_writable(db)
        checks = _services(connections.settings, status)
    except FramecrawlError as error:
        status, checks = None, [Check(name="database", status="failed", detail=str(error))]
    checks += await asyncio.to_thread(machine.disks, connections.settings)
    decoder, downloader = await asyncio.gather(
        children.decoder(), children.downloader(connections.settings)
    )
    checks += [decoder, *downloader]
    checks.append(machine.ytdlp_age(datetime.now(UTC).date()))
    checks += _platforms(connections.settings, status.pauses if status else [])
    if live and status:
        async with connections.crawling() as context:
            checks += await try_platforms(
                context, trial.platforms, trial.queries[0], [*map(str, trial.urls)]
            )
    return checks


def _services(settings: Settings, status: Status) -> list[Check]:
    checks = [
        Check(name="database", status="ok", detail=redact(settings.database_url or "embedded")),
        Check(name="queue", status="failed", detail=status.queue_error)
        if status.queue_error
        else Check(name="queue", status="ok", detail=redact(settings.redis_url or "embedded")),
    ]
    alive = Counter(worker.queue for worker in status.workers)
    stranded = [warning for warning in status.warnings if warning != status.queue_error]
    workers = Check(
        name="workers",
        status="warning" if stranded else "ok",
        detail=", ".join(f"{count} on {queue}" for queue, count in alive.items())
        or "none; `run` and `up` start them",
        remedy=" ".join(stranded) or None,
    )
    return [*checks, workers]


def _platforms(settings: Settings, pauses: list[Pause]) -> Iterator[Check]:
    """How each would be reached with these settings. This contacts no site."""
    registry = Registry(settings)
    for platform in registry:
        yield _access(platform, [pause for pause in pauses if pause.platform == platform.name])
    for name, problem in registry.broken.items():
        yield Check(name=name, status="failed", detail=problem)
    for name in sorted(settings.per_platform.keys() - {platform.name for platform in registry}):
        yield Check(
            name=f"PER_PLATFORM__{name.upper()}",
            status="warning",
            detail="names no platform, and so has no effect",
            remedy="Check its spelling.",
        )


def _access(platform: Platform, pauses: list[Pause]) -> Check:
    own = platform.settings.on(platform.name)
    facts = [f"searches by {platform.route.replace('_', ' ')}" if platform.route else "URLs only"]
    facts += ["through a proxy"] if own.proxy else []
    warnings = [f"Paused until {p.until:%H:%M} UTC: {p.reason}" for p in pauses[:1]]
    if own.cookies_file:
        try:
            count = check_cookie_file(own.cookies_file)
        except FramecrawlError as error:
            return Check(name=platform.name, status="failed", detail=str(error))
        facts.append(plural(count, "cookie"))
        warnings += [] if count else [f"No cookie in {own.cookies_file} is valid; export it again."]
    return Check(
        name=platform.name,
        status="warning" if warnings else "ok",
        detail=", ".join(facts),
        remedy=" ".join(warnings) or platform.advice,
    )
