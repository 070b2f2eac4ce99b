"""Collections, and the videos that a picture came from."""

from rich.filesize import decimal
from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.client import wording
from crawler.models.catalog import CollectionList, Digest, MatchList
from crawler.models.curation import Curated
from crawler.util.text import clock, plural, printable


def collections(found: CollectionList) -> Lines:
    if not found.collections:
        yield "No collections yet. Start one: framecrawl run QUERY --collection NAME"
        return
    table = words.table("~NAME", ">VIDEOS", ">VIDEO SIZE", ">STILLS", ">STILL SIZE", "LAST ADDED")
    for collection in found.collections:
        table.add_row(
            words.clipped(collection.name),
            f"{collection.videos:,}",
            decimal(collection.video_bytes) if collection.video_bytes else "-",
            f"{collection.keyframe_count:,}",
            decimal(collection.frame_bytes),
            wording.ago(collection.updated_at),
        )
    yield table
    if not all(collection.video_bytes for collection in found.collections):
        yield Text("VIDEO SIZE leaves out your own files, and videos that were pruned.", "dim")


def sources(found: MatchList) -> Lines:
    if not found.matches:
        yield "No extracted video shows this picture. A cropped or mirrored one is not recognized."
        return
    table = words.table(">LIKENESS", ">AT", "~TITLE", "WHERE")
    for match in found.matches:
        table.add_row(
            f"{match.likeness:.2f}",
            clock(match.time_s, 1),
            words.clipped(printable(match.title or "-")),
            printable(match.url or f"{match.platform}:{match.video_id}"),
        )
    yield table


def curated(done: Curated, verb: str) -> Lines:
    copies = f", and {done.copies:,} more with the same picture" if done.copies else ""
    yield Text.assemble(words.mark("completed"), f" {verb} {plural(done.stills, 'still')}{copies}")


def digest(made: Digest) -> Lines:
    for note in made.notes:
        yield Text(f"! {note}", "yellow")
    found = f"{plural(len(made.stills), 'still')} and {plural(len(made.speech), 'line')} of speech"
    yield Text.assemble(words.mark("completed"), f" {found}: {printable(made.out or '')}/digest.md")
