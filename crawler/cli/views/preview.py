"""What a dry run found."""

from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.cli.views.jobs import failure_line, shortfall_line
from crawler.client import wording
from crawler.models.results import ListedVideo, Preview
from crawler.util.text import plural

_FIELDS = {"license": "licence", "published_at": "date", "duration_s": "length"}


def listing(preview: Preview) -> Lines:
    table = words.table("PLATFORM", "", ">LENGTH", "PUBLISHED", "LICENCE", "~TITLE", "URL")
    for video in preview.videos:
        table.add_row(
            video.platform,
            _prospect(video),
            "-" if video.duration_s is None else wording.span(video.duration_s),
            video.published_at.date().isoformat() if video.published_at else "-",
            video.license,
            words.clipped(video.title or "-"),
            video.url,
        )
    if preview.videos:
        yield table
    yield from map(failure_line, preview.failures)
    yield from (shortfall_line(search) for search in preview.searches if search.shortfall)
    new = sum(video.new for video in preview.videos)
    held = f", and reuse {count:,}" if (count := len(preview.videos) - new) else ""
    unchecked = {_FIELDS.get(name, name) for video in preview.videos for name in video.unchecked}
    if unchecked:
        yield Text(
            f"maybe: the listing does not settle the {' or '.join(sorted(unchecked))}. "
            "The crawl checks the video's own page or file, and may pass it over.",
            "yellow",
        )
    count_of_new = f"{'up to ' if unchecked else ''}{plural(new, 'video')}"
    yield Text.assemble("Dry run: ", (f"would download {count_of_new}{held}", "bold"))


def _prospect(video: ListedVideo) -> Text:
    if video.unchecked:
        return Text("maybe", "yellow")
    return Text("new", "green") if video.new else Text("held", "dim")
