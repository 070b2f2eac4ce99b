"""What commands do beyond one call of the client: waiting, serving, and running workers."""

from typing import TYPE_CHECKING

from crawler.cli import imported_on_first_use

if TYPE_CHECKING:
    from . import batch, demo, one_shot, running, serving, waiting  # noqa: F401
else:
    __getattr__ = imported_on_first_use(__name__)
