"""The `framecrawl` command.

`commands` parses arguments and calls the client, `flows` holds their longer work, and `views` draws
the results. The last two load a module only when a command uses it, which keeps `--help` quick.
"""

import atexit
import gc
import io
import logging
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from crawler.errors import FramecrawlError
from crawler.util.text import printable


def imported_on_first_use(package: str) -> Callable[[str], ModuleType]:
    """A package's `__getattr__`."""
    return lambda name: import_module(f"{package}.{name}")


def main() -> None:
    atexit.register(gc.freeze)  # spares the last collection, of memory about to be returned anyway
    gc.set_threshold(50_000)  # imports and long results make many objects, and little garbage
    from crawler.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal can show every title
    logging.basicConfig(format="%(message)s")
    logging.getLogger("psycopg").setLevel(logging.CRITICAL)  # outages arrive as our own errors
    try:
        app(prog_name="framecrawl")
    except FramecrawlError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(2)
