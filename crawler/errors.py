"""Every failure that framecrawl can explain, named by what happens next."""

from crawler.util.text import one_line, redact


class FramecrawlError(Exception):
    """A failure with a one-sentence message for people and an `error_type` for programs."""

    error_type = "error"

    def __init__(self, message: str, *, error_type: str | None = None) -> None:
        super().__init__(message)
        if error_type is not None:
            self.error_type = error_type

    @property
    def stored_message(self) -> str:
        """The message as rows and logs may hold it."""
        return one_line(redact(str(self)), 1000)


class InvalidInputError(FramecrawlError):
    """A request, setting, id or path has to be corrected by the caller."""

    error_type = "invalid_input"


class NotFoundError(InvalidInputError):
    """No job or video has the given id."""

    error_type = "not_found"


class ConflictError(InvalidInputError):
    """The `job_id` already belongs to a different request."""

    error_type = "conflict"


class ForbiddenError(InvalidInputError):
    """Another program has named a file that it has no right to."""

    error_type = "forbidden"


class TooLargeError(InvalidInputError):
    """A request's body is over its limit."""

    error_type = "too_large"


class ServiceUnavailableError(FramecrawlError):
    """The database or the queue cannot be reached or started."""

    error_type = "service_unavailable"


class UnsupportedQueueError(ServiceUnavailableError):
    """REDIS_URL names a kind of server that arq cannot use, so waiting will not help."""


class StorageUnavailableError(ServiceUnavailableError):
    """The bucket or mounted folder that holds videos and stills cannot be reached."""

    error_type = "storage_unavailable"


class DeletionRefusedError(StorageUnavailableError):
    """The storage answers, but keeps a file or a version of it."""


class StatementFailedError(ServiceUnavailableError):
    """The database answers, but undid a statement. Another try may succeed, or may not."""

    error_type = "database_error"


class DatabaseUnwritableError(StatementFailedError):
    """The database takes no writes for now: its disk is full, or it is read-only."""


class PermanentError(FramecrawlError):
    """Another try would end the same way."""

    error_type = "permanent"


class DisallowedError(PermanentError):
    """robots.txt rules out an address that framecrawl found by itself."""

    error_type = "disallowed"

    def __init__(self, url: str) -> None:
        super().__init__(
            f"The site's robots.txt disallows {url}, which framecrawl found by itself. "
            "If you may fetch it, give that address."
        )
        self.url = url


class RowTooLargeError(TooLargeError, PermanentError):
    """A value is over one of the database's own limits."""


class TransientError(FramecrawlError):
    """Another try, after a backoff, may succeed."""

    error_type = "transient"


class ThrottledError(TransientError):
    """The site wants fewer requests."""

    error_type = "throttled"

    def __init__(
        self, message: str, *, error_type: str | None = None, retry_after_s: float | None = None
    ) -> None:
        super().__init__(message, error_type=error_type)
        self.retry_after_s = retry_after_s


def missing_extra(extra: str, purpose: str) -> InvalidInputError:
    return InvalidInputError(
        f"{purpose} needs an extra package: pip install 'framecrawl[{extra}]'.",
        error_type="missing_extra",
    )


def names_a_full_disk(message: str) -> bool:
    """For errors that arrive as text, from another program."""
    return "No space left" in message or "quota exceeded" in message


class LeaseLostError(Exception):
    """The job was cancelled or given to another worker, so this attempt may write nothing."""


class NotNowError(Exception):
    """The work cannot go on yet. Waiting for it costs no try."""

    def __init__(self, reason: str, *, delay_s: float, error_type: str = "throttled") -> None:
        super().__init__(reason)
        self.error_type = error_type  # of the failure, should the wait be given up
        self.delay_s = delay_s
