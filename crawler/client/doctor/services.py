"""The database, the queue and the workers."""

from collections import Counter

from crawler.models.checks import Check
from crawler.models.status import Status
from crawler.settings import Settings
from crawler.util.text import redact


def services(settings: Settings, status: Status) -> list[Check]:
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
