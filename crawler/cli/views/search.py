"""What a search has found, or a job that looked out for something."""

import shlex
from typing import Any

from rich.text import Text

from crawler.cli.views import console, words
from crawler.cli.views.console import Lines
from crawler.models.search import SearchMatch, SearchResult
from crawler.util.text import clock, one_line, plural, printable


def results(found: SearchResult) -> Lines:
    if not found.matches:
        yield "Nothing was found."
        return
    yield from matches(found.matches)
    if not any(match.confident for match in found.matches):
        yield Text("None is a confident match; these are only the nearest.", "yellow")
    if cursor := found.next.get("matches"):
        yield Text(f"There are more: add --cursor {cursor}", "dim")


def matches(found: list[SearchMatch]) -> Lines:
    """Not a table, so that a path or a link is never cut off."""
    for match in found:
        remark = (
            "located" if match.box else "in the title or description" * (match.matched == "title")
        )
        yield Text.assemble(
            words.mark("ok" if match.confident else "pending"),
            f" {match.score:.3f}  ",
            (one_line(match.title or match.video_id, 70), "bold"),
            f"  at {clock(match.time_s, 1)}",
            (f"  {match.frame_id}", "dim"),
            (f"  {remark}" if remark else "", "cyan"),
        )
        if match.speech:
            yield Text(
                f"         “{one_line(match.speech, 200)}”", "cyan" * (match.matched == "speech")
            )
        for place in filter(None, (match.url, match.path)):
            yield Text(f"         {printable(place)}", "dim")


def say_how_to_index(found: SearchResult, filters: dict[str, Any]) -> None:
    if found.not_indexed:
        flags = {"--collection": filters.get("collection"), "--job": filters.get("job_id")}
        scope = next(
            (f"{flag} {shlex.quote(name)}" for flag, name in flags.items() if name), "--all"
        )
        console.note(
            f"The pictures of {plural(found.not_indexed, 'still')} were not searched. "
            f"Index them with: framecrawl index {scope} --wait"
        )
