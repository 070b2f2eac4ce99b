"""The two streams: results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import to_jsonable_python
from rich.console import Console, RenderableType
from rich.text import Text

from crawler.util.text import printable

Lines = Iterator[RenderableType]
"""A view: nothing is drawn until it is read, so `--json` never pays for it."""


def _console(*, stderr: bool) -> Console:
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=1000 if piped else None
    )


out = _console(stderr=False)
err = _console(stderr=True)


def note(line: str) -> None:
    err.print(printable(line), style="dim", soft_wrap=True)


def show(*views: RenderableType | Iterable[RenderableType], to: Console = out) -> None:
    for view in views:
        for part in view if isinstance(view, Iterator) else [view]:
            # Paths are left to the terminal to wrap, so that they can be copied.
            to.print(part, soft_wrap=isinstance(part, str | Text))


def result(value: Any, as_json: bool, *views: RenderableType | Lines) -> None:
    if as_json:
        print(
            json.dumps(to_jsonable_python(value), indent=2 if out.is_terminal else None), flush=True
        )
    else:
        show(*views)
