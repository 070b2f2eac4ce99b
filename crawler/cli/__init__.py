"""The `framecrawl` command.

`commands` parses arguments and calls the client; `views` draws the results. Commands import
what they need when they run, which keeps `--help` quick.
"""

import atexit
import gc
import io
import logging
import sys

from crawler.errors import FramecrawlError
from crawler.util.text import printable


def main() -> None:
    atexit.register(gc.freeze)  # spares the last collection, of memory about to be returned anyway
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
