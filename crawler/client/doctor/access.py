"""How each platform would be reached with these settings. Nothing here contacts a site."""

from collections.abc import Iterator

from crawler.download.cookies import check_cookie_file
from crawler.errors import FramecrawlError
from crawler.models.checks import Check
from crawler.models.status import Pause
from crawler.platforms.base import Platform
from crawler.platforms.registry import Registry
from crawler.settings import Settings
from crawler.util.text import plural


def platforms(settings: Settings, pauses: list[Pause]) -> Iterator[Check]:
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
