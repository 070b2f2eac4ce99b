"""Errors for what a site says in the body of its reply, where no HTTP status shows it."""

from crawler.errors import PermanentError, ThrottledError, TransientError
from crawler.util.text import one_line

_SLOW_DOWN = "Raise CRAWL_DELAY_MIN_S or lower NUM_PARALLEL_DOWNLOADS if this keeps happening."


def throttled(
    reason: object, remedy: str = _SLOW_DOWN, *, retry_after_s: float | None = None
) -> ThrottledError:
    return ThrottledError(_told(reason, remedy), retry_after_s=retry_after_s)


def needs_credentials(reason: object, remedy: str) -> PermanentError:
    return PermanentError(_told(reason, remedy), error_type="needs_credentials")


def restricted(reason: object, remedy: str) -> PermanentError:
    return PermanentError(_told(reason, remedy), error_type="restricted")


def unavailable(reason: object, remedy: str = "Check the address.") -> PermanentError:
    return PermanentError(_told(reason, remedy), error_type="unavailable")


def site_error(reason: object) -> TransientError:
    remedy = "Retry the job later; if this persists, the site has changed."
    return TransientError(_told(reason, remedy), error_type="site_error")


def _told(reason: object, remedy: str) -> str:
    return f"{one_line(str(reason), 400).rstrip('.')}. {remedy}"
