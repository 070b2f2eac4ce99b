"""The videos that a picture came from."""

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.models.copies import MatchList
from crawler.util.text import printable


def listing(found: MatchList) -> Lines:
    if not found.matches:
        yield "No extracted video shows this picture. A cropped or mirrored one is not recognized."
        return
    table = words.table(">LIKENESS", ">AT", "~TITLE", "WHERE")
    for match in found.matches:
        minutes, tenths = divmod(round(match.time_s * 10), 600)
        table.add_row(
            f"{match.likeness:.2f}",
            f"{minutes}:{tenths / 10:04.1f}",
            words.clipped(printable(match.title or "-")),
            printable(match.url or f"{match.platform}:{match.video_id}"),
        )
    yield table
