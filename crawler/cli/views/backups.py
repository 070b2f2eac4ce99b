"""What a backup covers, and what it does not."""

from collections.abc import Iterator

from rich.filesize import decimal

from crawler.cli.views.console import Lines
from crawler.models.backups import Backup
from crawler.util.text import plural, printable

_MOST_NAMED = 10


def saved(report: Backup) -> Lines:
    yield f"Wrote {report.file} ({decimal(report.size_bytes)}). It covers:"
    yield from _coverage(report, "from")


def restored(report: Backup) -> Lines:
    yield f"Restored the library as it was at {report.made_at:%Y-%m-%d %H:%M:%S} UTC:"
    yield from _coverage(report, "into")
    yield "Unfinished jobs and watches go on once workers run, as with `framecrawl up`."


def _coverage(report: Backup, way: str) -> Lines:
    return map(printable, _lines(report, way))


def _lines(report: Backup, way: str) -> Iterator[str]:
    is_embedded = report.database == "embedded"
    database = "the embedded database" if is_embedded else f"the database {report.database}"
    stores = " and ".join(report.stores.values())
    yield (
        f"  The records of {plural(report.videos, 'video')}, "
        f"{plural(report.keyframe_count, 'still')} and {plural(report.jobs, 'job')}, "
        f"{way} {database}"
    )
    if report.covers_files:
        yield f"  {plural(report.files, 'file')}, {way} {stores}"
    yield "Not in the backup:"
    if not report.covers_files:
        yield f"  The video files and stills, which stay in {stores}"
    if report.own_files:
        yield f"  {plural(report.own_files, 'file')} of your own, given to `extract` and not copied"
    if report.other_tables:
        yield f"  Tables and columns that are not framecrawl's: {', '.join(report.other_tables)}"
    if not is_embedded:
        yield "  The server's roles, settings and other databases"
    yield "  Settings and secrets (.env, cookies), exports, models and logs"
    if report.missing_count:
        yield f"Missing, though the database names them: {plural(report.missing_count, 'file')}"
        yield from (f"  {address}" for address in report.missing[:_MOST_NAMED])
        if report.missing_count > _MOST_NAMED:
            yield f"  and {report.missing_count - _MOST_NAMED:,} more"
