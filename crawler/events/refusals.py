"""What the two streams share: the words for a command that Redis refuses."""

from collections.abc import Iterator
from contextlib import contextmanager

from redis.exceptions import ResponseError

from crawler.errors import ServiceUnavailableError
from crawler.util.text import one_line


@contextmanager
def refusals_named(setting: str, stream: str) -> Iterator[None]:
    """The server answers, so advice about reaching it would mislead."""
    try:
        yield
    except ResponseError as error:
        # A pipeline's error repeats the command first, and then gives the cause as a tuple.
        cause = str(error).rpartition("caused error: ")[2].strip('(",)')
        if "WRONGTYPE" in cause:
            problem = "is a key of another type; delete that key, or choose another name"
        else:
            reason = one_line(cause, 200).rstrip(".")
            problem = f"cannot be used ({reason}); check Redis's memory and this account's rights"
        raise ServiceUnavailableError(f"{setting} '{stream}' {problem}.") from None
